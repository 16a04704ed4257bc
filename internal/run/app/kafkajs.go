package app

import (
	"github.com/kafkasim/kafkasim/consumer/kafkajs"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// nodeProgram is an application that gives KafkaJS a handler. It takes the
// place of an App's pollLoop: its main only waits for steps.
type nodeProgram struct {
	*App
	js *kafkajs.Consumer
	// free holds the handlers that have no message.
	free     []*handler
	isPoison func(protocol.RecordID, protocol.Key) bool
}

func fitKafkaJS(a *App) {
	n := &nodeProgram{App: a, isPoison: a.processor.rules.poison()}
	// A message stays in its handler, whatever becomes of its partition.
	a.does.OnRevoke = spec.Ignore
	a.lanes = config.KafkaJSOptionsOf(a.config).Concurrency
	a.processor.workers = nil
	a.construct = n.construct
	a.rebalances = n
	a.loop.next = n.main
	a.setPaused = func(paused bool, _ sim.EventID) {
		a.thread.request(func() { n.js.SetAllPaused(paused) })
	}
}

func (n *nodeProgram) construct(env client.Env, cfg config.Consumer) (client.Consumer, *client.Failure) {
	js, failure := kafkajs.New(env, cfg)
	if failure != nil {
		return nil, failure
	}
	n.js = js
	return js, nil
}

func (n *nodeProgram) main() {
	if n.js == nil {
		n.loop.exit()
		return
	}
	n.js.Poll(0, n.delivered)
	n.serveSteps()
}

func (n *nodeProgram) serveSteps() {
	n.thread.serveRequests()
	if n.life.state == running {
		n.thread.doze(sim.Never, n.serveSteps)
		return
	}
	n.js.Close(n.life.cause, func() { n.loop.commits.producer.flush(n.loop.exit) })
}

func (n *nodeProgram) delivered(records []client.Record, failure *client.Failure) {
	switch {
	case n.halted():
	case failure != nil:
		n.life.fail(failure)
		n.thread.wake()
	default:
		n.loop.batch.fill(records, n.assignment)
		h := n.freeHandler()
		n.noteLoad()
		h.call(n.loop.batch.runs[0].partition, records[0])
	}
}

func (n *nodeProgram) freeHandler() *handler {
	if len(n.free) == 0 {
		return newHandler(n)
	}
	h := n.free[len(n.free)-1]
	n.free = n.free[:len(n.free)-1]
	return h
}

// returned gives a handler's outcome to KafkaJS.
func (n *nodeProgram) returned(h *handler, thrown *kafkajs.Error) {
	n.free = append(n.free, h)
	n.assignment.forgetFinished()
	n.noteLoad()
	n.js.Returned(h.record.TopicPartition, thrown)
}

func (n *nodeProgram) noteLoad() {
	n.monitor.activity = view.Processing
	switch busy := len(n.processor.workers) - len(n.free); {
	case busy == 0:
		n.monitor.activity = view.Polling
		n.monitor.stopWatch()
		n.account.SetLoad(ledger.Idle)
	case n.lanes == 1:
		n.account.SetLoad(ledger.OneAtATime)
	case busy == n.lanes:
		n.account.SetLoad(ledger.WorkersFull)
	default:
		n.account.SetLoad(ledger.Working)
	}
}

// Assigned replaces all that was held, since KafkaJS can rejoin without a word.
func (n *nodeProgram) Assigned(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	n.assignment.release(n.assignment.heldAmong(protocol.Without(names(n.assignment.held), tps)))
	n.listener.Assigned(tps, cause, done)
}

func (n *nodeProgram) Revoked(tps []protocol.TopicPartition, _ sim.EventID, done func()) {
	n.assignment.release(n.assignment.heldAmong(tps))
	n.assignment.forgetFinished()
	done()
}

func (n *nodeProgram) Lost(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	n.Revoked(tps, cause, done)
}
