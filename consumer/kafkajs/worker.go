package kafkajs

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/consumer/internal/link"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// batch is all that one fetch returned for one partition. From moves as it is read.
type batch struct {
	protocol.TopicPartition
	protocol.Fetched
	// settled is called when the batch has ended, with err if an error ended it.
	settled func()
	err     *Error
}

func (b *batch) cameEmpty() bool { return b.Records == nil }

// workers is the queue of batches, and those who take from it: as many as partitionsConsumedConcurrently.
type workers struct {
	queue []*batch
	all   []*worker
	// pending holds the batches that are queued or in hand, but for those that came empty.
	pending map[protocol.TopicPartition]*batch
}

func newWorkers(r *runner) *workers {
	ws := &workers{pending: map[protocol.TopicPartition]*batch{}}
	for range r.options.Concurrency {
		w := &worker{runner: r}
		w.loop = sim.NewLoop(w.advance)
		w.resume = w.awaited
		ws.all = append(ws.all, w)
	}
	return ws
}

// push waits for every batch, even after one has failed, and then gives the error of the first in order.
func (ws *workers) push(batches []*batch, done callback) {
	// After a leader has moved, another fetcher may still be at work on the partition.
	batches = slices.DeleteFunc(batches, func(b *batch) bool { return !b.cameEmpty() && ws.pending[b.TopicPartition] != nil })
	left := len(batches) + 1
	settled := func() {
		left--
		if left > 0 {
			return
		}
		var first *Error
		for _, b := range batches {
			first = cmp.Or(first, b.err)
		}
		done(first)
	}
	for _, b := range batches {
		b.settled = settled
		if !b.cameEmpty() {
			ws.pending[b.TopicPartition] = b
		}
	}
	ws.queue = append(ws.queue, batches...)
	for _, w := range ws.all {
		if w.step == idle {
			w.goTo(takeBatch)
		}
	}
	settled()
}

// inHandler returns the worker that awaits the handler for a message of this partition.
func (ws *workers) inHandler(tp protocol.TopicPartition) *worker {
	return ws.all[slices.IndexFunc(ws.all, func(w *worker) bool { return w.step == resolveMessage && w.batch.TopicPartition == tp })]
}

// worker takes one batch at a time through the steps below.
type worker struct {
	*runner
	// step is what it does next, once what it awaits has come.
	step   step
	loop   *sim.Loop
	resume callback

	batch   *batch
	message [1]client.Record
}

type step uint8

const (
	idle step = iota
	takeBatch
	handleMessage
	resolveMessage
	commitIfDue
	breakIfPaused
	commitBatch
	beatAfterBatch
	endBatch
)

func (w *worker) goTo(next step) {
	w.step = next
	w.loop.Run()
}

// awaited goes on to the step that was set. An error ends the batch.
func (w *worker) awaited(err *Error) {
	if err != nil {
		w.batch.err = err
		w.step = endBatch
	}
	w.loop.Run()
}

func (w *worker) advance() {
	offsets := w.group.offsets
	switch w.step {
	case idle:
	case takeBatch:
		w.takeBatch()
	case handleMessage:
		w.handleMessage()
	case resolveMessage:
		offsets.resolve(w.batch.TopicPartition, w.message[0].Offset+1)
		w.step = commitIfDue
		w.heartbeat(w.resume)
	case commitIfDue:
		w.commitIfDue(breakIfPaused)
	case breakIfPaused:
		if w.isPaused(w.batch.TopicPartition) {
			w.goTo(commitBatch)
		} else {
			w.goTo(handleMessage)
		}
	case commitBatch:
		w.step = beatAfterBatch
		offsets.autoCommit(w.resume)
	case beatAfterBatch:
		w.step = endBatch
		w.heartbeat(w.resume)
	case endBatch:
		ended := w.batch
		w.batch = nil
		if !ended.cameEmpty() {
			delete(w.workers.pending, ended.TopicPartition)
		}
		w.goTo(takeBatch)
		ended.settled()
	}
}

func (w *worker) commitIfDue(next step) {
	w.step = next
	if offsets := w.group.offsets; offsets.commitIsDue() {
		offsets.autoCommit(w.resume)
	} else {
		w.loop.Run()
	}
}

// takeBatch does not look at how other batches ended. So after news of a
// rebalance, each of them still gets as far as its first heartbeat.
func (w *worker) takeBatch() {
	ws := w.workers
	if len(ws.queue) == 0 {
		w.step = idle
		return
	}
	b := ws.queue[0]
	ws.queue = ws.queue[1:]
	w.batch = b
	w.skipHidden()
	switch {
	case w.state == stopping:
		w.goTo(endBatch)
	case b.cameEmpty():
		w.goTo(beatAfterBatch)
	case b.From == b.To:
		w.group.offsets.resolve(b.TopicPartition, b.To)
		w.commitIfDue(beatAfterBatch)
	default:
		w.goTo(handleMessage)
	}
}

func (w *worker) skipHidden() {
	b := w.batch
	for b.From < b.To && link.Hidden(b.Records.Record(b.From), w.cfg.ReadCommitted) {
		b.From++
	}
}

func (w *worker) handleMessage() {
	b := w.batch
	w.skipHidden()
	// Simplified: KafkaJS would finish a batch whose partition went while another fetcher rejoined.
	gone := w.group.offsets.byName[b.TopicPartition] == nil
	if b.From == b.To || w.state == stopping || w.isSought(b.TopicPartition) || gone {
		w.goTo(commitBatch)
		return
	}
	r := b.Records.Record(b.From)
	w.message[0] = client.Record{RecordID: protocol.RecordID{TopicPartition: b.TopicPartition, Offset: b.From}, Key: r.Key, Timestamp: r.Timestamp}
	b.From++
	w.step = resolveMessage
	w.eachMessage(w.message[:], nil)
}

// returned commits the messages before one that threw.
func (w *worker) returned(thrown *Error) {
	if thrown == nil {
		w.loop.Run()
		return
	}
	w.step = endBatch
	w.commitAndThrow(thrown, w.resume)
}
