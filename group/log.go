package group

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// segmentAge is how long a segment stays active if it does not fill up.
const segmentAge = 7 * 24 * time.Hour

// batchBytes is the header of a batch of records.
const batchBytes = 61

// offsetsLog is one partition of __consumer_offsets. It is replicated, so it
// survives any broker.
type offsetsLog struct {
	// segments is oldest first. Records go to the last, the active one.
	segments     []*segment
	segmentBytes int64
	// onRoll is called when the active segment is closed.
	onRoll func()
	end    int64
	// now is the time of the batch being written.
	now sim.Time

	keys  []key
	named map[keyName]keyID
	open  openTransactions
}

// segment is a stretch of the log.
type segment struct {
	blocks []*block
	// records and bytes measure it as Kafka would have it on disk.
	records, bytes int64
	since          sim.Time
}

func (l *offsetsLog) addKey(k key) keyID {
	k.last.offset = -1
	l.keys = append(l.keys, k)
	return keyID(len(l.keys) - 1)
}

// beginBatch comes before the records that one request writes.
func (l *offsetsLog) beginBatch(now sim.Time) {
	l.now = now
	if len(l.segments) == 0 {
		l.segments = append(l.segments, &segment{since: now})
	}
	active := l.segments[len(l.segments)-1]
	if active.records > 0 && (active.bytes >= l.segmentBytes || now-active.since > segmentAge) {
		active = &segment{since: now}
		l.segments = append(l.segments, active)
		l.onRoll()
	}
	active.bytes += batchBytes
}

// append gives a record its offset and time, and writes it. The other arguments
// repeat its key, which spares a commit the look-up. For a commit marker it
// returns the records of the transaction.
func (l *offsetsLog) append(r *record, g *group, kind recordKind, name string) []record {
	r.offset, r.at = l.end, l.now
	l.end++
	l.segments[len(l.segments)-1].add(r, g, r.size(g, kind, name))
	_, released := l.open.follow(r)
	return released
}

func (s *segment) add(r *record, g *group, size int64) {
	if n := len(s.blocks); n == 0 || s.blocks[n-1].full() {
		s.blocks = append(s.blocks, &block{})
	}
	s.blocks[len(s.blocks)-1].add(r, g.bit)
	s.records++
	s.bytes += size
}

func measure(segments []*segment) (records, bytes int64) {
	for _, s := range segments {
		records, bytes = records+s.records, bytes+s.bytes
	}
	return records, bytes
}

// replay reads segments from the start. It returns the record that stands for
// each key at their end, with offset -1 if none does, and the transactions
// that are open there.
func (l *offsetsLog) replay(segments []*segment) ([]record, openTransactions) {
	newest := make([]record, len(l.keys))
	for i := range newest {
		newest[i].offset = -1
	}
	var open openTransactions
	var records []record
	for _, s := range segments {
		for _, b := range s.blocks {
			records = b.decode(records[:0])
			for i := range records {
				r := &records[i]
				plain, released := open.follow(r)
				if plain {
					newest[r.key] = *r
				}
				for _, each := range released {
					if each.offset > newest[each.key].offset {
						newest[each.key] = each
					}
				}
			}
		}
	}
	return newest, open
}

// key returns the key of one of the group's own records.
func (g *group) key(kind recordKind, name string) keyID {
	l, n := &g.shard.log, keyName{g, kind, name}
	id, ok := l.named[n]
	if !ok {
		id = l.addKey(key{group: g, kind: kind, name: name})
		l.named[n] = id
	}
	return id
}

// write stores a record about the group, or a tombstone if v is nil.
func (g *group) write(kind recordKind, name string, v value) {
	r := record{key: g.key(kind, name), value: v}
	if v == nil {
		r.flags = tombstone
	}
	g.shard.log.beginBatch(g.now())
	g.shard.log.append(&r, g, kind, name)
	g.shard.log.keys[r.key].last = r
}
