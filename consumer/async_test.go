package consumer_test

import (
	"fmt"
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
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

func TestAStaleEpochIsWrappedOnlyByCommitSync(t *testing.T) {
	w := stable(t, kip848, byHand)
	w.getBusy()
	w.commitSync()
	refuse[*protocol.OffsetCommit](w, protocol.StaleMemberEpoch)
	w.toldAfter(moment, "CommitFailedException")
	w.commitAsync()
	refuse[*protocol.OffsetCommit](w, protocol.StaleMemberEpoch)
	w.wait(moment)
	w.poll()
	w.told("StaleMemberEpochException")
}

func TestOneAutoCommitIsInFlightAtMost(t *testing.T) {
	w := stable(t, kip848, "auto.commit.interval.ms=1000")
	commit := catch[*protocol.OffsetCommit](w)
	w.wait(3500 * second / 1000)
	w.agree(commit)
	w.is("commits that queued behind it", count[*protocol.OffsetCommit](w, second/1000), 0)
	w.is("commits after it: the one that is overdue", count[*protocol.OffsetCommit](w, 2*turn), 1)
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

// coveredBatches counts the seeds under which the auto-commit of a poll covers the batch that it returns.
func coveredBatches(t *testing.T, seeds int64, batch int) (covered int) {
	for seed := range seeds {
		w := newSeededWorld(t, seed, kip848, fmt.Sprint("max.poll.records=", batch))
		w.target = orders(0)
		w.subscribe("orders")
		w.poll()
		w.read(0, 3*batch)
		w.wait(5 * second)
		w.poll()
		if catch[*protocol.OffsetCommit](w).Offsets[0].Offset == w.position(0) {
			covered++
		}
	}
	return covered
}

func TestAnAutoCommitRacesWithPollAndCoversSmallBatchesMoreOften(t *testing.T) {
	if small := coveredBatches(t, 100, 20); small < 80 || small == 100 {
		t.Errorf("%d of 100 batches of 20 were covered, want most but not all", small)
	}
	if large := coveredBatches(t, 100, 500); large == 0 || large > 40 {
		t.Errorf("%d of 100 batches of 500 were covered, want a few", large)
	}
}

func TestTheCommitOfAHandOverNeverCoversTheNextBatch(t *testing.T) {
	w := stable(t, kip848, "max.poll.records=2", "auto.commit.interval.ms=0")
	w.read(0, 6)
	w.retarget(2, orders(0))
	w.wait(moment)
	w.poll()
	w.told("orders-0@2 to orders-0@3")
	w.wait(second)
	w.is("the commit", w.committed[orders(0)[0]].Offset, 2)
}

func TestAQueuedAssignmentRunsBeforeAnEvictionTakesEverything(t *testing.T) {
	w := stable(t, kip848, byHand, "max.poll.records=1", "max.poll.interval.ms=20000")
	w.read(0, 9)
	w.retarget(2, orders(0))
	w.wait(moment)
	w.poll()
	w.poll()
	w.told("orders-0@1 to orders-0@1", "revoked [orders-1]", "orders-0@2 to orders-0@2")
	w.wait(minute)
	w.poll()
	join := catch[heartbeat848](w)
	w.told("assigned []", "lost [orders-0 orders-1]")
	w.is("the epoch", join.Generation, protocol.JoinEpoch)
}

func TestAnEvictionDuringTheCommitEndsTheHandOver(t *testing.T) {
	w := stable(t, kip848, "max.poll.interval.ms=20000")
	w.retarget(2, orders(0))
	commit := catch[*protocol.OffsetCommit](w)
	w.getBusy()
	w.wait(21 * second)
	w.agree(commit)
	w.wait(moment)
	w.poll()
	w.toldAfter(second, "lost [orders-0 orders-1]", "assigned [orders-0]")
}

func TestASlowMemberWithNothingRejoinsOnlyWhenItPolls(t *testing.T) {
	w := polling(t, kip848, "max.poll.interval.ms=6000")
	w.wait(second)
	w.getBusy()
	w.wait(15 * second)
	w.is("heartbeats", count[heartbeat848](w, minute), 0)
	w.poll()
	w.is("the epoch", catch[heartbeat848](w).Generation, protocol.JoinEpoch)
}

func TestATargetThatIsTakenBackIsOnlyAcknowledged(t *testing.T) {
	w := stable(t, kip848)
	w.getBusy()
	w.retarget(2, orders(0))
	w.retarget(3, orders(0, 1))
	w.is("acknowledgements", count[heartbeat848](w, moment), 1)
	w.poll()
	w.toldAfter(second)
}

func TestATargetThatComesDuringAHandOverIsNext(t *testing.T) {
	w := stable(t, kip848, byHand)
	w.getBusy()
	w.retarget(2, orders(0, 1, 2))
	w.retarget(3, orders(0, 1, 2, 3))
	w.wait(moment)
	w.poll()
	w.toldAfter(second, "assigned [orders-2]", "assigned [orders-3]")
}

func TestAFatalErrorIsThrownAfterThePartitionsAreLost(t *testing.T) {
	w := stable(t, kip848)
	refuse[heartbeat848](w, protocol.GroupIDNotFound)
	w.toldAfter(second, "lost [orders-0 orders-1]", "GroupIdNotFoundException")
	w.close()
	w.is("leaves", count[heartbeat848](w, second), 0)
	w.told("closed")
}

func TestAnIdleMemberThatWakesFromAFreezeIsNotFoundLate(t *testing.T) {
	w := stable(t, kip848, "max.poll.interval.ms=6000")
	w.process.Freeze(10 * second)
	w.is("the epoch", catch[heartbeat848](w).Generation, 1)
}

func TestCloseRevokesWhatAnEvictedMemberHasNotHeardOfLosing(t *testing.T) {
	w := stable(t, kip848, byHand, "max.poll.interval.ms=6000")
	w.getBusy()
	w.wait(minute)
	w.close()
	w.is("leaves", count[heartbeat848](w, second), 0)
	w.told("revoked [orders-0 orders-1]", "closed")
}

func TestUnsubscribingUnderKIP848LeavesAndCloseThenLosesTheSamePartitions(t *testing.T) {
	w := stable(t, kip848)
	w.getBusy()
	w.subscribe()
	w.poll()
	w.told("revoked [orders-0 orders-1]", "IllegalStateException")
	leave := catch[heartbeat848](w)
	w.is("the epoch", leave.Generation, protocol.LeaveEpoch)
	w.agree(leave)
	w.close()
	w.toldAfter(second, "lost [orders-0 orders-1]", "closed")
}

// backlogged is a stable KIP-848 world that has just polled one record, with two partitions' more in the buffer.
func backlogged(t *testing.T, settings ...string) *world {
	w := stable(t, append(settings, kip848, "max.poll.records=1")...)
	w.getBusy()
	w.wait(second)
	w.ends[0], w.ends[1] = 20, 20
	w.poll()
	w.until("records", func() bool { return !w.polling })
	w.heard = nil
	return w
}

// checkIns polls, a second apart, and says which of the polls restarted the poll timer.
func (w *world) checkIns(polls int) (restarted []bool) {
	for range polls {
		w.wait(second)
		w.poll()
		restarted = append(restarted, w.View().PollDeadline == w.now()+5*minute)
	}
	return restarted
}

func TestEverySecondPollSkipsItsCheckInWhileUntouchedRecordsWait(t *testing.T) {
	w := backlogged(t)
	w.is("the check-ins", w.checkIns(4), "[false true false true]")
	w.checkIns(16)
	w.is("those once the last chunk is begun", w.checkIns(3), "[true true true]")
}

func TestASkippedCheckInLooksUpNoPositions(t *testing.T) {
	w := backlogged(t, byHand)
	w.Seek(orders(0)[0], client.End, w.step())
	w.poll()
	w.is("lookups", count[*protocol.ListOffsets](w, second), 0)
	w.poll()
	w.is("lookups after the next poll", count[*protocol.ListOffsets](w, second), 1)
}

func TestAnAutoCommitDoesNotRaceWhilePollWaitsForAPosition(t *testing.T) {
	w := backlogged(t)
	w.poll()
	w.wait(5 * second)
	w.Seek(orders(1)[0], client.End, w.step())
	w.poll()
	w.is("the commit", offsetsOf(catch[*protocol.OffsetCommit](w)), "0@2")
}

func TestAFailedAutoCommitWaitsAWholeIntervalUnderKIP848(t *testing.T) {
	w := stable(t, kip848)
	refuse[*protocol.OffsetCommit](w, protocol.CoordinatorLoadInProgress)
	w.is("commits", count[*protocol.OffsetCommit](w, 4*second), 0)
}

func TestAnUnknownMembersCommitFails(t *testing.T) {
	w := stable(t, kip848, byHand)
	w.getBusy()
	w.commitSync()
	refuse[*protocol.OffsetCommit](w, protocol.UnknownMemberID)
	w.toldAfter(moment, "CommitFailedException")
}

func TestTheCommitBeforeAHandOverIsGivenUpAtTheRebalanceTimeout(t *testing.T) {
	w := stable(t, kip848, "max.poll.interval.ms=2000", "auto.commit.interval.ms=60000")
	w.retarget(2, orders(0))
	commit := catch[*protocol.OffsetCommit](w)
	w.wait(3 * second)
	w.answer(commit, protocol.CoordinatorLoadInProgress)
	w.is("retries", count[*protocol.OffsetCommit](w, second), 0)
	w.told("revoked [orders-1]", "assigned []")
}

func TestAGainWaitsForPollIfItNeedsACommit(t *testing.T) {
	w := stable(t, kip848)
	w.read(0, 5)
	w.retarget(2, orders(0, 1, 2))
	w.is("commits while the batch is open", count[*protocol.OffsetCommit](w, minute), 0)
}

func TestAHandOverFromBeforeARejoinIsNotFinished(t *testing.T) {
	w := polling(t, kip848, byHand)
	w.wait(second)
	w.getBusy()
	w.retarget(2, orders(0))
	refuse[heartbeat848](w, protocol.FencedMemberEpoch)
	w.retarget(3, orders(1))
	w.wait(moment)
	w.poll()
	w.is("what it first acknowledges", catch[heartbeat848](w).Owned, orders(1))
}

func TestAReplyFromBeforeALeaveIsIgnored(t *testing.T) {
	w := stable(t, kip848, byHand, "max.poll.interval.ms=6000")
	w.getBusy()
	beat := catch[heartbeat848](w)
	w.wait(10 * second)
	w.epoch, w.target = 2, orders(3)
	w.agree(beat)
	w.wait(moment)
	w.is("its state", w.View().State, view.Evicted)
}

func TestARefusedJoinBacksOff(t *testing.T) {
	w := polling(t, kip848)
	refuse[heartbeat848](w, protocol.CoordinatorLoadInProgress)
	w.is("joins at once", count[heartbeat848](w, turn/2), 0)
}

func TestAStaleMemberRejoinsOnlyWhenItsCallbackHasReturned(t *testing.T) {
	w := stable(t, kip848, "max.poll.interval.ms=6000")
	w.getBusy()
	w.wait(minute)
	w.inCallback = func(done func()) { w.clock.After(2*second, done) }
	w.poll()
	w.is("joins during onPartitionsLost", count[heartbeat848](w, second), 0)
	w.is("the epoch after it", catch[heartbeat848](w).Generation, protocol.JoinEpoch)
}

func TestUnsubscribingLosesWhatAFencedMemberHeldAndCanBeUndone(t *testing.T) {
	w := stable(t, kip848, byHand)
	w.getBusy()
	refuse[heartbeat848](w, protocol.FencedMemberEpoch)
	w.wait(moment)
	w.subscribe()
	w.poll()
	w.told("lost [orders-0 orders-1]", "IllegalStateException")
	w.subscribe("orders")
	w.poll()
	w.is("the epoch", catch[heartbeat848](w).Generation, protocol.JoinEpoch)
	w.getBusy()
	w.close()
	w.toldAfter(minute, "closed")
}

func TestAMemberWithoutACoordinatorClosesWithoutLeaving(t *testing.T) {
	w := stable(t, kip848, byHand)
	w.getBusy()
	refuse[heartbeat848](w, protocol.NotCoordinator)
	catch[*protocol.FindCoordinator](w)
	w.close()
	w.toldAfter(second, "revoked [orders-0 orders-1]", "closed")
}

func TestAssignUnderKIP848JoinsNothing(t *testing.T) {
	w := assigned(t, kip848, "auto.offset.reset=none")
	w.poll()
	ask := catch[*protocol.OffsetFetch](w)
	w.is("who asks for the offsets", ask.Member, "")
	w.agree(ask)
	w.is("heartbeats", count[heartbeat848](w, second), 0)
	w.told("NoOffsetForPartitionException")
}

func TestABrokerCanMatchAPatternUnderKIP848(t *testing.T) {
	w := newWorld(t, kip848)
	subscribed := w.step()
	w.Subscribe(client.Subscription{ServerPattern: "o.*"}, w, subscribed)
	w.poll()
	join := catch[heartbeat848](w)
	w.is("the pattern", join.Regex, "o.*")
	w.is("the join's cause", join.Cause, subscribed)
	w.agree(join)
	ack := catch[heartbeat848](w)
	w.is("the acknowledgement's cause", ack.Cause, w.last(trace.Assigned).ID)
	w.agree(ack)
	w.is("whether a later heartbeat cites the subscription", catch[heartbeat848](w).Cause == subscribed, false)
}
