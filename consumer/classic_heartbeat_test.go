package consumer_test

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestHeartbeatsGoOnWhileTheApplicationIsBusy(t *testing.T) {
	w := stable(t)
	w.getBusy()
	w.is("heartbeats in a minute", count[*protocol.Heartbeat](w, minute), 20)
	w.is("searches for the coordinator", w.happened(trace.CoordinatorLost), 0)
}

func TestAnOldGenerationKeepsItsMemberIDAndAnUnknownMemberDoesNot(t *testing.T) {
	for err, id := range map[protocol.ErrorCode]string{protocol.IllegalGeneration: "a-1", protocol.UnknownMemberID: ""} {
		w := stable(t, cooperative)
		refuse[*protocol.Heartbeat](w, err)
		join := catch[*protocol.JoinGroup](w)
		w.told("lost [orders-0 orders-1]")
		w.is("the member id after "+err.String(), join.Member, id)
		w.is("the generation", join.Subscription.Generation, protocol.NoGeneration)
	}
}

func TestAnAnswerAboutAnEarlierMembershipIsIgnored(t *testing.T) {
	w := stable(t, static, "max.poll.interval.ms=5000")
	w.getBusy()
	beat := catch[*protocol.Heartbeat](w)
	w.wait(5 * second)
	w.answer(beat, protocol.FencedInstanceID)
	w.wait(moment)
	w.poll()
	w.toldAfter(moment, "lost [orders-0 orders-1]")
}

func TestAFencedHeartbeatIsThrownByTheNextPoll(t *testing.T) {
	w := stable(t, static)
	refuse[*protocol.Heartbeat](w, protocol.FencedInstanceID)
	w.toldAfter(moment, "FencedInstanceIdException")
	w.close()
	w.toldAfter(second, "lost [orders-0 orders-1]", "closed")
}

func TestAFailedHeartbeatIsSoonRepeatedAtTheNewCoordinator(t *testing.T) {
	w := stable(t)
	w.getBusy()
	refuse[*protocol.Heartbeat](w, protocol.NotCoordinator)
	refused := w.now()
	w.agree(catch[*protocol.FindCoordinator](w))
	w.is("the generation", catch[*protocol.Heartbeat](w).Generation, 1)
	w.took(refused, turn, 3*moment)
}

func TestASilentCoordinatorIsLookedUpAgainAndCostsNoPartitions(t *testing.T) {
	w := stable(t, "session.timeout.ms=10000", byHand)
	w.agree(catch[*protocol.Heartbeat](w))
	answered := w.now()
	catch[*protocol.Heartbeat](w)
	w.agree(catch[*protocol.FindCoordinator](w))
	w.took(answered, 10*second, second)
	w.toldAfter(minute)
}

func TestASlowApplicationIsTakenOutOfTheGroupByItsOwnClient(t *testing.T) {
	w := stable(t, "max.poll.interval.ms=10000")
	w.read(0, 5)
	polled := w.now()
	w.agree(catch[*protocol.LeaveGroup](w))
	w.took(polled, 10*second, turn)
	w.is("heartbeats after leaving", count[*protocol.Heartbeat](w, minute), 0)
	w.commitSync()
	w.told("CommitFailedException")
	w.poll()
	w.is("the member id", catch[*protocol.JoinGroup](w).Member, "")
	w.told("lost [orders-0 orders-1]")
}

func TestASlowStaticMemberOnlyFallsSilent(t *testing.T) {
	w := stable(t, static, "max.poll.interval.ms=10000")
	w.getBusy()
	w.is("leaves", count[*protocol.LeaveGroup](w, 11*second), 0)
	w.is("heartbeats", count[*protocol.Heartbeat](w, minute), 0)
}

func TestAnIdlePollLoopIsNeverTooSlow(t *testing.T) {
	w := polling(t, "max.poll.interval.ms=200", byHand)
	w.rebalance(1, nil)
	w.is("leaves", count[*protocol.LeaveGroup](w, minute), 0)
}

func TestTimeInACallbackCountsAgainstThePollInterval(t *testing.T) {
	w := polling(t, "max.poll.interval.ms=10000")
	w.inCallback = func(func()) {}
	w.rebalance(1, orders(0))
	assigned := w.now()
	catch[*protocol.LeaveGroup](w)
	w.took(assigned, 10*second, turn)
}

func TestAFreezeCountsAgainstThePollInterval(t *testing.T) {
	for freeze, leaves := range map[int]int{9: 0, 11: 1} {
		w := stable(t, "max.poll.interval.ms=10000")
		w.process.Freeze(second * time.Duration(freeze))
		w.is("leaves", count[*protocol.LeaveGroup](w, minute), leaves)
	}
}

func TestALookupAfterALongFreezeWaitsBehindAFetch(t *testing.T) {
	for freeze, lookups := range map[time.Duration]int{5 * second: 0, 11 * second: 1} {
		w := stable(t, "session.timeout.ms=10000", byHand)
		w.process.Freeze(freeze)
		w.is("lookups on waking", count[*protocol.FindCoordinator](w, freeze+turn), 0)
		w.is("lookups after a fetch's wait", count[*protocol.FindCoordinator](w, second/2), lookups)
	}
}

func TestAFreezeAddsNoHeartbeat(t *testing.T) {
	w := stable(t)
	w.process.Freeze(turn)
	w.is("heartbeats", count[*protocol.Heartbeat](w, second), 0)
}

func TestADroppedConnectionToTheCoordinatorIsNotUsedAgainAtOnce(t *testing.T) {
	w := stable(t, "reconnect.backoff.ms=2000", "fetch.max.wait.ms=0", "retry.backoff.max.ms=100", byHand)
	w.getBusy()
	refuse[*protocol.Heartbeat](w, protocol.NotCoordinator)
	refused := w.now()
	lookups := w.arrivals["FindCoordinator"]
	catch[*protocol.Heartbeat](w)
	w.took(refused, 2*second, turn+moment)
	w.is("lookups meanwhile, one for each back-off", w.arrivals["FindCoordinator"]-lookups, 21)
	w.is("searches told of", w.happened(trace.CoordinatorLost), 1)
}

func TestAMemberThatIsAlreadyOutSendsNoLeave(t *testing.T) {
	for _, err := range []protocol.ErrorCode{protocol.IllegalGeneration, protocol.NotCoordinator} {
		w := stable(t, byHand)
		w.getBusy()
		refuse[*protocol.Heartbeat](w, err)
		w.wait(moment)
		w.close()
		w.is("leaves after "+err.String(), count[*protocol.LeaveGroup](w, second), 0)
	}
}

func TestCloseEndsTheHeartbeatsBeforeItsCallback(t *testing.T) {
	w := stable(t, byHand)
	w.getBusy()
	w.inCallback = func(func()) {}
	w.close()
	w.is("heartbeats", count[*protocol.Heartbeat](w, minute), 0)
}

func TestALongRevocationDoesNotRestartThePollTimer(t *testing.T) {
	w := stable(t, cooperative, byHand)
	w.announceRebalance()
	w.follow(w.askedToJoin(), 2)
	w.inCallback = func(done func()) { w.clock.After(2*second, done) }
	w.sync(orders(0, 1))
	w.wait(moment)
	w.StopPolling()
	deadline := w.View().PollDeadline
	w.wait(3 * second)
	w.is("the deadline", w.View().PollDeadline, deadline)
	w.poll()
	w.is("the deadline after another poll", w.View().PollDeadline, w.now()+5*minute)
}
