package app

import (
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// sequential is the application thread working through a batch by itself.
type sequential struct {
	*processor
	thread     *thread
	assignment *assignment
	batch      *batch
	commits    *committer

	worker *worker
	// left is the batch's runs that are not done, and then is what follows them.
	left       []run
	next, then func()
}

func newSequential(p *processor, t *thread, a *assignment, b *batch, c *committer) *sequential {
	s := &sequential{processor: p, thread: t, assignment: a, batch: b, commits: c}
	s.worker = p.newWorker(s.ended)
	s.next = sim.NewLoop(s.advance).Run
	return s
}

func (s *sequential) begin(then func()) {
	s.left = s.batch.runs
	s.then = then
	s.next()
}

// The thread polls and seeks only between batches, when nothing is in flight.
func (*sequential) drain(_ []*partition, _ sim.EventID, then func()) { then() }
func (*sequential) abandon([]*partition, sim.EventID)                {}
func (*sequential) beforeSeek(*partition, sim.EventID)               {}

func (s *sequential) advance() {
	for len(s.left) > 0 && len(s.left[0].records) == 0 {
		s.left = s.left[1:]
	}
	switch {
	case s.halted():
	case len(s.left) == 0:
		s.account.SetLoad(ledger.Idle)
		s.then()
	case s.thread.stall > 0:
		s.thread.hang(s.next)
	default:
		s.monitor.activity = view.Processing
		s.account.SetLoad(ledger.OneAtATime)
		r := &s.left[0]
		record := &r.records[0]
		r.records = r.records[1:]
		s.worker.begin(r.partition, record, r.partition.failuresOf(record.Offset))
	}
}

func (s *sequential) ended(w *worker, result outcome) {
	p, offset := w.partition, w.record.Offset
	if result == postponed {
		n := p.inFlight
		s.left[0].records = nil
		s.assignment.count(p, -n)
		s.errors.retryLater(p, retry{offset, w.failures}, n)
		s.next()
		return
	}
	s.assignment.finish(p)
	if s.does.Commit == spec.CommitAfterRecord {
		s.commits.commit([]protocol.Offset{p.at(offset + 1)}, s.next)
		return
	}
	s.next()
}
