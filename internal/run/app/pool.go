package app

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// pool runs records on worker threads.
type pool struct {
	*processor
	thread     *thread
	assignment *assignment
	batch      *batch
	commits    *committer

	lanes    lanes
	debounce *debouncer // nil unless asked for
	idle     []*worker
	// dispatch gives tasks to workers. It follows whatever changes either.
	dispatch func()
	// delayed counts tasks that wait for a timer rather than for their turn.
	delayed int
	// draining is nil unless the thread is waiting for some partitions' work.
	draining *drain
}

func newPool(work *processor, t *thread, a *assignment, b *batch, c *committer) *pool {
	p := &pool{processor: work, thread: t, assignment: a, batch: b, commits: c}
	p.lanes = lanes{model: p.does.Model, last: map[lane]*task{}}
	p.dispatch = sim.NewLoop(p.startWorkers).Run
	if p.does.Debounce > 0 {
		p.debounce = newDebouncer(p)
	}
	return p
}

func (p *pool) begin(then func()) {
	p.account.SetLoad(ledger.Working)
	for _, r := range p.batch.runs {
		for i := 0; i < len(r.records) && !p.halted(); i++ {
			p.submit(r.partition, &r.records[i])
		}
	}
	p.dispatch()
	then()
}

func (p *pool) submit(part *partition, record *client.Record) {
	if part.ahead.Len() > 0 && part.ahead.Has(record.Offset) {
		p.assignment.count(part, -1)
		part.claim.Pass(record.Offset)
		return
	}
	t := &task{record: *record, partition: part, failures: part.failuresOf(record.Offset)}
	part.append(t)
	if p.debounce != nil && record.Key != protocol.NoKey {
		p.debounce.hold(t)
	} else {
		p.lanes.enter(t)
	}
}

func (p *pool) startWorkers() {
	for len(p.lanes.ready) > 0 && !p.halted() {
		t := p.lanes.ready[0]
		if t.state != taskDropped && p.busyWorkers() == p.does.Workers {
			break
		}
		p.lanes.ready = p.lanes.ready[1:]
		if t.state == taskDropped {
			p.lanes.leave(t)
		} else {
			p.start(t)
		}
	}
	if p.halted() {
		return
	}
	p.account.SetLoad(p.load())
	if p.assignment.inFlight == 0 && (p.batch.awaited || p.assignment.reachedLimit()) {
		p.thread.wake()
	}
	if p.draining != nil {
		p.continueDrain()
	}
}

func (p *pool) busyWorkers() int { return len(p.workers) - len(p.idle) }

func (p *pool) start(t *task) {
	if len(p.idle) == 0 {
		p.idle = append(p.idle, p.newWorker(p.ended))
	}
	w := p.idle[len(p.idle)-1]
	p.idle = p.idle[:len(p.idle)-1]
	t.state = taskRunning
	t.worker, w.task = w, t
	w.begin(t.partition, &t.record, t.failures)
}

func (p *pool) releaseWorker(t *task) {
	p.idle = append(p.idle, t.worker)
	t.worker = nil
	t.state = taskWaiting
}

// load tells the ledger what holds records back, if anything.
func (p *pool) load() ledger.Load {
	does, busy := &p.does, p.busyWorkers()
	switch {
	case busy == 0:
		return ledger.Idle
	case does.Model == spec.PollPartitions && busy < min(does.Workers, len(p.assignment.held)) && (does.Cores == 0 || busy < does.Cores):
		return ledger.WholeBatch
	case p.assignment.inFlight <= busy+p.delayed:
		return ledger.Working
	case does.Cores > 0 && busy >= does.Cores:
		return ledger.CoresFull
	case busy == does.Workers:
		return ledger.WorkersFull
	case does.Model == spec.Keys || does.Model == spec.PartitionKeys:
		return ledger.FewKeys
	}
	return ledger.FewPartitions
}

func (p *pool) ended(w *worker, result outcome) {
	t, part := w.task, w.partition
	t.failures = w.failures
	p.releaseWorker(t)
	switch {
	case result == finished:
		p.lanes.leave(t)
		if p.does.Commit == spec.CommitAfterRecord {
			p.commits.acknowledge(part, t.record.Offset)
		}
		p.finish(t)
	case part.isDraining():
		p.failedInDrain(t)
		p.lanes.leave(t)
	case !p.does.Model.KeepsPolling():
		p.errors.retryLater(part, retry{t.record.Offset, t.failures}, p.clear(part))
		p.lanes.leave(t)
	default:
		p.delayed++
		t.state = taskBackingOff
		t.backoff = p.process.After(p.does.Backoff, func() {
			p.endBackoff(t)
			p.dispatch()
		})
	}
	p.dispatch()
}

func (p *pool) endBackoff(t *task) {
	t.backoff.Stop()
	t.state = taskWaiting
	p.delayed--
	p.lanes.makeReady(t)
}

// finish is done with a task, and ends back-pressure if that makes room.
func (p *pool) finish(t *task) {
	a, part := p.assignment, t.partition
	part.remove(t)
	a.finish(part)
	if a.inFlight == p.does.MaxInFlight-1 || part.paused&byPressure != 0 && part.inFlight < a.share() {
		p.thread.wake()
	}
}
