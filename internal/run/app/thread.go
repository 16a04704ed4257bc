package app

import (
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// thread is the state of the application thread.
type thread struct {
	// loop begins a turn of the poll loop.
	loop             func()
	onPolled         func([]client.Record, *client.Failure)
	activity         view.Activity
	polling, inClose bool

	// alarm ends a sleep by calling afterSleep. A light sleep also ends at wake.
	alarm      *sim.Timer
	afterSleep func()
	light      bool
	nextPoll   sim.Time

	// What other threads have asked of this one.
	requests              []func()
	stall                 time.Duration
	stallCause, stopCause sim.EventID
	failed                bool

	// watchdog fires when the thread has been away from poll() for patience.
	watchdog  *sim.Timer
	patience  time.Duration
	awaySince sim.Time
	// heldUpBy is the latest event since then that kept the thread waiting.
	heldUpBy sim.EventID
}

func (a *App) initThread() {
	a.loop, a.onPolled, a.activity = sim.NewLoop(a.turn).Run, a.polled, view.Polling
	a.alarm = a.process.NewTimer(func() {
		a.light = false
		a.afterSleep()
	})
	a.watchdog = a.process.NewTimer(a.noteAbsence)
	a.patience = min(a.config.MaxPollInterval, a.config.SessionTimeout) / 2
}

// turn does what is due between two polls, and then polls.
func (a *App) turn() {
	switch {
	case a.process.Dead():
		return
	case a.batch.open:
		a.awaitBatch()
		return
	case a.failed:
		a.close()
		return
	case a.stall > 0:
		a.hang(a.loop)
		return
	}
	for _, request := range a.requests {
		request()
	}
	a.requests = nil
	if a.reachedLimit() && a.life == view.Running {
		a.life, a.stopCause = view.Closing, a.client.Started
	}
	switch {
	case a.life == view.Closing:
		a.close()
	case a.commitIfDue():
	case a.room() == 0:
		a.activity, a.justCommitted = view.Processing, false
		a.doze(sim.Never)
	case a.process.Now() < a.nextPoll:
		a.activity, a.justCommitted = view.Sleeping, false
		a.doze(a.nextPoll)
	default:
		a.poll()
	}
}

func (a *App) poll() {
	a.throttle()
	a.watchdog.Stop()
	a.activity, a.polling, a.justCommitted = view.Polling, true, false
	if every := a.does.PollEvery; every > 0 {
		if a.nextPoll == 0 {
			a.nextPoll = a.process.Now()
		}
		// Ticks that passed during a batch are dropped.
		a.nextPoll += (a.process.Now()-a.nextPoll)/every*every + every
		a.consumer.Poll(0, a.onPolled)
		return
	}
	a.consumer.Poll(max(a.does.PollTimeout, tick), a.onPolled)
	if a.commitWanted {
		a.wake()
	}
}

func (a *App) polled(records []client.Record, failure *client.Failure) {
	a.polling = false
	a.leavePoll()
	switch {
	case failure != nil && failure.Record != nil:
		a.poisoned(failure)
	case failure != nil:
		a.fail(failure)
		a.loop()
	case len(records) == 0:
		a.loop()
	default:
		a.beginBatch(records)
	}
}

// request has the thread do something before its next poll.
func (a *App) request(f func()) {
	a.requests = append(a.requests, f)
	a.wake()
}

// wake gets the thread to take another turn soon. It does not cut a poll() short.
func (a *App) wake() {
	switch {
	case a.polling:
		a.consumer.StopPolling()
	case a.light:
		a.alarm.SetAfter(0)
	}
}

func (a *App) sleep(d time.Duration, then func()) {
	a.afterSleep = then
	a.alarm.SetAfter(d)
}

// doze waits for an instant or a wake, and then takes a turn.
func (a *App) doze(until sim.Time) {
	if a.commitWanted && !a.batch.open {
		until = a.process.Now()
	}
	a.afterSleep, a.light = a.loop, true
	a.alarm.Set(until)
}

// hang serves the stall that was asked for.
func (a *App) hang(then func()) {
	d := a.stall
	stalled := a.emit(trace.Event{Kind: trace.Stalled, Cause: a.stallCause, Text: trace.Say("%s's application thread hangs for %v, while its heartbeats go on", a.name, sim.Span(d))})
	a.stall, a.activity = 0, view.Stalled
	a.heldUp(stalled)
	a.watchdog.Stop()
	if a.sequential != nil {
		a.account.SetLoad(ledger.Idle)
	}
	a.sleep(d, func() {
		a.emit(trace.Event{Kind: trace.Resumed, Cause: stalled, Text: trace.Say("%s's application thread goes on after %v", a.name, sim.Span(d))})
		a.watchdog.SetAfter(a.patience)
		then()
	})
}

func (a *App) leavePoll() {
	a.awaySince, a.heldUpBy = a.process.Now(), 0
	a.watchdog.SetAfter(a.patience)
}

// heldUp makes an event the one that a timeout on this client cites. A cut
// link silences the client more than a busy thread does, so it keeps the blame.
func (a *App) heldUp(by sim.EventID) {
	a.heldUpBy = by
	if _, cut := a.world.env.Network.Link(a.name); !cut {
		a.world.env.Trace.Silence(a.client, by)
	}
}

// noteAbsence gives a timeout something to cite: a routine batch is no event.
func (a *App) noteAbsence() {
	away := sim.Span(a.process.Now() - a.awaySince)
	e := trace.Event{Kind: trace.NotPolling, Cause: a.heldUpBy}
	switch a.activity {
	case view.Sleeping:
		e.Text = trace.Say("%s has not called poll() for %v: it polls only on a timer", a.name, away)
		e.Setting = setting("poll-every", a.does.PollEvery.String())
		e.Advice = trace.Say("Poll well inside max.poll.interval.ms; each step of a rebalance waits for a poll too")
	case view.Draining:
		e.Text = trace.Say("%s has waited %v for its workers to finish, and cannot poll meanwhile", a.name, away)
		e.Setting = setting("on-revoke", a.does.OnRevoke)
		e.Advice = trace.Say("Keep less work in flight, or abandon it and let the next owner repeat it")
	case view.BackingOff:
		e.Text = trace.Say("%s has not called poll() for %v: it is waiting to try again", a.name, away)
		e.Setting, e.Advice = a.backoffSetting(), pauseInstead
	default:
		if a.activity == view.Committing && a.inFlight == 0 {
			e.Text = trace.Say("%s has not called poll() for %v, and is waiting for a commit", a.name, away)
			break
		}
		e.Text = trace.Say("%s has not called poll() for %v, and still has %d of its %v to finish", a.name, away, a.inFlight, wording.Count(max(a.batch.size, a.inFlight), "record"))
		if e.Cause == 0 {
			e.Setting = trace.Setting{Name: "max.poll.records", Value: strconv.Itoa(a.config.MaxPollRecords)}
			e.Advice = trace.Say("Take fewer records in a poll, so that a batch ends well inside max.poll.interval.ms")
		}
	}
	a.heldUp(a.emit(e))
}
