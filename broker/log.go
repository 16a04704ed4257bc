package broker

import (
	"math/bits"
	"sort"

	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Log is one partition: records in batches, batches in segments.
//
// A record costs four bytes and a batch at most sixteen. Deleting records only
// moves the start, so that observers can still ask what they were.
type Log struct {
	// These come first because every fetch reads them.
	start, end int64
	leader     protocol.BrokerID
	partition  int32
	// open holds the transactions that have written here and not ended, oldest first.
	open     []openTransaction
	watchers []watcher

	topic *Topic
	// bytes counts every closed batch ever written, and batches how many.
	bytes, batches int64
	// openBytes is the size of the batch being filled, or zero.
	openBytes  int64
	openSource sourceID
	openFirst  int64
	// unsent is set while the log is listed in Store.unsent.
	unsent        bool
	transactional bool

	// One entry per record.
	keys    column[protocol.Key]
	origins column[origin]
	// One entry per batch.
	times   column[sim.Time]
	sizes   column[uint32]
	sources column[sourceID]
	// blocks finds an offset's batch, with one entry per stride of records.
	// positions has the bytes before each stride of batches.
	blocks    []block
	positions []int64

	// active is the segment being written, and rolled those before it.
	active    segment
	rolled    []segment
	deletions []deletion
	// leaderCause is the event that last changed the leader.
	leaderCause sim.EventID
}

const stride = 64

type block struct {
	// starts has a bit set for each record that begins a batch.
	starts        uint64
	batchesBefore int64
}

// origin is the input record behind an output. The zero value is none.
type origin struct {
	topicPlusOne protocol.TopicID
	partition    int32
	offset       int64
}

// Partition names the log.
func (l *Log) Partition() protocol.TopicPartition {
	return protocol.TopicPartition{Topic: l.topic.Name, Partition: l.partition}
}

// Start returns the first offset that has not been deleted.
func (l *Log) Start() int64 { return l.start }

// End returns the offset that the next record will get. With instant
// replication this is also the high watermark.
func (l *Log) End() int64 { return l.end }

// LastStable returns where the oldest open transaction starts, or else the end.
func (l *Log) LastStable() int64 {
	if len(l.open) > 0 {
		return max(l.open[0].first, l.start)
	}
	return l.end
}

// Leader returns the broker that serves the log, or NoBroker.
func (l *Log) Leader() protocol.BrokerID { return l.leader }

// SetLeader hands the log to another broker. Fetches that wait at the old one
// fail at the next Flush.
func (l *Log) SetLeader(id protocol.BrokerID, cause sim.EventID) {
	l.leader, l.leaderCause = id, cause
	l.notify()
}

// Record returns the record at an offset below End, even a deleted one.
func (l *Log) Record(offset int64) protocol.Record {
	batch := l.batchOf(offset)
	r := protocol.Record{Timestamp: l.times.at(batch), Key: l.keys.at(offset)}
	if l.transactional {
		r.Kind = l.topic.store.sources[l.sources.at(batch)].kind
	}
	return r
}

// Cause returns the event that led to a record being written.
func (l *Log) Cause(offset int64) sim.EventID {
	return l.topic.store.sources[l.sources.at(l.batchOf(offset))].cause
}

// Origin returns the input record that an application turned into this one.
func (l *Log) Origin(offset int64) (protocol.RecordID, bool) {
	if offset >= l.origins.len() {
		return protocol.RecordID{}, false
	}
	o := l.origins.at(offset)
	if o.topicPlusOne == 0 {
		return protocol.RecordID{}, false
	}
	input := l.topic.store.topics[o.topicPlusOne-1].Logs[o.partition]
	return protocol.RecordID{TopicPartition: input.Partition(), Offset: o.offset}, true
}

// OffsetFor answers ListOffsets: the first offset written at or after a time,
// or NoOffset. It also takes protocol.Earliest and protocol.Latest.
func (l *Log) OffsetFor(t sim.Time, readCommitted bool) int64 {
	end := l.readableEnd(readCommitted)
	switch t {
	case protocol.Earliest:
		return l.start
	case protocol.Latest:
		return end
	}
	offset := search(l.start, end, func(o int64) bool { return l.times.at(l.batchOf(o)) >= t })
	if offset == end {
		return protocol.NoOffset
	}
	return offset
}

func (l *Log) readableEnd(readCommitted bool) int64 {
	if readCommitted {
		return l.LastStable()
	}
	return l.end
}

// batchOf returns the number of the batch that holds an offset below the end.
func (l *Log) batchOf(offset int64) int64 {
	b := &l.blocks[uint64(offset)/stride]
	return b.batchesBefore + int64(bits.OnesCount64(b.starts<<(stride-1-uint64(offset)%stride))) - 1
}

// position returns the bytes before the batch that holds an offset.
func (l *Log) position(offset int64) int64 {
	if offset == l.end {
		return l.bytes
	}
	batch := l.batchOf(offset)
	if l.batches-batch <= batch%stride {
		position := l.bytes
		for b := batch; b < l.batches; b++ {
			position -= int64(l.sizes.at(b))
		}
		return position
	}
	position := l.positions[batch/stride]
	for b := batch - batch%stride; b < batch; b++ {
		position += int64(l.sizes.at(b))
	}
	return position
}

// search returns the first number in [from, to) that passes the test, or to.
func search(from, to int64, test func(int64) bool) int64 {
	return from + int64(sort.Search(int(to-from), func(i int) bool { return test(from + int64(i)) }))
}
