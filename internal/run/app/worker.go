package app

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// A worker is a thread that takes one record at a time, through as many
// attempts as the error policy gives it.
type worker struct {
	app    *App
	timer  *sim.Timer
	onDone func(*worker, outcome)
	state  workerState

	partition *partition
	record    *client.Record
	task      *task // nil on the application thread
	failures  int
	// job changes with each record, so that a late reply can be told from a current one.
	job int64

	// This attempt began at since and needs work; it ends at until, if that is known.
	since, until sim.Time
	work         time.Duration
	// call ends a call to a service, whatever has become of the caller.
	call *sim.Timer
	// cpuDone is the reading of the cpu's clock at which the work ends.
	cpuDone time.Duration
}

type workerState uint8

const (
	free workerState = iota
	working
	computing
	queued
	calling
	backingOff
	deadLettering
)

// outcome is how a worker's job ends.
type outcome uint8

const (
	// finished: processed, or given up for good.
	finished outcome = iota
	// postponed: it failed, and is to be tried again later.
	postponed
)

func newWorker(a *App, onDone func(*worker, outcome)) *worker {
	w := &worker{app: a, onDone: onDone}
	w.timer = a.process.NewTimer(w.timeIsUp)
	return w
}

// timeIsUp ends a back-off or an attempt.
func (w *worker) timeIsUp() {
	if w.state == backingOff {
		w.attempt()
	} else {
		w.attempted()
	}
}

// begin starts on a record that has already failed so many times.
func (w *worker) begin(p *partition, r *client.Record, failures int) {
	w.partition, w.record, w.failures = p, r, failures
	w.job++
	w.attempt()
}

func (w *worker) attempt() {
	a := w.app
	w.state, w.since, w.work = working, a.process.Now(), w.timeNeeded()
	w.until = sim.Add(w.since, w.work)
	switch {
	case a.service != nil:
		a.service.enter(w)
	case w.work == 0:
		w.attempted()
	case a.cpu != nil:
		a.cpu.add(w)
	default:
		w.timer.Set(w.until)
	}
}

func (w *worker) timeNeeded() time.Duration {
	a := w.app
	if a.rules != nil {
		if d := a.rules.time(w.record); d > 0 {
			w.noteSlow(d)
			return d
		}
	}
	does := &a.does
	if does.Outliers > 0 && a.rand.Float64() < does.Outliers {
		return does.OutlierTime
	}
	if does.Jitter > 0 {
		return max(does.Time-does.Jitter+time.Duration(a.rand.Int64N(2*int64(does.Jitter)+1)), 0)
	}
	return does.Time
}

func (w *worker) noteSlow(d time.Duration) {
	a, id := w.app, w.record.RecordID
	e := trace.Event{
		Kind: trace.SlowRecord, Cause: w.partition.cause, Record: &id, Key: w.record.Key,
		Text: trace.Say("%s starts on %v, which takes %v", a.name, id, sim.Span(d)),
	}
	if !a.does.Model.KeepsPolling() && d >= a.config.MaxPollInterval {
		e.Setting = trace.Millis("max.poll.interval.ms", a.config.MaxPollInterval)
		e.Advice = trace.Say("Raise max.poll.interval.ms above %v, or work on another thread and keep polling; no batch size can help", sim.Span(d))
	}
	if slow := a.emit(e); d >= a.patience {
		w.holdsUp(slow)
	}
}

// holdsUp blames an event for the wait, if the application thread is waiting for this worker.
func (w *worker) holdsUp(by sim.EventID) {
	if !w.app.does.Model.KeepsPolling() {
		w.app.heldUp(by)
	}
}

func (w *worker) attempted() {
	a := w.app
	var delay time.Duration
	if a.service != nil || a.cpu != nil {
		delay = max(w.until-w.since-w.work, 0)
	}
	a.account.Worked(w.work, delay, a.does.Service)
	if a.rules != nil && a.fails(w.record) {
		w.failed()
		return
	}
	a.processed(w.partition, w.record)
	w.done(finished)
}

func (w *worker) done(result outcome) {
	w.state = free
	w.onDone(w, result)
}

// cancel drops the record without a word to anyone.
func (w *worker) cancel() {
	switch w.state {
	case computing:
		w.app.cpu.remove(w)
	case queued, calling:
		w.app.service.leave(w)
	}
	w.timer.Stop()
	w.state = free
	w.job++
}

func (w *worker) lane(number int) view.Lane {
	lane := view.Lane{
		Worker: number, Record: w.record.RecordID, Key: w.app.world.env.Keys.Name(w.record.Key),
		Since: w.since, Until: w.until, Waiting: w.state == queued || w.state == backingOff || w.state == deadLettering,
	}
	if w.state == computing {
		lane.Until = w.app.cpu.estimate(w)
	}
	return lane
}
