package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// listener is the application as a ConsumerRebalanceListener.
type listener App

func (l *listener) Assigned(tps []protocol.TopicPartition, _ sim.EventID, done func()) {
	a := (*App)(l)
	for i, tp := range tps {
		if i == 0 || tp.Topic != tps[i-1].Topic {
			a.world.env.Ledger.Follow(a.group, tp.Topic)
		}
		a.hold(tp)
	}
	a.throttle()
	done()
}

func (l *listener) Revoked(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	a := (*App)(l)
	partitions, was := a.heldAmong(tps), a.activity
	finish := func() {
		a.watchdog.Stop()
		a.activity = was
		a.release(partitions)
		a.throttle()
		done()
	}
	if a.does.OnRevoke == spec.Ignore && !a.does.CommitOnRevoke {
		finish()
		return
	}
	a.settle(partitions, cause, func() {
		// After a failed transaction the positions are ahead of what took effect.
		if a.does.CommitOnRevoke && (!a.failed || !a.transactional()) {
			a.commitFinished(partitions, finish)
		} else if a.does.OnRevoke == spec.Drain && !a.inClose {
			a.commitPending(partitions, finish)
		} else {
			finish()
		}
	})
}

// Lost cannot drain or commit: the partitions may have a new owner already.
func (l *listener) Lost(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	a := (*App)(l)
	partitions := a.heldAmong(tps)
	if a.does.OnRevoke != spec.Ignore {
		a.abandon(partitions, cause)
	}
	a.release(partitions)
	a.throttle()
	done()
}

// settle applies on-revoke to the work in flight on some partitions.
func (a *App) settle(partitions []*partition, cause sim.EventID, then func()) {
	switch {
	case a.pool == nil || !slices.ContainsFunc(partitions, busy):
		then()
	case a.does.OnRevoke == spec.Drain:
		a.drain(partitions, cause, then)
	case a.does.OnRevoke == spec.Abandon:
		a.abandon(partitions, cause)
		then()
	default:
		then()
	}
}

func busy(p *partition) bool { return p.inFlight > 0 }

// drain waits for the records in progress. Those that have not begun are left
// to the next owner, unless a commit may have passed them already.
func (a *App) drain(partitions []*partition, cause sim.EventID, then func()) {
	safe := a.does.Commit == spec.CommitCompleted || a.does.Commit == spec.CommitNever
	a.activity = view.Draining
	a.leavePoll()
	a.heldUpBy = cause
	a.pool.drain(partitions, !safe, func(left int) {
		if left > 0 && !safe {
			a.abandoned(partitions, left, cause, setting("on-error", a.does.OnError))
		}
		then()
	})
}

func (a *App) abandon(partitions []*partition, cause sim.EventID) {
	partitions = slices.DeleteFunc(slices.Clone(partitions), func(p *partition) bool { return !busy(p) })
	if len(partitions) == 0 || a.pool == nil {
		return
	}
	n := 0
	for _, p := range partitions {
		n += a.pool.discard(p, true)
	}
	a.abandoned(partitions, n, cause, setting("on-revoke", a.does.OnRevoke))
	a.pool.dispatch()
}

func (a *App) abandoned(partitions []*partition, n int, cause sim.EventID, by trace.Setting) {
	tps := names(partitions)
	slices.SortFunc(tps, protocol.TopicPartition.Compare)
	tps = slices.Compact(tps)
	a.emit(trace.Event{
		Kind: trace.WorkAbandoned, Cause: cause, Partitions: tps, Setting: by,
		Text: trace.Say("%s drops %v of %v", a.name, wording.Count(n, "unfinished record"), trace.Partitions(tps)),
	})
}
