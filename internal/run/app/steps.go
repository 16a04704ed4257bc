package app

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Stop makes the application finish the batch in hand, and then close.
func (a *App) Stop(cause sim.EventID) {
	if a.life == view.Running {
		a.life, a.stopCause = view.Closing, cause
		a.wake()
	}
}

// Crash ends all threads at once.
func (a *App) Crash(cause sim.EventID) {
	if !a.process.Dead() {
		a.world.env.Trace.Silence(a.client, cause)
		a.end(view.Crashed, cause)
	}
}

// Freeze pauses all threads.
func (a *App) Freeze(d time.Duration, cause sim.EventID) {
	if a.cpu != nil {
		a.cpu.advance()
	}
	a.world.env.Trace.Silence(a.client, cause)
	a.frozenBy = cause
	a.process.Freeze(d)
}

func (a *App) thawed(since sim.Time) {
	a.emit(trace.Event{Kind: trace.Resumed, Cause: a.frozenBy, Text: trace.Say("%s runs again after a freeze of %v", a.name, sim.Span(a.process.Now()-since))})
	if a.watchdog.Due() != sim.Never {
		a.watchdog.SetAfter(a.patience)
	}
}

// Stall hangs the application thread before its next record or poll.
func (a *App) Stall(d time.Duration, cause sim.EventID) {
	a.stall, a.stallCause = sim.Add(a.stall, d), cause
	a.wake()
}

// Pause calls pause() on the current assignment, before the next poll.
func (a *App) Pause(cause sim.EventID) { a.request(func() { a.pauseAll(true, "pause", cause) }) }

// Resume calls resume() on the current assignment, before the next poll.
func (a *App) Resume(cause sim.EventID) { a.request(func() { a.pauseAll(false, "resume", cause) }) }

func (a *App) pauseAll(paused bool, verb string, cause sim.EventID) {
	if len(a.held) == 0 {
		a.ignore(cause, trace.Say("%s has no partitions to %s", a.name, verb))
	}
	for _, p := range a.held {
		a.pause(p, byStep, paused)
	}
}

// Subscribe changes the subscription before the next poll.
func (a *App) Subscribe(s spec.Subscription, cause sim.EventID) {
	a.request(func() {
		if failure := a.subscribe(s, cause); failure != nil {
			a.fail(failure)
		}
	})
}

func (a *App) subscribe(s spec.Subscription, cause sim.EventID) *client.Failure {
	if failure := a.consumer.Subscribe(client.Subscription(s), (*listener)(a), cause); failure != nil {
		return failure
	}
	a.world.env.Ledger.Follow(a.group, s.Topics...)
	if a.manual || len(s.Assign) > 0 {
		a.assignManually(s.Assign, cause)
	}
	return nil
}

// Seek moves positions before the next poll. Work in flight on them is dropped.
func (a *App) Seek(s spec.Seek, cause sim.EventID) {
	a.request(func() {
		partitions := s.Partitions
		if len(partitions) == 0 {
			if partitions = names(a.held); len(partitions) == 0 {
				a.ignore(cause, trace.Say("%s has no partitions to seek in", a.name))
			}
		}
		for _, tp := range partitions {
			a.seek(tp, s.To, cause)
		}
	})
}

func (a *App) seek(tp protocol.TopicPartition, to spec.Target, cause sim.EventID) {
	p := a.find(tp)
	if p == nil {
		a.ignore(cause, trace.Say("%s cannot seek in %v, which is not assigned to it", a.name, tp))
		return
	}
	if p.inFlight > 0 {
		a.abandoned([]*partition{p}, p.inFlight, cause, trace.Setting{})
		a.putBack(p, p.first.record.Offset)
		a.pool.dispatch()
	}
	p.forgetMetadata()
	switch to.Kind {
	case spec.Earliest:
		a.consumer.Seek(tp, client.Beginning, cause)
	case spec.Latest:
		a.consumer.Seek(tp, client.End, cause)
	default:
		a.consumer.Seek(tp, to.Offset, cause)
	}
}

func (a *App) ignore(cause sim.EventID, why trace.Text) {
	a.emit(trace.Event{Kind: trace.Ignored, Cause: cause, Text: why})
}
