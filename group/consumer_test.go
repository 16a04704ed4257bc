package group_test

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestAPartitionMovesOnlyAfterItsOwnerHasLetGo(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	a.beat(2, 4)
	w.group(protocol.Stable, 2, "a")
	w.wait(second)
	b.beat(3, 0)
	w.is("b's state", b.member().State, view.UnreleasedPartitions)

	kept, _ := a.send(2)
	w.is("what a is revoking", a.member().Revoking, b.member().Target)
	a.send(2)
	b.beat(3, 0)
	w.group(protocol.Reconciling, 3, "a", "b")
	w.is("the wait", w.Describe(billing).Waits[0].For, view.Revoke)

	a.owned = kept
	a.beat(3, 2)
	released := w.last(trace.MemberEpoch).ID
	b.beat(3, 2)
	w.is("the cause of b's gain", w.last(trace.MemberEpoch).Cause, released)
	w.group(protocol.Stable, 3, "a", "b")

	before := len(w.log(false))
	a.beat(3, 2)
	w.is("the log after an idle heartbeat", len(w.log(false)), before)
}

func TestAMemberThatHasNotAcknowledgedMayStillTakeUpItsPartitions(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	a.send(protocol.JoinEpoch)
	w.wait(second)
	b.beat(3, 0)
	a.omitsOwned = true
	a.beat(2, 2)
	a.beat(2, 2)
	b.beat(3, 0)
	a.omitsOwned = false
	a.beat(3, 2)
	b.beat(3, 2)
}

func TestOnlyAHeartbeatAfterTheIntervalComputesATarget(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	a.beat(2, 4)
	b.beat(2, 0)
	w.wait(30 * second)
	w.group(protocol.Assigning, 3, "a", "b")
	b.beat(3, 0)
	a.send(protocol.LeaveEpoch)
	w.group(protocol.Assigning, 4, "b")
	b.beat(3, 2)
	w.wait(second)
	b.beat(4, 4)
}

func TestACommitIsNoSignOfLifeUnderTheConsumerProtocol(t *testing.T) {
	w := newWorld(t)
	a := w.client("a")
	a.beat(2, 4)
	w.wait(44 * second)
	w.is("the commit", a.commit(0, 1), protocol.None)
	w.wait(second)
	w.group(protocol.Empty, 3)
	a.refused(2, protocol.UnknownMemberID)
	a.Generation = protocol.NoGeneration
	w.is("a commit without an epoch, to the empty group", a.commit(0, 2), protocol.None)
}

func TestAMemberThatDoesNotRevokeInTimeIsRemoved(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	a.maxPoll = 20 * second
	a.beat(2, 4)
	w.wait(second)
	b.beat(3, 0)
	a.send(2)
	w.wait(19 * second)
	a.send(2)
	w.wait(second)
	w.is("who was dropped", w.last(trace.MemberDropped).Consumer, "a")
	b.beat(4, 4)
}

func TestEpochsFenceHeartbeatsAndCommits(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	w.consumerPair(a, b)
	mine, theirs := a.owned[0].Partition, b.owned[0].Partition
	w.is("the current epoch, for another's partition", a.commit(theirs, 1), protocol.None)
	a.Generation, b.Generation = 2, 2
	w.is("an old epoch, for a partition held since", a.commit(mine, 1), protocol.None)
	w.is("an old epoch, for one given up", a.commit(theirs, 1), protocol.StaleMemberEpoch)
	w.is("an old epoch, for one gained later", b.commit(theirs, 1), protocol.StaleMemberEpoch)
	w.is("the same in a transaction", b.commitInTransaction(theirs, 1), protocol.IllegalGeneration)
	w.is("reading offsets at an old epoch", b.fetch(theirs), protocol.StaleMemberEpoch)
	w.is("a commit from outside", w.client("c").commit(mine, 1), protocol.UnknownMemberID)

	a.refused(4, protocol.FencedMemberEpoch)
	a.refused(1, protocol.FencedMemberEpoch)
	kept := a.owned
	a.owned = orders(0, 1, 2, 3)
	a.refused(2, protocol.FencedMemberEpoch)
	a.owned = kept
	a.beat(3, 2)
}

func TestAStaticMembersPartitionsWaitForItsSuccessor(t *testing.T) {
	w := newWorld(t)
	a, b, again := w.static("a", "one"), w.client("b"), w.static("a", "one")
	w.consumerPair(a, b)
	again.refused(protocol.JoinEpoch, protocol.UnreleasedInstanceID)
	a.send(protocol.StaticLeaveEpoch)
	w.group(protocol.Reconciling, 3, "a", "b")
	w.is("the wait", w.Describe(billing).Waits[0].For, view.Return)
	b.beat(3, 2)
	again.beat(3, 2)
	w.is("the inherited partitions", again.owned, a.owned)
	w.group(protocol.Stable, 3, "a", "b")
	a.refused(3, protocol.FencedInstanceID)

	w.wait(20 * second)
	again.send(protocol.StaticLeaveEpoch)
	b.beat(3, 2)
	w.wait(25 * second)
	b.beat(4, 4)
}

func TestTopicsAndSubscriptionsRaiseTheEpoch(t *testing.T) {
	w := newWorld(t)
	a := w.client("a")
	a.beat(2, 4)
	w.setTopic("refunds", 1)
	w.wait(second)
	a.beat(2, 4)
	w.setTopic("orders", 6)
	w.group(protocol.Stable, 2, "a")
	a.beat(3, 6)

	// The old topic goes at once, though the next target has to wait.
	a.topics = []string{"refunds"}
	a.beat(3, 0)
	w.is("a's state", a.member().State, view.UnrevokedPartitions)
	w.wait(second)
	a.beat(4, 1)
}

func TestTheBrokerMatchesAPatternAtMostEveryTenSeconds(t *testing.T) {
	w := newWorld(t)
	a := w.client("a")
	a.topics, a.regex = nil, "ord.*"
	a.beat(1, 0)
	w.wait(5 * second)
	a.beat(2, 4)
	w.setTopic("orders-eu", 2)
	w.setTopic("words", 1)
	w.wait(5 * second)
	a.beat(2, 4)
	w.wait(second)
	a.beat(2, 4)
	w.wait(time.Millisecond)
	a.beat(3, 6)
}

func TestServerAssignors(t *testing.T) {
	w := newWorld(t, "group.consumer.max.size=1")
	a := w.client("a")
	a.assignor = "sticky"
	a.refused(protocol.JoinEpoch, protocol.UnsupportedAssignor)
	a.assignor = "range"
	a.beat(2, 4)
	w.is("the assignor", w.Describe(billing).Assignor, "range")
	w.client("b").refused(protocol.JoinEpoch, protocol.GroupMaxSizeReached)
}

func TestALiveGroupMigratesAndComesBack(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	w.form(a)
	a.owned = a.syncing.Reply
	b.beat(2, 0)
	w.is("the protocol", w.Describe(billing).Protocol, protocol.ConsumerProtocol)

	w.is("a's heartbeat", a.heartbeat(), protocol.RebalanceInProgress)
	w.is("a's join", a.join(), protocol.None)
	w.is("its leader and generation", []any{a.joining.Reply.Leader, a.Generation}, []any{"", 1})
	a.sync()
	b.beat(2, 0)
	a.owned = a.syncing.Reply
	a.join()
	a.sync()
	b.beat(2, 2)
	w.group(protocol.Stable, 2, "a", "b")
	w.is("a's heartbeat", a.heartbeat(), protocol.None)

	b.send(protocol.LeaveEpoch)
	w.group(protocol.PreparingRebalance, 2, "a")
	w.failover()
	w.group(protocol.PreparingRebalance, 2, "a")
	a.join()
	a.sync()
	w.is("a's partitions", a.syncing.Reply, orders(0, 1, 2, 3))
	w.failover()
	w.group(protocol.Stable, 3, "a")
}

func TestAClassicMemberOfAConsumerGroupMustRejoinInTime(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	a.maxPoll = 20 * second
	w.form(a)
	b.beat(2, 0)
	a.heartbeat()
	w.keepAlive(20*second, a)
	b.beat(3, 4)
}

func TestAStaticMemberRestartsAsClassicWithoutARebalance(t *testing.T) {
	w := newWorld(t)
	a, again := w.static("a", "one"), w.static("a", "one")
	a.beat(2, 4)
	again.join()
	again.sync()
	w.is("the protocol", w.Describe(billing).Protocol, protocol.ClassicProtocol)
	w.is("the partitions", again.syncing.Reply, a.owned)
	w.group(protocol.Stable, 2, "a")
}

func TestWithoutMigrationOnlyAnEmptyGroupChangesProtocol(t *testing.T) {
	w := newWorld(t, "group.consumer.migration.policy=disabled")
	a, b := w.client("a"), w.client("b")
	w.form(a)
	a.commit(0, 9)
	b.refused(protocol.JoinEpoch, protocol.GroupIDNotFound)
	a.leave()
	b.beat(2, 4)
	w.is("the offset", b.fetch(0), 9)
	w.is("a's join", a.join(), protocol.InconsistentGroupProtocol)
	b.send(protocol.LeaveEpoch)
	w.form(a)
	w.group(protocol.Stable, 1, "a")
}

func TestKafkaFailsToConvertAGroupThatHasNoAssignorYet(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	for _, generation := range []int32{1, 3} {
		w.is("a's join", a.join(), waiting)
		w.wait(second)
		b.refused(protocol.JoinEpoch, protocol.UnknownServerError)
		w.is("a's answer", answer(&a.joining.Call), protocol.RebalanceInProgress)
		w.form(a)
		w.group(protocol.Stable, generation, "a")
		// An empty group forgets its assignor, so it happens again.
		a.leave()
	}
}
