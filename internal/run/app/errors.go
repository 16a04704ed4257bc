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

var (
	pauseInstead = trace.Say("Pause the partition and keep polling (on-error: pause-retry), since back-offs and attempts add up with no poll() between them")
	setItAside   = trace.Say("Send a record that cannot succeed to a dead-letter topic, so that the rest can go on and nothing is lost")
)

// policy returns what to do about a record that has failed so many times.
func (a *App) policy(failures int) spec.ErrorPolicy {
	policy := a.does.OnError
	retrying := policy == spec.OnErrorRetry || policy == spec.OnErrorPauseRetry
	switch {
	case !retrying || a.does.Retries < 0 || failures <= a.does.Retries:
		return policy
	case a.does.DeadLetter != "":
		return spec.OnErrorDeadLetter
	}
	return spec.OnErrorSkip
}

func (a *App) backoff() time.Duration { return max(a.does.Backoff, tick) }

func (a *App) backoffSetting() trace.Setting { return setting("backoff", a.backoff().String()) }

// failed applies the error policy after an attempt that threw.
func (w *worker) failed() {
	a, id := w.app, w.record.RecordID
	w.failures++
	policy := a.policy(w.failures)
	// A retry loop looks up when it has been told to stop, or it might never end.
	leaving := w.partition.draining || a.life == view.Closing && a.does.Retries < 0
	e := trace.Event{
		Kind: trace.RecordFailed, Cause: w.partition.cause, Record: &id, Key: w.record.Key,
		Text: trace.Say("%s fails to process %v, on attempt %d", a.name, id, w.failures), Setting: setting("on-error", a.does.OnError),
	}
	switch {
	case leaving:
	case policy == spec.OnErrorRetry:
		e.Text = trace.Say("%v, and waits %v to try again", e.Text, sim.Span(a.backoff()))
		if !a.does.Model.KeepsPolling() {
			e.Advice = pauseInstead
		}
	case policy == spec.OnErrorPauseRetry:
		e.Text = trace.Say("%v, and keeps polling for %v before it tries again", e.Text, sim.Span(a.backoff()))
	}
	cause := a.emit(e)

	switch {
	case policy == spec.OnErrorCrash:
		a.die(&client.Failure{
			Exception: protocol.RuntimeException, Cause: cause, Record: &id, Reason: trace.Say("the work on %v threw, and nothing caught it", id),
			Setting: e.Setting, Advice: setItAside,
		})
	case policy == spec.OnErrorSkip || policy == spec.OnErrorDeadLetter:
		job := w.job
		w.state, w.until = deadLettering, sim.Never
		a.giveUp(w.record, policy, cause, func(fate view.Fate) {
			if w.job == job {
				w.partition.claim.Settle(id.Offset, fate)
				w.done(finished)
			}
		})
	case policy == spec.OnErrorPauseRetry || leaving:
		w.done(postponed)
	default:
		w.holdsUp(cause)
		w.state, w.since = backingOff, a.process.Now()
		w.until = sim.Add(w.since, a.backoff())
		w.timer.Set(w.until)
	}
}

// giveUp skips a record, or writes it to the dead-letter topic and waits
// for that. Only a transaction that is bound to abort can refuse the write.
func (a *App) giveUp(r *client.Record, policy spec.ErrorPolicy, cause sim.EventID, then func(view.Fate)) {
	id, key := r.RecordID, r.Key
	e := trace.Event{Cause: cause, Record: &id, Key: key, Setting: setting("on-error", a.does.OnError)}
	if policy == spec.OnErrorSkip {
		e.Kind, e.Text, e.Advice = trace.RecordDropped, trace.Say("%s gives up on %v and skips it", a.name, id), setItAside
		a.emit(e)
		then(view.FateDropped)
		return
	}
	a.producer.produce(a.does.DeadLetter, []protocol.Output{{Key: key, Origin: id}}, cause, func(ok bool) {
		if !ok {
			then(view.FateWaiting)
			return
		}
		e.Kind, e.Text = trace.DeadLettered, trace.Say("%s sends %v to %s and goes on", a.name, id, a.does.DeadLetter)
		a.emit(e)
		then(view.FateDeadLettered)
	})
}

// retryLater seeks back to a failed record, and pauses its partition for the back-off.
func (a *App) retryLater(p *partition, offset int64, failures int) {
	a.putBack(p, offset)
	p.retryOffset, p.retryFailures = offset, failures
	a.pauseForBackoff(p)
}

func (a *App) pauseForBackoff(p *partition) {
	a.pause(p, byRetry, true)
	a.process.After(a.backoff(), func() { a.request(func() { a.pause(p, byRetry, false) }) })
}

// poisoned applies the error policy to a record that poll() could not
// deserialize. The position stays on it until the application seeks past.
func (a *App) poisoned(f *client.Failure) {
	record := client.Record{RecordID: *f.Record, Key: f.Key}
	p := a.hold(record.TopicPartition)
	p.retryOffset, p.retryFailures = record.Offset, p.failuresOf(record.Offset)+1
	policy := a.policy(p.retryFailures)
	f.Setting = setting("on-error", a.does.OnError)
	if policy == spec.OnErrorCrash {
		a.fail(f)
		a.loop()
		return
	}
	cause := a.report(f)
	switch policy {
	case spec.OnErrorRetry:
		a.heldUp(cause)
		a.activity = view.BackingOff
		a.sleep(a.backoff(), a.loop)
	case spec.OnErrorPauseRetry:
		a.pauseForBackoff(p)
		a.loop()
	default:
		a.activity = view.Processing
		a.batch = batch{runs: append(a.batch.runs[:0], run{partition: p, from: record.Offset, to: record.Offset + 1}), size: 1, at: a.process.Now()}
		a.received(p, record.Offset, record.Offset+1, 1)
		a.giveUp(&record, policy, cause, func(fate view.Fate) {
			p.claim.Settle(record.Offset, fate)
			a.finish(p)
			a.consumer.Seek(p.tp, record.Offset+1, 0)
			a.afterSkip(p)
		})
	}
}

// afterSkip commits past a poison record as the commit mode would after a batch of one.
func (a *App) afterSkip(p *partition) {
	switch a.does.Commit {
	case spec.CommitBeforeBatch:
		a.commit(nil, a.loop)
	case spec.CommitAfterRecord:
		a.commit([]protocol.Offset{{TopicPartition: p.tp, Offset: p.next}}, a.loop)
	default:
		a.afterBatch()
	}
}
