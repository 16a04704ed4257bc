package app

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// This file is Spring's DefaultErrorHandler. For one record it waits, seeks back
// and lets the next poll bring the record again. For a batch listener that does
// not name the record, it calls the listener again with the whole batch.

var pauseTheContainer = trace.Say("Keep each back-off well inside max.poll.interval.ms, or pause the container for it (on-error: pause-retry)")

// threw is invokeErrorHandler.
func (l *springListener) threw(t thrown) {
	l.account.SetLoad(ledger.Idle)
	handle := func(failure *client.Failure) {
		if !isRebalancing(failure) {
			l.loop.commits.ended(failure)
		}
		if l.does.OnError == spec.OnErrorCrash {
			l.stopContainer(t)
		} else {
			l.handleRemaining(t)
		}
	}
	switch {
	case !l.settings.Batch:
		l.acks.process(handle)
	case l.does.OnError == spec.OnErrorCrash:
		l.stopContainer(t)
	case l.does.BatchError == spec.OneRecord && t.commit == nil && l.attempts == 0:
		l.acks.send(endsOf(l.items[:l.done]), handle)
	default:
		l.retryBatch(t)
	}
}

// stopContainer is CommonContainerStoppingErrorHandler.
func (l *springListener) stopContainer(t thrown) {
	failure := t.commit
	if failure == nil {
		id := l.items[l.done].record.RecordID
		failure = &client.Failure{
			Exception: protocol.RuntimeException, Cause: l.announce(t, 1, trace.Say(""), trace.Text{}), Record: &id,
			Reason:  trace.Say("the listener threw on %v, and the error handler stops the container", id),
			Setting: setting("on-error", l.does.OnError), Advice: setItAside,
		}
	}
	l.abandon()
	l.stopAll(failure)
	l.next()
}

// policy says what to do after so many failures.
func (l *springListener) policy(t thrown, failures int) spec.ErrorPolicy {
	switch {
	case !t.hopeless:
		return l.loop.errors.policy(failures)
	case l.does.DeadLetter != "" && l.does.OnError != spec.OnErrorSkip:
		return spec.OnErrorDeadLetter
	}
	return spec.OnErrorSkip
}

func retries(policy spec.ErrorPolicy) bool {
	return policy == spec.OnErrorRetry || policy == spec.OnErrorPauseRetry
}

// backOff is zero where the process has the least, which stands for none.
func (l *springListener) backOff() time.Duration {
	if l.does.Backoff <= tick {
		return 0
	}
	return l.does.Backoff
}

// sleepStep is how often Spring looks up from a back-off (ListenerUtils.conditionalSleep).
func (l *springListener) sleepStep() time.Duration {
	if l.backOff() > 500*time.Millisecond {
		return 100 * time.Millisecond
	}
	return 10 * time.Millisecond
}

// handleRemaining is SeekUtils.seekOrRecover.
func (l *springListener) handleRemaining(t thrown) {
	it := l.items[l.done]
	tp := it.record.TopicPartition
	failures := 1
	if before := l.tracked[tp]; before.offset == it.record.Offset {
		failures += before.failures
	}
	l.tracked[tp] = retry{it.record.Offset, failures}
	seek := func() {
		l.seekToUnfinished()
		l.next()
	}
	wait := l.backOff()
	switch policy := l.policy(t, failures); {
	case !retries(policy):
		delete(l.tracked, tp)
		l.recover(policy, l.announce(t, failures, trace.Say(""), trace.Text{}), l.recovered)
	case wait == 0:
		l.announce(t, failures, trace.Say(", and Spring seeks back to try again"), trace.Text{})
		seek()
	case policy == spec.OnErrorPauseRetry:
		l.announce(t, failures, trace.Say(", and Spring pauses the container for %v and seeks back", sim.Span(wait)), trace.Text{})
		l.pauseAllFor(wait)
		seek()
	default:
		var advice trace.Text
		if wait >= l.monitor.patience {
			advice = pauseTheContainer
		}
		l.monitor.heldUp(l.announce(t, failures, trace.Say(", and Spring sleeps %v before it seeks back and polls", sim.Span(wait)), advice))
		step := l.sleepStep()
		l.sleepUntil(sim.Add(l.process.Now(), (wait+step-1)/step*step), seek)
	}
}

// sleepUntil is a back-off that only a stop cuts short.
func (l *springListener) sleepUntil(end sim.Time, then func()) {
	if !l.running() || l.process.Now() >= end {
		then()
		return
	}
	l.monitor.activity = view.BackingOff
	l.thread.doze(end, func() { l.sleepUntil(end, then) })
}

// pauseAllFor is ContainerPausingBackOffHandler, which pauses every thread of the process.
func (l *springListener) pauseAllFor(d time.Duration) {
	if l.pauseAsked {
		return
	}
	l.team.Pause(0)
	l.process.After(d, func() { l.team.Resume(0) })
}

// recover gives up on the first unfinished record.
func (l *springListener) recover(policy spec.ErrorPolicy, cause sim.EventID, then func()) {
	it := &l.items[l.done]
	l.monitor.activity = view.Processing
	l.loop.errors.giveUp(&it.record, policy, cause, func(fate view.Fate) {
		l.settle(*it, fate)
		l.done++
		then()
	})
}

// recovered acknowledges the record that was given up, and seeks back for those after it.
func (l *springListener) recovered() {
	id := l.items[l.done-1].record.RecordID
	l.seekToUnfinished()
	goOn := func(failure *client.Failure) {
		if !isRebalancing(failure) {
			l.loop.commits.ended(failure)
		}
		l.next()
	}
	if l.settings.Batch {
		l.acks.send([]protocol.Offset{after(id)}, goOn)
	} else {
		l.acks.recordRecovered(id, goOn)
	}
}

// retryBatch is FallbackBatchErrorHandler. The consumer is paused, and polls during the back-off.
func (l *springListener) retryBatch(t thrown) {
	l.attempts++
	policy := l.policy(t, l.attempts)
	outlook := trace.Say(", and Spring will call it again with all %d records of the batch", len(l.items))
	var advice trace.Text
	if !retries(policy) {
		outlook = trace.Say(", and Spring gives up on all %d records of the batch", len(l.items))
	}
	if t.commit == nil && len(l.items) > 1 {
		advice = trace.Say("Throw BatchListenerFailedException, which names the record (batch-error: one-record), so that the others are not repeated or given up")
	}
	cause := l.announce(t, l.attempts, outlook, advice)
	l.takeAgain(0)
	if !retries(policy) {
		l.recoverBatch(policy, cause)
		return
	}
	l.retrying = true
	l.applyPause()
	end := sim.Add(l.process.Now(), l.backOff())
	l.pollPaused(func() { l.awaitRetry(end) })
}

func (l *springListener) awaitRetry(end sim.Time) {
	switch {
	case !l.running():
		l.abandon()
		l.next()
	case l.pauseAsked:
		l.retrying = false
		l.seekToUnfinished()
		l.next()
	case l.process.Now() >= end:
		// A listener that fails in no time would otherwise never let the clock move.
		l.thread.sleep(tick, func() { l.pollPaused(l.step) })
	default:
		l.monitor.activity = view.BackingOff
		l.thread.sleep(l.sleepStep(), func() { l.pollPaused(func() { l.awaitRetry(end) }) })
	}
}

// pollPaused is poll(0), which keeps the member in its group and returns nothing.
func (l *springListener) pollPaused(then func()) {
	l.monitor.stopWatch()
	l.java.Poll(0, func(_ []client.Record, failure *client.Failure) {
		l.monitor.leftPoll(0)
		if failure == nil {
			then()
			return
		}
		l.report(failure)
		l.abandon()
		l.next()
	})
}

func (l *springListener) recoverBatch(policy spec.ErrorPolicy, cause sim.EventID) {
	var each *sim.Loop
	each = sim.NewLoop(func() {
		if l.done == len(l.items) {
			l.batchHandled()
		} else {
			l.recover(policy, cause, each.Run)
		}
	})
	each.Run()
}

func (l *springListener) batchHandled() {
	l.retrying = false
	l.acks.batchHandled(endsOf(l.items), func(failure *client.Failure) {
		l.loop.commits.ended(failure)
		l.next()
	})
}
