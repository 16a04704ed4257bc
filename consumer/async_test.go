package consumer_test

import (
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

type heartbeat848 = *protocol.ConsumerGroupHeartbeat

// retarget answers the next heartbeat, and those after it, with a new assignment.
func (w *world) retarget(epoch int32, parts []protocol.TopicPartition) {
	w.Helper()
	w.epoch, w.target = epoch, parts
	w.agree(catch[heartbeat848](w))
}

func TestAnEmptyFirstAssignmentIsAnnouncedAndAcknowledged(t *testing.T) {
	w := polling(t, kip848)
	join := catch[heartbeat848](w)
	w.is("the epoch of a join", join.Generation, protocol.JoinEpoch)
	w.agree(join)
	w.is("acknowledgements", count[heartbeat848](w, second), 1)
	w.told("assigned []")
	w.is("heartbeats in a minute", count[heartbeat848](w, minute), 12)
	w.told()
}

func TestAHandOverCommitsRevokesAssignsAndAcknowledges(t *testing.T) {
	w := stable(t, kip848)
	w.read(1, 4)
	w.retarget(2, orders(0, 2))
	w.is("commits while the application is busy", count[*protocol.OffsetCommit](w, second), 0)
	w.produce(1, 4)
	w.poll()
	commit := catch[*protocol.OffsetCommit](w)
	w.is("the commit", offsetsOf(commit), "0@0 1@4")
	w.toldAfter(second)
	w.agree(commit)
	committed := w.now()
	ack := catch[heartbeat848](w)
	w.took(committed, turn, turn)
	w.told("revoked [orders-1]", "assigned [orders-2]")
	w.is("what it reports", ack.Owned, orders(0, 2))
	w.is("whether it leaves that out", ack.OwnedOmitted, false)
	w.agree(ack)
	w.is("whether the next heartbeat does", catch[heartbeat848](w).OwnedOmitted, true)
}

func TestTheCommitBeforeAHandOverIsRetriedWithAStaleEpoch(t *testing.T) {
	w := stable(t, kip848, "auto.commit.interval.ms=60000")
	w.retarget(2, orders(0))
	refuse[*protocol.OffsetCommit](w, protocol.StaleMemberEpoch)
	retry := catch[*protocol.OffsetCommit](w)
	w.toldAfter(second)
	w.agree(retry)
	w.toldAfter(second, "revoked [orders-1]", "assigned []")
}

func TestARevocationWaitsForTheBatchInHand(t *testing.T) {
	w := stable(t, kip848, byHand, "max.poll.records=2")
	w.read(1, 6)
	w.retarget(2, orders(0))
	w.is("what it reports while busy", catch[heartbeat848](w).Owned, orders(0, 1))
	w.told()
	w.poll()
	w.toldAfter(second, "revoked [orders-1]", "assigned []")
}

func TestAFencedMemberLosesEverythingAndRejoinsUnderItsID(t *testing.T) {
	for _, err := range []protocol.ErrorCode{protocol.FencedMemberEpoch, protocol.UnknownMemberID} {
		w := stable(t, kip848, "max.poll.records=2")
		w.read(0, 6)
		beat := catch[heartbeat848](w)
		w.answer(beat, err)
		w.is("heartbeats before the callback", count[heartbeat848](w, minute), 0)
		w.poll()
		join := catch[heartbeat848](w)
		w.told("lost [orders-0 orders-1]")
		w.is("the member id", join.Member, beat.Member)
		w.is("the epoch", join.Generation, protocol.JoinEpoch)
		w.is("what it reports", join.Owned, "[]")
	}
}

func TestAFencedMemberWithNothingRejoinsWithoutPoll(t *testing.T) {
	w := polling(t, kip848)
	w.wait(second)
	w.getBusy()
	refuse[heartbeat848](w, protocol.UnknownMemberID)
	w.is("joins", count[heartbeat848](w, moment), 1)
}

func TestASlowApplicationLeavesInPlaceOfItsNextHeartbeat(t *testing.T) {
	for setting, epoch := range map[string]int32{byHand: protocol.LeaveEpoch, static: protocol.StaticLeaveEpoch} {
		w := stable(t, kip848, setting, "max.poll.interval.ms=6000")
		w.getBusy()
		w.agree(catch[heartbeat848](w))
		leave := catch[heartbeat848](w)
		w.took(0, 10*second, 2*turn)
		w.is("the epoch", leave.Generation, epoch)
		w.agree(leave)
		w.commitSync()
		w.is("a later commit's epoch", catch[*protocol.OffsetCommit](w).Generation, protocol.NoGeneration)
	}
}

func TestACommitWakesTheBackgroundThreadToALatePoll(t *testing.T) {
	w := stable(t, kip848, byHand, "max.poll.interval.ms=1000")
	w.getBusy()
	w.wait(2 * second)
	w.commitSync()
	commit := catch[*protocol.OffsetCommit](w)
	w.is("the commit's epoch", commit.Generation, 1)
	w.agree(commit)
	w.is("leaves", count[heartbeat848](w, moment), 1)
}

func TestAHeartbeatThatFailsIsRepeatedInFull(t *testing.T) {
	w := stable(t, kip848)
	refuse[heartbeat848](w, protocol.CoordinatorLoadInProgress)
	refused := w.now()
	w.is("whether it leaves out its partitions", catch[heartbeat848](w).OwnedOmitted, false)
	w.took(refused, turn, 3*moment)
}

func TestARefusedJoinIsThrownAndEndsTheHeartbeats(t *testing.T) {
	w := polling(t, kip848, static)
	refuse[heartbeat848](w, protocol.UnreleasedInstanceID)
	w.is("further heartbeats", count[heartbeat848](w, minute), 0)
	w.told("UnreleasedInstanceIdException")
}

func TestAStaleEpochFailsCommitSync(t *testing.T) {
	w := stable(t, kip848, byHand)
	w.getBusy()
	w.commitSync()
	refuse[*protocol.OffsetCommit](w, protocol.StaleMemberEpoch)
	w.toldAfter(moment, "CommitFailedException")
}

func TestOneAutoCommitIsInFlightAtMost(t *testing.T) {
	w := stable(t, kip848, "auto.commit.interval.ms=1000")
	commit := catch[*protocol.OffsetCommit](w)
	w.wait(3500 * second / 1000)
	w.agree(commit)
	w.is("commits that queued up", count[*protocol.OffsetCommit](w, moment) <= 1, true)
}

func TestCommittedOffsetsAreReadAsAMember(t *testing.T) {
	w := polling(t, kip848)
	w.retarget(3, orders(0))
	w.is("the epoch", catch[*protocol.OffsetFetch](w).Generation, 3)
}

func TestCloseRevokesAndLeavesUnderKIP848(t *testing.T) {
	w := stable(t, kip848)
	w.getBusy()
	w.close()
	leave := catch[heartbeat848](w)
	w.told("revoked [orders-0 orders-1]")
	w.is("the epoch", leave.Generation, protocol.LeaveEpoch)
	w.agree(leave)
	w.toldAfter(second, "closed")
}
