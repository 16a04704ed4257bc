package broker

import (
	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Sizes in Kafka's record format, in bytes.
const (
	batchHeader    = 61
	recordOverhead = 9
	markerRecord   = 17
	// batchSize is the producer's default batch.size.
	batchSize = 16384
)

// source says who wrote a batch. All batches of a transaction share one, so
// its outcome changes a single entry.
type source struct {
	cause sim.EventID
	kind  protocol.RecordKind
}

type sourceID int32

func (s *Store) newSource(src source) sourceID {
	s.sources = append(s.sources, src)
	return sourceID(len(s.sources) - 1)
}

// plainSource returns the one entry for a source that never changes.
func (s *Store) plainSource(src source) sourceID {
	id, ok := s.plainSources[src]
	if !ok {
		id = s.newSource(src)
		s.plainSources[src] = id
	}
	return id
}

// fits reports whether a record can join the batch being filled.
func (l *Log) fits(bytes int64, src sourceID) bool {
	return l.openBytes > 0 && l.openSource == src && l.openBytes+bytes <= batchSize
}

// append adds a record and returns by how many bytes the log grew. Its batch
// stays open until it is full or the store is flushed.
func (l *Log) append(key protocol.Key, bytes int64, src sourceID) int64 {
	slot := uint64(l.end) % stride
	if slot == 0 {
		l.blocks = append(l.blocks, block{batchesBefore: l.times.len()})
	}
	if !l.fits(bytes, src) {
		l.closeBatch()
		l.openBatch(src)
		l.blocks[len(l.blocks)-1].starts |= 1 << slot
		bytes += batchHeader
	}
	l.openBytes += bytes
	l.keys.push(key)
	l.end++
	return bytes
}

func (l *Log) openBatch(src sourceID) {
	store := l.topic.store
	if !l.unsent {
		l.unsent, store.unsent = true, append(store.unsent, l)
	}
	l.openSource, l.openFirst = src, l.end
	l.times.push(store.env.Clock.Now())
	l.sources.push(src)
}

func (l *Log) closeBatch() {
	size := l.openBytes
	if size == 0 {
		return
	}
	if l.batches%stride == 0 {
		l.positions = append(l.positions, l.bytes)
	}
	l.sizes.push(uint32(size))
	l.addToSegment(size)
	l.bytes, l.batches, l.openBytes = l.bytes+size, l.batches+1, 0
	l.scheduleRetention()
}

// setOrigin notes the input behind the last record.
func (l *Log) setOrigin(input protocol.RecordID) {
	from := l.topic.store.Log(input.TopicPartition)
	if from == nil {
		return
	}
	for l.origins.len() < l.end-1 {
		l.origins.push(origin{})
	}
	l.origins.push(origin{from.topic.ID + 1, from.partition, input.Offset})
}
