package app

import (
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

var lives = [...]view.Life{
	running: view.Running, stopping: view.Closing, failing: view.Closing,
	stopped: view.Stopped, failed: view.Failed, died: view.Failed, crashed: view.Crashed,
}

// View returns the process's state, and its consumer's and its own view of things.
func (a *App) View() (view.Life, view.Client, view.App) {
	life := lives[a.life.state]
	if a.process.Dead() {
		return life, view.Client{}, view.App{StalledUntil: sim.Never, LastPollAt: sim.Never}
	}
	if _, _, frozen := a.process.Frozen(); frozen {
		life = view.Frozen
	}
	if a.consumer == nil {
		return life, view.Client{}, a.viewWork()
	}
	return life, a.consumer.View(), a.viewWork()
}

func (a *App) viewWork() view.App {
	v := view.App{
		Activity: a.monitor.activity, StalledUntil: sim.Never, Workers: a.does.Workers,
		InFlight: a.assignment.inFlight, LastPollAt: a.loop.batch.at,
	}
	if v.Activity == view.Stalled {
		v.StalledUntil = a.thread.stalledUntil
	}
	for _, r := range a.loop.batch.runs {
		v.LastPoll = append(v.LastPoll, view.OffsetRange{TopicPartition: r.partition.tp, From: r.from, To: r.to})
	}
	for i, w := range a.processor.workers {
		if w.state != free {
			v.Lanes = append(v.Lanes, w.lane(i))
		}
	}
	if a.does.Model == spec.Sequential {
		v.Workers = a.lanes
		if workers := a.processor.workers; len(workers) > 0 && workers[0].state == backingOff {
			v.Activity = view.BackingOff
		}
	}
	return v
}

func (w *worker) lane(number int) view.Lane {
	lane := view.Lane{
		Worker: number, Record: w.record.RecordID, Key: w.world.env.Keys.Name(w.record.Key),
		Since: w.since, Until: w.until, Waiting: w.state == queued || w.state == backingOff || w.state == deadLettering,
	}
	if w.state == computing {
		lane.Until = w.cpu.estimate(w)
	}
	return lane
}
