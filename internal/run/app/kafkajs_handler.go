package app

import (
	"github.com/kafkasim/kafkasim/consumer/kafkajs"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

var catchIt = trace.Say("Catch the error in the handler, and send a message that cannot succeed to a dead-letter topic")

// handler is one call of eachMessage at a time.
type handler struct {
	*nodeProgram
	worker    *worker
	partition *partition
	record    client.Record
	// beat calls heartbeat() during the work, and retry ends a back-off inside the handler.
	beat, retry *sim.Timer
	// calls changes when the work ends, so that a late reply can be told from a current one.
	calls int64
}

func newHandler(n *nodeProgram) *handler {
	h := &handler{nodeProgram: n}
	h.worker = n.processor.newWorker(h.attempted)
	h.worker.rethrows = true
	h.beat = n.process.NewTimer(h.heartbeat)
	h.retry = n.process.NewTimer(h.attempt)
	return h
}

func (h *handler) call(p *partition, record client.Record) {
	h.partition = p
	h.record = record
	if h.thread.stall > 0 {
		h.thread.hang(h.begin)
	} else {
		h.begin()
	}
}

func (h *handler) begin() {
	h.noteLoad()
	if h.does.Commit == spec.CommitBeforeBatch {
		h.loop.commits.commit(h.offset(h.record.Offset+1), h.work)
	} else {
		h.work()
	}
}

func (h *handler) offset(offset int64) []protocol.Offset {
	return []protocol.Offset{h.partition.at(offset)}
}

func (h *handler) work() {
	h.noteLoad()
	h.monitor.leftPoll(0)
	if h.does.HeartbeatEvery > 0 {
		h.beat.SetAfter(h.does.HeartbeatEvery)
	}
	h.attempt()
}

// heartbeat gives up the message if heartbeat() throws, as it does on news of a rebalance.
func (h *handler) heartbeat() {
	call := h.calls
	h.js.Heartbeat(func(thrown *kafkajs.Error) {
		switch {
		case call != h.calls:
		case thrown == nil:
			h.monitor.leftPoll(0)
			h.beat.SetAfter(h.does.HeartbeatEvery)
		default:
			id := h.record.RecordID
			h.emit(trace.Event{
				Kind: trace.WorkAbandoned, Cause: thrown.Cause, Record: &id, Key: h.record.Key, Partitions: []protocol.TopicPartition{id.TopicPartition},
				Text: trace.Say("%s's heartbeat() throws, which ends the handler and leaves %v unfinished", h.name, id),
			})
			h.worker.cancel()
			h.throw(thrown)
		}
	})
}

// attempt parses the message first: KafkaJS hands over bytes, so it is the handler that meets a poison record.
func (h *handler) attempt() {
	if h.isPoison != nil && h.isPoison(h.record.RecordID, h.record.Key) {
		h.worker.partition = h.partition
		h.worker.record = &h.record
		h.failed(protocol.SyntaxError, "cannot parse")
		return
	}
	h.worker.begin(h.partition, &h.record, 0)
}

func (h *handler) attempted(_ *worker, result outcome) {
	if result == postponed {
		h.failed(protocol.JavaScriptError, "fails to process")
		return
	}
	h.endWork()
	h.assignment.finish(h.partition)
	h.loop.commits.producer.flush(h.commit)
}

func (h *handler) endWork() {
	h.calls++
	h.beat.Stop()
	h.retry.Stop()
}

// commit calls commitOffsets() if the application commits by itself. A handler sees no batch but its one message.
func (h *handler) commit() {
	commits := h.loop.commits
	switch h.does.Commit {
	case spec.CommitAfterRecord, spec.CommitAfterBatch:
		commits.commit(h.offset(h.record.Offset+1), h.finish)
	case spec.CommitOffByOne:
		commits.commit(h.offset(h.record.Offset), h.finish)
	case spec.CommitAsync:
		h.js.CommitAsync(h.offset(h.record.Offset+1), commits.ended)
		h.finish()
	default:
		h.finish()
	}
}

func (h *handler) finish() { h.returned(h, nil) }

func (h *handler) throw(thrown *kafkajs.Error) {
	h.endWork()
	h.assignment.count(h.partition, -1)
	h.partition.claim.PutBack(h.record.Offset, 1)
	h.returned(h, thrown)
}

// failed applies on-error. Under crash the handler catches nothing, and it is KafkaJS that decides.
func (h *handler) failed(name protocol.Exception, words string) {
	id, p := h.record.RecordID, h.partition
	p.retry = retry{id.Offset, p.failuresOf(id.Offset) + 1}
	policy := h.loop.errors.policy(p.retry.failures)
	if policy == spec.OnErrorRetry && h.life.state != running && h.does.Retries < 0 {
		// A retry loop looks up when it has been told to stop, or it might never end.
		policy = spec.OnErrorCrash
	}
	e := trace.Event{
		Kind: trace.RecordFailed, Cause: p.cause, Record: &id, Key: h.record.Key, Setting: setting("on-error", h.does.OnError),
		Text: trace.Say("%s %s %v, on attempt %d", h.name, words, id, p.retry.failures),
	}
	switch policy {
	case spec.OnErrorSkip, spec.OnErrorDeadLetter:
		h.worker.giveUp(policy, h.emit(e))
	case spec.OnErrorRetry:
		e.Text = trace.Say("%v, and waits %v in the handler to try again", e.Text, sim.Span(h.does.Backoff))
		h.monitor.heldUp(h.emit(e))
		h.worker.enter(backingOff, h.does.Backoff)
		h.retry.SetAfter(h.does.Backoff)
	case spec.OnErrorPauseRetry:
		e.Text = trace.Say("%v. It pauses the partition for %v, and throws", e.Text, sim.Span(h.does.Backoff))
		h.js.SetPaused(p.tp, true)
		h.process.After(h.does.Backoff, func() { h.js.SetPaused(p.tp, false) })
		h.throwOwn(protocol.JavaScriptError, h.emit(e))
	case spec.OnErrorCrash:
		e.Text = trace.Say("%v, and the handler throws", e.Text)
		h.throwOwn(name, h.emit(e))
	}
}

func (h *handler) throwOwn(name protocol.Exception, cause sim.EventID) {
	id := h.record.RecordID
	reason := trace.Say("its handler threw on %v", id)
	if name == protocol.SyntaxError {
		reason = trace.Say("its handler threw a SyntaxError on %v, and KafkaJS never retries those", id)
	}
	h.throw(kafkajs.Thrown(client.Failure{Exception: name, Reason: reason, Cause: cause, Record: &id, Key: h.record.Key, Advice: catchIt}))
}
