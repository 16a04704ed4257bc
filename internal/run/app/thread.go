package app

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// thread is the application thread: how it waits, and what others have asked of it.
type thread struct {
	*instance
	monitor *monitor
	state   threadState
	// alarm ends a sleep or a doze by calling afterAlarm.
	alarm      *sim.Timer
	afterAlarm func()

	// requests are run before the next poll.
	requests []func()
	// stall is how long it is to hang, before its next record or poll.
	stall      time.Duration
	stallCause sim.EventID
	// stalledUntil is the end of the last stall that began.
	stalledUntil sim.Time
}

// threadState says what wake can do.
type threadState uint8

const (
	// occupied: it will come to another turn by itself.
	occupied threadState = iota
	polling
	dozing
)

func newThread(in *instance, m *monitor) *thread {
	t := &thread{instance: in, monitor: m}
	t.alarm = in.process.NewTimer(func() {
		t.state = occupied
		t.afterAlarm()
	})
	return t
}

// wake gets the thread to take another turn soon. It does not cut a poll() short.
func (t *thread) wake() {
	switch t.state {
	case polling:
		t.consumer.StopPolling()
	case dozing:
		t.alarm.SetAfter(0)
	case occupied:
	}
}

func (t *thread) sleep(d time.Duration, then func()) {
	t.afterAlarm = then
	t.alarm.SetAfter(d)
}

// doze is a sleep that wake ends early.
func (t *thread) doze(until sim.Time, then func()) {
	t.state = dozing
	t.afterAlarm = then
	t.alarm.Set(until)
}

// request has the thread do something before its next poll.
func (t *thread) request(f func()) {
	t.requests = append(t.requests, f)
	t.wake()
}

func (t *thread) serveRequests() {
	for _, request := range t.requests {
		request()
	}
	t.requests = nil
}

// hang serves the stall that was asked for.
func (t *thread) hang(then func()) {
	d := t.stall
	t.stall = 0
	text := trace.Say("%s's application thread hangs for %v, while its heartbeats go on", t.name, sim.Span(d))
	what := "application thread"
	if !t.config.Client.Polls() {
		what = "handler"
		text = trace.Say("%s's handler hangs for %v, and no heartbeat goes out meanwhile", t.name, sim.Span(d))
	}
	stalled := t.emit(trace.Event{Kind: trace.Stalled, Cause: t.stallCause, Text: text})
	t.monitor.activity = view.Stalled
	t.monitor.heldUp(stalled)
	t.monitor.stopWatch()
	if t.does.Model == spec.Sequential {
		t.account.SetLoad(ledger.Idle)
	}
	t.stalledUntil = sim.Add(t.process.Now(), d)
	t.process.After(d, func() {
		t.emit(trace.Event{Kind: trace.Resumed, Cause: stalled, Text: trace.Say("%s's %s goes on after %v", t.name, what, sim.Span(d))})
		t.monitor.startWatch()
		then()
	})
}
