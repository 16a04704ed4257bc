package broker

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Transaction is what one transaction has written to the logs.
type Transaction struct {
	store  *Store
	source sourceID
	logs   []*Log
}

type openTransaction struct {
	source sourceID
	first  int64
}

// Begin opens a transaction whose records cite a cause.
func (s *Store) Begin(cause sim.EventID) *Transaction {
	return &Transaction{store: s, source: s.newSource(source{cause, protocol.Pending})}
}

// touch holds the log's last stable offset back, from its next record.
func (t *Transaction) touch(l *Log) {
	if !slices.ContainsFunc(l.open, t.is) {
		l.open = append(l.open, openTransaction{t.source, l.end})
		t.logs = append(t.logs, l)
	}
}

func (t *Transaction) is(open openTransaction) bool { return open.source == t.source }

// Partitions lists the partitions that the transaction wrote to, sorted.
func (t *Transaction) Partitions() []protocol.TopicPartition {
	partitions := make([]protocol.TopicPartition, len(t.logs))
	for i, l := range t.logs {
		partitions[i] = l.Partition()
	}
	slices.SortFunc(partitions, protocol.TopicPartition.Compare)
	return partitions
}

// End writes a commit or abort marker to each partition that was written to.
func (t *Transaction) End(commit bool, cause sim.EventID) {
	outcome := protocol.Aborted
	if commit {
		outcome = protocol.Data
	}
	t.store.sources[t.source].kind = outcome
	marker := t.store.plainSource(source{cause, protocol.Marker})
	for _, l := range t.logs {
		l.open = slices.DeleteFunc(l.open, t.is)
		l.append(protocol.NoKey, markerRecord, marker)
		l.closeBatch()
	}
}
