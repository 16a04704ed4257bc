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
	app    *App
	worker *worker
	// run indexes the batch's runs.
	run  int
	next func()
}

func newSequential(a *App) *sequential {
	s := &sequential{app: a}
	s.worker, s.next = newWorker(a, s.ended), sim.NewLoop(s.advance).Run
	return s
}

func (s *sequential) begin() {
	s.run = 0
	s.next()
}

func (s *sequential) advance() {
	a := s.app
	for s.run < len(a.batch.runs) && len(a.batch.runs[s.run].records) == 0 {
		s.run++
	}
	switch {
	case s.run == len(a.batch.runs) || a.failed:
		a.account.SetLoad(ledger.Idle)
		a.afterBatch()
	case a.stall > 0:
		a.hang(s.next)
	default:
		a.activity = view.Processing
		a.account.SetLoad(ledger.OneAtATime)
		r := &a.batch.runs[s.run]
		record := &r.records[0]
		r.records = r.records[1:]
		s.worker.begin(r.partition, record, r.partition.failuresOf(record.Offset))
	}
}

func (s *sequential) ended(w *worker, result outcome) {
	a, p, offset := s.app, w.partition, w.record.Offset
	if result == postponed {
		a.batch.runs[s.run].records = nil
		a.retryLater(p, offset, w.failures)
		s.next()
		return
	}
	a.finish(p)
	if a.does.Commit == spec.CommitAfterRecord {
		a.commit([]protocol.Offset{{TopicPartition: p.tp, Offset: offset + 1}}, s.next)
		return
	}
	s.next()
}
