// Package ledger keeps what became of each record, and measures each group.
package ledger

import (
	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
)

// Log is a partition's log.
type Log interface {
	Start() int64
	End() int64
	Record(offset int64) protocol.Record
	Origin(offset int64) (protocol.RecordID, bool)
	Cause(offset int64) sim.EventID
}

// Env is what a ledger observes.
type Env struct {
	Clock *sim.Clock
	Trace *trace.Trace
	Keys  *protocol.Keys
	// Logs returns nil (not a nil pointer) for a partition that does not exist.
	Logs func(protocol.TopicPartition) Log
	// Partitions lists every partition, sorted. It should be cheap.
	Partitions func() []protocol.TopicPartition
}

// Ledger observes a run.
type Ledger struct{}

func New(env Env) *Ledger                                             { return &Ledger{} }
func (l *Ledger) Declare(group string, consumers ...string)           {}
func (l *Ledger) Committed(protocol.Commit)                           {}
func (l *Ledger) Totals(group string) view.Totals                     { return view.Totals{} }
func (l *Ledger) Done(group string, tp protocol.TopicPartition) int64 { return protocol.NoOffset }
func (l *Ledger) Fates(group string, limit int) []view.FateRange      { return nil }
func (l *Ledger) Watch(protocol.RecordID)                             {}
func (l *Ledger) Life(group string) view.Explanation                  { return view.Explanation{} }
