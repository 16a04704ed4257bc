package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// springListener is a @KafkaListener method at work on what one poll returned.
// A record listener is called for each record, and a batch listener once for all.
type springListener struct {
	*container
	worker *worker
	poison func(protocol.RecordID, protocol.Key) bool
	step   func()

	// items is the poll's records. The listener has finished the first done of them.
	items []item
	done  int
	// tracked is FailedRecordTracker: each partition's failing record. It outlasts rebalances.
	tracked map[protocol.TopicPartition]retry
	// attempts counts the failed calls of a batch listener with this batch.
	attempts int
}

type item struct {
	partition *partition
	record    client.Record
}

// thrown is an exception on its way to the error handler.
type thrown struct {
	// commit is set if the work was done, and it was the commit that failed.
	commit *client.Failure
	// hopeless marks a DeserializationException, which is not tried again.
	hopeless bool
}

func newSpringListener(c *container) *springListener {
	l := &springListener{container: c, tracked: map[protocol.TopicPartition]retry{}}
	l.worker = c.executor.(*sequential).worker
	l.worker.onDone = l.worked
	l.worker.rethrows = true
	l.step = sim.NewLoop(l.advance).Run
	if c.settings.CatchesPoison {
		l.poison = c.processor.rules.poison()
	}
	return l
}

// invoke starts on the batch. It copies the records, since a retry polls while it has them.
func (l *springListener) invoke() {
	l.items = l.items[:0]
	for _, r := range l.loop.batch.runs {
		for _, record := range r.records {
			l.items = append(l.items, item{r.partition, record})
		}
	}
	l.done = 0
	l.attempts = 0
	l.step()
}

// drop forgets a poll's records, as an exception between the poll and the listener does.
func (l *springListener) drop(records int) {
	if records == 0 {
		return
	}
	for _, r := range l.loop.batch.runs {
		for _, record := range r.records {
			l.settle(item{r.partition, record}, view.FateWaiting)
		}
	}
}

func (l *springListener) settle(it item, fate view.Fate) {
	it.partition.claim.Settle(it.record.Offset, fate)
	l.assignment.finish(it.partition)
}

func (l *springListener) advance() {
	switch {
	case l.halted():
	case l.done == len(l.items) && l.settings.Batch:
		l.account.SetLoad(ledger.Idle)
		l.batchReturned()
	case l.done == len(l.items), l.settings.StopImmediate && !l.settings.Batch && !l.running():
		l.account.SetLoad(ledger.Idle)
		l.next()
	case l.thread.stall > 0:
		l.thread.hang(l.step)
	default:
		l.monitor.activity = view.Processing
		l.account.SetLoad(ledger.OneAtATime)
		it := &l.items[l.done]
		if l.poison != nil && l.poison(it.record.RecordID, it.record.Key) {
			l.threw(thrown{hopeless: true})
			return
		}
		l.worker.begin(it.partition, &it.record, 0)
	}
}

func (l *springListener) worked(w *worker, result outcome) {
	if result != finished {
		l.threw(thrown{})
		return
	}
	l.assignment.finish(w.partition)
	l.done++
	if l.settings.Batch {
		l.step()
	} else {
		l.acks.recordDone(w.record.RecordID, l.acknowledged)
	}
}

// acknowledged sends a failed commit to the error handler, as if the record had failed.
func (l *springListener) acknowledged(failure *client.Failure) {
	if failure == nil {
		l.step()
		return
	}
	l.takeAgain(l.done - 1)
	l.threw(thrown{commit: failure})
}

// batchReturned does the same for a whole batch.
func (l *springListener) batchReturned() {
	ends := endsOf(l.items)
	committed := func(failure *client.Failure) {
		if failure != nil {
			l.threw(thrown{commit: failure})
			return
		}
		for _, o := range ends {
			delete(l.tracked, o.TopicPartition)
		}
		l.next()
	}
	l.acks.byListener(ends, func(failure *client.Failure) {
		switch {
		case failure != nil:
			committed(failure)
		case l.attempts > 0:
			l.batchHandled()
		default:
			l.acks.batchDone(ends, committed)
		}
	})
}

// takeAgain counts finished records as in flight once more, from an index on.
func (l *springListener) takeAgain(from int) {
	eachRun(l.items[from:l.done], func(p *partition, run []item) {
		p.claim.Polled(run[0].record.Offset, p.next, len(run), p.cause)
		l.assignment.count(p, len(run))
	})
	l.done = from
}

// seekToUnfinished has the next poll return what the listener has not finished.
func (l *springListener) seekToUnfinished() {
	eachRun(l.items[l.done:], func(p *partition, run []item) {
		l.assignment.count(p, -len(run))
		l.assignment.seekBack(p, run[0].record.Offset, len(run))
	})
	l.done = len(l.items)
}

// abandon leaves what is unfinished without a seek, as an exception out of the error handler does.
func (l *springListener) abandon() {
	for _, it := range l.items[l.done:] {
		l.settle(it, view.FateWaiting)
	}
	l.done = len(l.items)
	l.retrying = false
}

// eachRun visits each partition's share of some items.
func eachRun(items []item, visit func(*partition, []item)) {
	for len(items) > 0 {
		p := items[0].partition
		n := slices.IndexFunc(items, func(it item) bool { return it.partition != p })
		if n < 0 {
			n = len(items)
		}
		visit(p, items[:n])
		items = items[n:]
	}
}

// endsOf gives the offset after each partition's last record.
func endsOf(items []item) (ends []protocol.Offset) {
	eachRun(items, func(_ *partition, run []item) { ends = append(ends, after(run[len(run)-1].record.RecordID)) })
	return ends
}

// announce tells of an exception, and of what the error handler will do about it.
func (l *springListener) announce(t thrown, attempt int, outlook, advice trace.Text) sim.EventID {
	if t.commit != nil {
		t.commit.Reason = trace.Say("%v. Spring's error handler takes that for a failure of the listener%v", t.commit.Reason, outlook)
		return l.report(t.commit)
	}
	it := l.items[l.done]
	id := it.record.RecordID
	text := trace.Say("%s's listener throws on %v, on attempt %d%v", l.name, id, attempt, outlook)
	if t.hopeless {
		text = trace.Say("%s cannot deserialize %v, which Spring does not try again", l.name, id)
	}
	return l.emit(trace.Event{
		Kind: trace.RecordFailed, Cause: it.partition.cause, Record: &id, Key: it.record.Key,
		Text: text, Setting: setting("on-error", l.does.OnError), Advice: advice,
	})
}
