package consumer_test

import (
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestNothingIsJoinedBeforePoll(t *testing.T) {
	w := newWorld(t)
	w.subscribe("orders")
	w.is("joins before poll()", count[*protocol.JoinGroup](w, minute), 0)
	w.poll()
	first := catch[*protocol.JoinGroup](w)
	w.is("the first member id", first.Member, "")
	first.Reply.Member = "a-1"
	asked := w.now()
	w.answer(first, protocol.MemberIDRequired)
	w.is("the second member id", catch[*protocol.JoinGroup](w).Member, "a-1")
	w.took(asked, 0, moment)
	w.told()
}

func TestAnEagerMemberCommitsAndGivesUpEverythingBeforeItRejoins(t *testing.T) {
	w := stable(t)
	w.read(0, 5)
	w.announceRebalance()
	w.is("joins while the application is busy", count[*protocol.JoinGroup](w, moment), 0)
	w.poll()
	commit := catch[*protocol.OffsetCommit](w)
	w.is("the commit", offsetsOf(commit), "0@5 1@0")
	w.produce(0, 3)
	// Records would overtake the commit, and the callback waits for its reply.
	w.toldAfter(second)
	w.agree(commit)
	join := w.askedToJoin()
	w.told("revoked [orders-0 orders-1]")
	w.is("what it owns as it joins", join.Subscription.Owned, "[]")
	w.follow(join, 2)
	w.sync(orders(0))
	w.toldAfter(second, "assigned [orders-0]", "orders-0@5 to orders-0@7")
}

func TestAnEagerMemberWithNothingStillRunsItsCallbacks(t *testing.T) {
	w := polling(t)
	w.rebalance(1, nil)
	w.announceRebalance()
	w.rebalance(2, nil)
	w.toldAfter(moment, "assigned []", "revoked []", "assigned []")
}

func TestOneEagerAssignorMakesTheMemberEager(t *testing.T) {
	w := stable(t, "partition.assignment.strategy=cooperative-sticky,range")
	w.announceRebalance()
	w.askedToJoin()
	w.told("revoked [orders-0 orders-1]")
}

func TestACooperativeMemberGivesUpOnlyWhatMovesAndRejoinsAtOnce(t *testing.T) {
	w := stable(t, cooperative)
	w.announceRebalance()
	join := w.askedToJoin()
	w.is("what it owns as it joins", join.Subscription.Owned, orders(0, 1))
	w.produce(0, 2)
	w.toldAfter(moment, "orders-0@0 to orders-0@1")
	w.poll()
	w.follow(join, 2)
	w.sync(orders(0, 2))
	synced := w.now()
	join = w.askedToJoin()
	w.took(synced, 0, moment)
	w.told("revoked [orders-1]", "assigned [orders-2]")
	w.is("the position that it kept", w.position(0), 2)
	w.is("the new position, while it rebalances", w.position(2), protocol.NoOffset)
	w.follow(join, 3)
	w.sync(orders(0, 2))
	w.is("further joins", count[*protocol.JoinGroup](w, minute), 0)
	w.told("assigned []")
}

func TestACooperativeMemberGivesUpADroppedTopicBeforeItRejoins(t *testing.T) {
	w := stable(t, cooperative)
	w.getBusy()
	w.subscribe("refunds")
	w.poll()
	w.is("the new topics", w.askedToJoin().Subscription.Topics, "[refunds]")
	w.told("revoked [orders-0 orders-1]")
}

func TestTheCommitBeforeAJoinIsRetried(t *testing.T) {
	w := stable(t)
	w.announceRebalance()
	refuse[*protocol.OffsetCommit](w, protocol.CoordinatorLoadInProgress)
	refused := w.now()
	retry := catch[*protocol.OffsetCommit](w)
	w.took(refused, turn, moment)
	w.told()
	w.agree(retry)
	w.toldAfter(moment, "revoked [orders-0 orders-1]")
}

func TestTheCommitBeforeAJoinIsGivenUp(t *testing.T) {
	t.Run("if it is refused for good", func(t *testing.T) {
		w := stable(t)
		w.announceRebalance()
		refuse[*protocol.OffsetCommit](w, protocol.RebalanceInProgress)
		w.toldAfter(moment, "revoked [orders-0 orders-1]")
		w.is("logged failures", w.happened(trace.CommitFailed), 1)
	})
	t.Run("after max.poll.interval.ms", func(t *testing.T) {
		w := stable(t, "max.poll.interval.ms=10000")
		w.announceRebalance()
		catch[*protocol.OffsetCommit](w)
		w.toldAfter(10*second - moment)
		w.toldAfter(2*moment, "revoked [orders-0 orders-1]")
	})
}

func TestJoinGroupMayWaitLongerThanOtherRequests(t *testing.T) {
	w := polling(t, "request.timeout.ms=10000", "max.poll.interval.ms=60000")
	w.askedToJoin()
	asked := w.now()
	catch[*protocol.JoinGroup](w)
	w.took(asked, 65*second, second)
	w.is("searches for the coordinator", w.happened(trace.CoordinatorLost), 1)
}

func TestAJoinIsRetriedAfterABackOff(t *testing.T) {
	w := polling(t)
	w.answer(w.askedToJoin(), protocol.CoordinatorLoadInProgress)
	refused := w.now()
	w.is("the member id", w.askedToJoin().Member, "a-1")
	w.took(refused, turn, moment)
	w.told()
}

func TestAJoinThatIsRefusedForGoodIsThrown(t *testing.T) {
	for _, err := range []protocol.ErrorCode{
		protocol.InvalidSessionTimeout, protocol.InconsistentGroupProtocol, protocol.GroupMaxSizeReached, protocol.FencedInstanceID,
	} {
		w := polling(t)
		refuse[*protocol.JoinGroup](w, err)
		w.toldAfter(moment, string(err.Exception()))
	}
}

func TestAJoinWithAForgottenIDLosesThePartitions(t *testing.T) {
	w := stable(t, cooperative)
	w.announceRebalance()
	refuse[*protocol.JoinGroup](w, protocol.UnknownMemberID)
	w.is("the member id", catch[*protocol.JoinGroup](w).Member, "")
	w.told("lost [orders-0 orders-1]")
}

func TestOnlyTheApplicationThreadReadsAJoinReply(t *testing.T) {
	w := stable(t, cooperative)
	w.announceRebalance()
	join := w.askedToJoin()
	w.getBusy()
	w.follow(join, 2)
	w.is("heartbeats", count[*protocol.Heartbeat](w, 20*second), 0)
	w.is("syncs", count[*protocol.SyncGroup](w, second), 0)
	w.commitSync()
	w.told("RebalanceInProgressException")
	w.is("syncs, once a commit has read the network", count[*protocol.SyncGroup](w, moment), 1)
}

func TestTheHeartbeatThreadReadsASyncReply(t *testing.T) {
	w := stable(t, cooperative, byHand)
	w.announceRebalance()
	w.follow(w.askedToJoin(), 2)
	w.getBusy()
	w.sync(orders(0, 1))
	w.toldAfter(turn + moment)
	w.commitSync()
	w.is("the commit's generation", catch[*protocol.OffsetCommit](w).Generation, 2)
	w.is("the generation for a transaction, until poll()", w.GroupMetadata().Generation, 1)
}

func TestALateSyncMissesItsGeneration(t *testing.T) {
	w := stable(t, cooperative)
	w.announceRebalance()
	w.follow(w.askedToJoin(), 2)
	refuse[*protocol.SyncGroup](w, protocol.RebalanceInProgress)
	w.is("commits before the next join", count[*protocol.OffsetCommit](w, moment), 0)
	w.is("its claims", w.askedToJoin().Subscription.Owned, orders(0, 1))
	w.told()
}

func TestASyncFromAnOldGenerationLosesThePartitions(t *testing.T) {
	w := stable(t, cooperative)
	w.announceRebalance()
	w.follow(w.askedToJoin(), 2)
	refuse[*protocol.SyncGroup](w, protocol.IllegalGeneration)
	w.is("the member id", catch[*protocol.JoinGroup](w).Member, "a-1")
	w.told("lost [orders-0 orders-1]")
}

func TestAnAssignmentOfADroppedTopicIsNotTakenUp(t *testing.T) {
	w := polling(t)
	join := w.askedToJoin()
	w.getBusy()
	w.subscribe("refunds")
	w.poll()
	w.follow(join, 1)
	w.sync(orders(0))
	w.rebalance(2, refunds)
	w.toldAfter(moment, "revoked []", "assigned [refunds-0]")
}

func TestAFollowerLearnsOfAMatchingTopicFromItsAssignment(t *testing.T) {
	w := newWorld(t)
	w.Subscribe(client.Subscription{Pattern: "orders.*"}, w, w.step())
	w.poll()
	w.follow(w.askedToJoin(), 1)
	sync := catch[*protocol.SyncGroup](w)
	w.wait(moment)
	w.topics["orders.eu"] = 1
	sync.Reply = []protocol.TopicPartition{{Topic: "orders.eu"}}
	w.answer(sync, protocol.None)
	w.is("further joins", count[*protocol.JoinGroup](w, 10*minute), 0)
	w.told("assigned [orders.eu-0]")
}

func TestANewMatchOfAPatternStartsARebalance(t *testing.T) {
	w := newWorld(t, "metadata.max.age.ms=20000")
	w.Subscribe(client.Subscription{Pattern: "orders.*"}, w, w.step())
	w.poll()
	w.rebalance(1, nil)
	w.wait(second)
	w.topics["orders.eu"] = 1
	w.is("the topics", w.askedToJoin().Subscription.Topics, "[orders orders.eu]")
	w.took(0, 20*second, second)
}

func TestTheLeaderAssignsTopicsThatItDoesNotRead(t *testing.T) {
	w := polling(t)
	b := protocol.JoinedMember{ID: "b-1", Subscription: protocol.Subscription{Topics: []string{"orders", "refunds"}}}
	w.lead(w.askedToJoin(), 1, b)
	w.is("the assignments", w.sync(nil).Assignments, "map[a-1:[orders-0 orders-1] b-1:[orders-2 orders-3 refunds-0]]")
}

func TestARestartedStaticLeaderDoesNotAssign(t *testing.T) {
	w := polling(t, static)
	join := w.askedToJoin()
	w.lead(join, 1)
	join.Reply.SkipAssignment = true
	w.is("the assignments", len(w.sync(nil).Assignments), 0)
}

func TestOnlyTheLeaderRejoinsForNewPartitions(t *testing.T) {
	leader := polling(t, "metadata.max.age.ms=20000")
	leader.lead(leader.askedToJoin(), 1)
	leader.sync(orders(0, 1, 2, 3))
	leader.is("joins while nothing changes", count[*protocol.JoinGroup](leader, 30*second), 0)
	leader.topics["orders"] = 6
	leader.rebalance(2, nil)
	leader.took(0, 40*second, second)

	// It has just become a follower.
	leader.wait(second)
	leader.topics["orders"] = 8
	leader.is("a follower's joins", count[*protocol.JoinGroup](leader, minute), 0)
}

func TestStickyClaimsWhatItWasLastGiven(t *testing.T) {
	w := polling(t, "partition.assignment.strategy=sticky")
	w.rebalance(1, orders(2, 3))
	w.announceRebalance()
	b := protocol.JoinedMember{ID: "b-1", Subscription: protocol.Subscription{Topics: []string{"orders"}}}
	w.lead(w.askedToJoin(), 2, b)
	w.is("its share", w.sync(nil).Assignments["a-1"], orders(2, 3))
}

func TestStickyForgetsWhatAnotherAssignorGave(t *testing.T) {
	w := polling(t, "partition.assignment.strategy=sticky,range")
	join := w.askedToJoin()
	w.follow(join, 1)
	join.Reply.Assignor = "range"
	w.sync(orders(2, 3))
	w.announceRebalance()
	w.is("sticky's claim", w.askedToJoin().Subscription.Claims["sticky"].Partitions, "[]")
}

func TestALeaderThrowsIfACooperativeAssignorSkipsTheRoundOfLettingGo(t *testing.T) {
	b := protocol.JoinedMember{ID: "b-1", Subscription: protocol.Subscription{Topics: []string{"orders"}}}
	for holding, want := range map[int32][]string{0: nil, 3: {"IllegalStateException"}} {
		w := polling(t, "partition.assignment.strategy=hasty")
		w.rebalance(1, orders(holding))
		w.announceRebalance()
		w.heard = nil
		w.lead(w.askedToJoin(), 2, b)
		w.is("syncs", count[*protocol.SyncGroup](w, moment), 1-len(want))
		w.told(want...)
	}
}

func TestALeaderWithOldMetadataRefreshesItBeforeItAssigns(t *testing.T) {
	w := polling(t, "metadata.max.age.ms=4000")
	join := w.askedToJoin()
	w.process.Freeze(5 * second)
	w.lead(join, 1)
	w.topics["orders"] = 5
	w.is("its share", w.sync(nil).Assignments["a-1"], orders(0, 1, 2, 3, 4))
}

func TestALeaderAssignsFromTheFirstMetadataToComeAndThenRejoins(t *testing.T) {
	w := polling(t, "metadata.max.age.ms=4000")
	join := w.askedToJoin()
	early := catch[*protocol.Metadata](w)
	w.lead(join, 1, protocol.JoinedMember{ID: "b-1", Subscription: protocol.Subscription{Topics: []string{"refunds"}}})
	w.wait(moment)
	w.agree(early)
	w.is("what b is given", w.sync(nil).Assignments["b-1"], "[]")
	synced := w.now()
	w.askedToJoin()
	w.took(synced, 0, second)
}

func TestALeaderThatLosesItsOnlyBrokerForgetsItsMetadataAndRejoins(t *testing.T) {
	for strategy, joins := range map[string]int{"rebootstrap": 1, "none": 0} {
		w := polling(t, "metadata.recovery.strategy="+strategy)
		w.lead(w.askedToJoin(), 1)
		w.sync(orders(0, 1))
		w.wait(second)
		refuse[*protocol.Fetch](w, protocol.NetworkException)
		w.is("joins with "+strategy, min(count[*protocol.JoinGroup](w, 2*second), 1), joins)
	}
}

func TestAFormerLeaderRejoinsOnceMoreIfItsMetadataHasChanged(t *testing.T) {
	w := polling(t, "metadata.max.age.ms=20000")
	w.lead(w.askedToJoin(), 1)
	w.sync(nil)
	w.announceRebalance()
	join := w.askedToJoin()
	w.topics["orders"] = 5
	w.wait(20 * second)
	w.follow(join, 2)
	w.sync(nil)
	w.rebalance(3, nil)
	w.is("further joins", count[*protocol.JoinGroup](w, minute), 0)
}

func TestSubscribingToTheSameTopicsRefreshesNothing(t *testing.T) {
	w := stable(t)
	w.subscribe("orders")
	w.is("refreshes", count[*protocol.Metadata](w, minute), 0)
}

func TestUnsubscribingRevokesAndLeavesWithoutACommit(t *testing.T) {
	w := stable(t)
	w.read(0, 5)
	w.subscribe()
	w.poll()
	w.told("revoked [orders-0 orders-1]", "IllegalStateException")
	w.is("leaves", count[*protocol.LeaveGroup](w, second), 1)
	w.is("commits", len(w.committed), 0)
	w.subscribe("refunds")
	w.poll()
	w.rebalance(3, refunds)
	w.toldAfter(moment, "assigned [refunds-0]")
}

func TestACooperativeMemberReadsOnWhileItsCommitIsAwaited(t *testing.T) {
	w := stable(t, cooperative)
	w.announceRebalance()
	catch[*protocol.OffsetCommit](w)
	w.produce(0, 1)
	w.toldAfter(moment, "orders-0@0 to orders-0@0")
}

func TestWithoutAutoCommitNeitherARejoinNorCloseCommits(t *testing.T) {
	w := stable(t, byHand)
	w.announceRebalance()
	w.rebalance(2, orders(0))
	w.wait(second)
	w.getBusy()
	w.close()
	w.wait(second)
	w.is("commits", w.arrivals["OffsetCommit"], 0)
}

func TestWhatEachRefusalOfASyncCosts(t *testing.T) {
	for _, c := range []struct {
		err  protocol.ErrorCode
		id   string
		told []string
	}{
		{protocol.UnknownMemberID, "", []string{"lost [orders-0 orders-1]"}},
		{protocol.NotCoordinator, "a-1", nil},
	} {
		w := stable(t, cooperative)
		w.announceRebalance()
		w.follow(w.askedToJoin(), 2)
		refuse[*protocol.SyncGroup](w, c.err)
		w.is("the member id", catch[*protocol.JoinGroup](w).Member, c.id)
		w.told(c.told...)
	}
}

func TestASyncThatComesAfterAnEvictionIsNotTakenUp(t *testing.T) {
	for _, err := range []protocol.ErrorCode{protocol.None, protocol.UnknownMemberID} {
		w := stable(t, cooperative, byHand, "max.poll.interval.ms=2000")
		w.announceRebalance()
		w.follow(w.askedToJoin(), 2)
		sync := catch[*protocol.SyncGroup](w)
		w.getBusy()
		w.wait(2500 * second / 1000)
		sync.Reply = orders(2)
		w.answer(sync, err)
		w.wait(second)
		w.poll()
		catch[*protocol.JoinGroup](w)
		w.told("lost [orders-0 orders-1]")
		w.is("news of a lost membership", w.happened(trace.MembershipLost), 0)
	}
}

func TestAnAssignmentThatTheHeartbeatThreadHasLostIsNotTakenUp(t *testing.T) {
	w := stable(t, cooperative, byHand)
	w.announceRebalance()
	w.follow(w.askedToJoin(), 2)
	w.getBusy()
	w.sync(orders(2))
	refuse[*protocol.Heartbeat](w, protocol.IllegalGeneration)
	w.wait(moment)
	w.poll()
	catch[*protocol.JoinGroup](w)
	w.told("lost [orders-0 orders-1]")
}

func TestALeaderThatLosesItsCoordinatorWhileItWaitsForMetadataJoinsAgain(t *testing.T) {
	w := polling(t, "heartbeat.interval.ms=1000")
	b := protocol.JoinedMember{ID: "b-1", Subscription: protocol.Subscription{Topics: []string{"refunds"}}}
	w.lead(w.askedToJoin(), 1, b)
	metadata := catch[*protocol.Metadata](w)
	refuse[*protocol.Heartbeat](w, protocol.NotCoordinator)
	w.getBusy()
	w.agree(metadata)
	lookup := catch[*protocol.FindCoordinator](w)
	w.wait(moment)
	w.commitAsync()
	w.agree(lookup)
	w.poll()
	w.askedToJoin()
	w.is("syncs", w.arrivals["SyncGroup"], 0)
}

func TestALeaderAsksForNoMetadataThatItHas(t *testing.T) {
	w := polling(t)
	join := w.askedToJoin()
	w.wait(second)
	w.lead(join, 1)
	w.is("refreshes", count[*protocol.Metadata](w, second), 0)
}

func TestALeaderLeavesOutATopicThatDoesNotExist(t *testing.T) {
	w := newWorld(t)
	w.subscribe("missing", "refunds")
	w.poll()
	w.lead(w.askedToJoin(), 1)
	w.is("its share", w.sync(nil).Assignments["a-1"], refunds)
}

func TestACooperativeLeaderGivesAMovingPartitionToNobody(t *testing.T) {
	w := polling(t, cooperative)
	b := protocol.JoinedMember{ID: "b-1", Subscription: protocol.Subscription{Topics: []string{"orders"}, Owned: orders(0, 1, 2, 3), Generation: 1}}
	w.lead(w.askedToJoin(), 2, b)
	assignments := w.sync(nil).Assignments
	w.is("the shares", []int{len(assignments["a-1"]), len(assignments["b-1"])}, "[0 2]")
}

func TestAnEagerLeaderDoesNotCheckForDirectMoves(t *testing.T) {
	w := polling(t, "partition.assignment.strategy=hasty,range")
	b := protocol.JoinedMember{ID: "b-1", Subscription: protocol.Subscription{Topics: []string{"orders"}, Owned: orders(0)}}
	w.lead(w.askedToJoin(), 2, b)
	w.is("its share", w.sync(nil).Assignments["a-1"], orders(0, 1))
}

func TestOnlyAPatternWaitsForNewMetadataBeforeItJoins(t *testing.T) {
	for pattern, joins := range map[bool]int{true: 0, false: 1} {
		w := newWorld(t, byHand, cooperative)
		s := client.Subscription{Topics: []string{"orders"}}
		if pattern {
			s = client.Subscription{Pattern: "orders"}
		}
		w.Subscribe(s, w, w.step())
		w.poll()
		w.rebalance(1, nil)
		w.announceRebalance()
		w.catching = "Metadata"
		w.is("joins while metadata is held back", count[*protocol.JoinGroup](w, second), joins)
		w.is("refreshes", len(w.caught), 1)
	}
}
