package consumer_test

import (
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestAutoCommitRunsOnlyInsidePoll(t *testing.T) {
	w := stable(t)
	w.is("commits of an idle minute", count[*protocol.OffsetCommit](w, minute), 12)
	w.read(0, 5)
	w.is("commits of a busy minute", count[*protocol.OffsetCommit](w, minute), 0)
	w.produce(0, 5)
	w.wait(second)
	w.poll()
	w.is("the commit, which leaves out the new batch", offsetsOf(catch[*protocol.OffsetCommit](w)), "0@5 1@0")
}

func TestARebalanceRestartsTheAutoCommitInterval(t *testing.T) {
	w := polling(t)
	join := w.askedToJoin()
	w.wait(4 * second)
	w.follow(join, 1)
	w.sync(orders(0))
	synced := w.now()
	catch[*protocol.OffsetCommit](w)
	w.took(synced, 5*second, moment)
}

func TestAFailedAutoCommitIsLoggedOnceAndSoonRepeated(t *testing.T) {
	w := stable(t)
	refuse[*protocol.OffsetCommit](w, protocol.CoordinatorLoadInProgress)
	refused := w.now()
	refuse[*protocol.OffsetCommit](w, protocol.CoordinatorLoadInProgress)
	w.took(refused, turn, moment)
	w.toldAfter(second)
	w.is("logged failures", w.happened(trace.CommitFailed), 1)
}

func TestAFencedAutoCommitIsThrownByPoll(t *testing.T) {
	w := stable(t, static)
	refuse[*protocol.OffsetCommit](w, protocol.FencedInstanceID)
	w.toldAfter(moment, "FencedInstanceIdException")
	w.close()
	w.toldAfter(second, "revoked [orders-0 orders-1]", "closed")
}

func TestWhatARefusedCommitSyncThrowsAndWhatFollows(t *testing.T) {
	for _, c := range []struct {
		err       protocol.ErrorCode
		exception string
		then      []string
	}{
		{protocol.RebalanceInProgress, "RebalanceInProgressException", []string{"revoked [orders-0 orders-1]"}},
		{protocol.IllegalGeneration, "CommitFailedException", []string{"lost [orders-0 orders-1]"}},
		{protocol.UnknownMemberID, "CommitFailedException", []string{"lost [orders-0 orders-1]"}},
		{protocol.FencedInstanceID, "FencedInstanceIdException", nil},
		{protocol.OffsetMetadataTooLarge, "OffsetMetadataTooLarge", nil},
	} {
		w := stable(t, byHand)
		w.getBusy()
		w.commitSync()
		refuse[*protocol.OffsetCommit](w, c.err)
		w.toldAfter(moment, c.exception)
		w.poll()
		w.toldAfter(moment, c.then...)
	}
}

func TestACommitThatARejoinHasOvertakenCostsNothing(t *testing.T) {
	w := stable(t, byHand, "max.poll.interval.ms=5000")
	w.getBusy()
	w.commitAsync()
	commit := catch[*protocol.OffsetCommit](w)
	w.wait(6 * second)
	w.poll()
	w.toldAfter(moment, "lost [orders-0 orders-1]")
	w.answer(commit, protocol.UnknownMemberID)
	w.toldAfter(moment, "RebalanceInProgressException")
	w.is("lost memberships", w.happened(trace.MembershipLost), 0)
}

func TestCommitSyncRetriesUntilItsTimeout(t *testing.T) {
	w := stable(t, byHand, "default.api.timeout.ms=10000")
	w.getBusy()
	w.commitSync()
	refuse[*protocol.OffsetCommit](w, protocol.NotCoordinator)
	refuse[*protocol.OffsetCommit](w, protocol.CoordinatorLoadInProgress)
	w.toldAfter(second, "committed")

	w.commitSync()
	catch[*protocol.OffsetCommit](w)
	w.toldAfter(10*second - moment)
	w.toldAfter(2*moment, "TimeoutException")
}

func TestCommitAsyncNeverRetriesAndReportsInALaterCall(t *testing.T) {
	w := stable(t, byHand)
	w.getBusy()
	w.commitAsync()
	refuse[*protocol.OffsetCommit](w, protocol.CoordinatorLoadInProgress)
	w.is("retries", count[*protocol.OffsetCommit](w, second), 0)
	w.told()
	w.commitAsync()
	w.toldAfter(second, "RetriableCommitFailedException")
	w.poll()
	w.told("committed")
}

func TestACommitOfNothingNeedsNoRequest(t *testing.T) {
	w := polling(t, byHand)
	w.rebalance(1, nil)
	w.getBusy()
	w.commitSync()
	w.told("assigned []", "committed")
}

func TestAListenerCanCommitWhatItGivesUp(t *testing.T) {
	w := stable(t, byHand)
	w.read(1, 3)
	w.poll()
	w.inCallback = func(done func()) { w.CommitSync(nil, func(*client.Failure) { done() }) }
	w.announceRebalance()
	commit := catch[*protocol.OffsetCommit](w)
	w.is("the commit", offsetsOf(commit), "0@0 1@3")
	w.is("joins before the callback returns", count[*protocol.JoinGroup](w, second), 0)
	w.agree(commit)
	w.is("joins after it", count[*protocol.JoinGroup](w, moment), 1)
}

func TestCloseCommitsRevokesAndLeavesInThatOrder(t *testing.T) {
	w := stable(t)
	w.read(0, 5)
	w.close()
	commit := catch[*protocol.OffsetCommit](w)
	w.is("the commit", offsetsOf(commit), "0@5 1@0")
	w.told()
	w.agree(commit)
	leave := catch[*protocol.LeaveGroup](w)
	w.toldAfter(second, "revoked [orders-0 orders-1]")
	w.agree(leave)
	w.toldAfter(moment, "closed")
}

func TestCloseWaitsForTheFetchButNeverTellsHowCommitAsyncEnded(t *testing.T) {
	w := stable(t, byHand, "fetch.max.wait.ms=5000")
	w.getBusy()
	w.commitAsync()
	commit := catch[*protocol.OffsetCommit](w)
	w.close()
	w.toldAfter(second, "revoked [orders-0 orders-1]")
	w.answer(commit, protocol.UnknownMemberID)
	w.toldAfter(second)
	w.toldAfter(3*second, "closed")
}

func TestAStaticMemberClosesWithoutLeaving(t *testing.T) {
	w := stable(t, static)
	w.getBusy()
	w.close()
	w.is("leaves", count[*protocol.LeaveGroup](w, second), 0)
	w.told("revoked [orders-0 orders-1]", "closed")
	w.is("heartbeats", count[*protocol.Heartbeat](w, minute), 0)
}

func TestClosingInARebalanceLosesThePartitions(t *testing.T) {
	w := stable(t, cooperative, byHand)
	w.announceRebalance()
	w.askedToJoin()
	w.getBusy()
	w.close()
	w.toldAfter(29*second, "lost [orders-0 orders-1]")
	w.toldAfter(2*second, "closed")
}

func TestAFencedCommitAsyncIsThrownOnceAndItsCallbackNeverRuns(t *testing.T) {
	w := stable(t, static, byHand)
	w.getBusy()
	w.commitAsync()
	refuse[*protocol.OffsetCommit](w, protocol.FencedInstanceID)
	w.wait(moment)
	w.poll()
	w.told("FencedInstanceIdException")
	w.commitAsync()
	w.commitSync()
	w.told("FencedInstanceIdException", "FencedInstanceIdException")
	w.is("commits", count[*protocol.OffsetCommit](w, second), 0)
}

func TestAShortRequestTimeoutShortensClose(t *testing.T) {
	w := stable(t, "request.timeout.ms=5000")
	w.getBusy()
	w.network.Cut("a", w.step())
	w.close()
	w.toldAfter(5*second - moment)
	w.toldAfter(2*moment, "revoked [orders-0 orders-1]", "closed")
}

func TestCommitSyncTakesTheOffsetsThatItIsGiven(t *testing.T) {
	w := stable(t, byHand)
	w.getBusy()
	w.CommitSync([]protocol.Offset{{TopicPartition: orders(1)[0], Offset: 7}}, w.committedOr)
	commit := catch[*protocol.OffsetCommit](w)
	w.is("the commit", offsetsOf(commit), "1@7")
	w.answer(commit, protocol.UnknownTopicOrPartition)
	w.toldAfter(second, "committed")
}

func TestACommitLeavesOutPartitionsWithoutAPosition(t *testing.T) {
	w := stable(t, byHand)
	w.getBusy()
	w.Seek(orders(0)[0], client.End, w.step())
	w.commitSync()
	w.is("the commit", offsetsOf(catch[*protocol.OffsetCommit](w)), "1@0")
}

func TestACommitThatHasTimedOutIsOver(t *testing.T) {
	for _, late := range []protocol.ErrorCode{protocol.None, protocol.CoordinatorLoadInProgress} {
		w := stable(t, byHand, "default.api.timeout.ms=1000")
		w.getBusy()
		w.commitSync()
		commit := catch[*protocol.OffsetCommit](w)
		w.wait(2 * second)
		w.answer(commit, late)
		w.is("retries", count[*protocol.OffsetCommit](w, second), 0)
		w.told("TimeoutException")
	}
}

func TestACommitFromBeforeAnEvictionFailsAndChangesNothing(t *testing.T) {
	for _, err := range []protocol.ErrorCode{protocol.FencedInstanceID, protocol.UnknownMemberID} {
		w := stable(t, byHand, static, "max.poll.interval.ms=2000")
		w.getBusy()
		w.commitSync()
		commit := catch[*protocol.OffsetCommit](w)
		w.wait(2500 * second / 1000)
		w.answer(commit, err)
		w.toldAfter(moment, "CommitFailedException")
		w.is("news of a lost membership", w.happened(trace.MembershipLost), 0)
	}
}

func TestACommitWhileSyncingFailsAtOnce(t *testing.T) {
	w := stable(t, cooperative, byHand)
	w.announceRebalance()
	w.follow(w.askedToJoin(), 2)
	w.getBusy()
	w.commitSync()
	w.told("RebalanceInProgressException")
}

func TestClassicAutoCommitsQueueBehindOneThatIsUnanswered(t *testing.T) {
	w := stable(t, "auto.commit.interval.ms=1000")
	commit := catch[*protocol.OffsetCommit](w)
	w.wait(3500 * second / 1000)
	w.agree(commit)
	w.is("commits that queued", count[*protocol.OffsetCommit](w, moment), 3)
}

func TestAutoCommitsDoNotPileUpWithoutACoordinator(t *testing.T) {
	w := assigned(t, "auto.commit.interval.ms=1000")
	w.poll()
	refuse[*protocol.OffsetCommit](w, protocol.NotCoordinator)
	lookup := catch[*protocol.FindCoordinator](w)
	w.wait(10 * second)
	w.agree(lookup)
	w.is("commits", count[*protocol.OffsetCommit](w, moment), 2)
}

func TestCloseLogsAFailedAutoCommitAndGivesUpAtThirtySeconds(t *testing.T) {
	w := stable(t, "request.timeout.ms=60000")
	w.getBusy()
	w.close()
	catch[*protocol.OffsetCommit](w)
	w.toldAfter(30*second+moment, "revoked [orders-0 orders-1]", "closed")
	w.is("the logged failure", w.last(trace.CommitFailed).Error, protocol.TimeoutException)
}
