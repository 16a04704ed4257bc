package consumer

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/javahash"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// chunk is one partition's share of a fetch reply. From moves as it is read.
type chunk struct {
	protocol.Fetched
	partition *partition
	touched   bool
}

// buffer is the queue of chunks between the network and poll(), which drains
// the first before it looks at the second: there is no round-robin.
type buffer struct {
	chunks []chunk
	// records is the batch that poll() last returned, and runs its partitions.
	records, spare []client.Record
	runs           []run
}

// run is the records of one partition within a batch.
type run struct {
	hash     int32
	from, to int
}

func (c *Consumer) addChunk(p *partition, got protocol.Fetched) {
	if p.gone {
		// An eager member may have been given the partition again meanwhile.
		if p = c.held.byName[p.TopicPartition]; p == nil {
			return
		}
	}
	p.chunks++
	c.buffer.chunks = append(c.buffer.chunks, chunk{Fetched: got, partition: p})
}

func (b *buffer) hasUntouched() bool {
	return slices.ContainsFunc(b.chunks, func(ch chunk) bool { return !ch.touched })
}

// collect is FetchCollector.collectFetch. It reports whether any position
// moved, which markers and aborted records do without giving a record.
func (c *Consumer) collect() (records []client.Record, moved bool, failure *client.Failure) {
	b := &c.buffer
	b.records, b.runs = b.records[:0], b.runs[:0]
	var paused []chunk
	taken := 0
	for ; taken < len(b.chunks) && len(b.records) < c.cfg.MaxPollRecords; taken++ {
		ch := &b.chunks[taken]
		p := ch.partition
		current := !p.gone && p.state == fetching && p.offset == ch.From
		used := true
		switch {
		case !current:
		case ch.Err != protocol.None:
			failure = c.fetchFailed(ch)
			used = failure == nil
		case p.paused:
			ch.touched = false
			paused = append(paused, *ch)
			continue
		case p.fetchable():
			from := ch.From
			used, failure = c.read(ch)
			moved = moved || ch.From > from
		}
		if !used {
			break
		}
		p.chunks--
	}
	if taken == len(b.chunks) && paused == nil {
		b.chunks = b.chunks[:0]
	} else {
		b.chunks = append(b.chunks[:copy(b.chunks, b.chunks[taken:])], paused...)
	}
	if moved {
		// What came before a bad record is returned; the next poll throws.
		return b.inHashOrder(), true, nil
	}
	return nil, false, failure
}

// read moves records from a chunk into the batch. A chunk is used up only when
// a read runs past its end, not when max.poll.records stops on its last record.
func (c *Consumer) read(ch *chunk) (used bool, failure *client.Failure) {
	b, p := &c.buffer, ch.partition
	first := len(b.records)
	ch.touched, c.held.lastRead = true, p
	for ; ch.From < ch.To && len(b.records) < c.cfg.MaxPollRecords; ch.From++ {
		r := ch.Records.Record(ch.From)
		if r.Kind == protocol.Marker || r.Kind == protocol.Aborted && c.cfg.ReadCommitted {
			continue
		}
		if c.env.Poison != nil && c.env.Poison(p.at(ch.From), r.Key) {
			failure = poisoned(p, p.at(ch.From), r.Key)
			break
		}
		// Filling it in place is much quicker than appending a literal.
		b.records = append(b.records, client.Record{})
		out := &b.records[len(b.records)-1]
		out.TopicPartition, out.Offset, out.Key, out.Timestamp = p.TopicPartition, ch.From, r.Key, r.Timestamp
	}
	if ch.From > p.offset {
		p.offset, p.hasEpoch = ch.From, true
	}
	if len(b.records) > first {
		b.runs = append(b.runs, run{p.hash, first, len(b.records)})
	}
	return failure == nil && len(b.records) < c.cfg.MaxPollRecords, failure
}

func poisoned(p *partition, id protocol.RecordID, key protocol.Key) *client.Failure {
	return &client.Failure{
		Exception: protocol.RecordDeserializationException,
		Reason:    trace.Say("%s cannot be deserialized, and the position stays on it", id),
		Cause:     p.cause,
		Record:    &id,
		Key:       key,
		Advice:    trace.Say("Catch the exception and seek past the record, keeping a copy in a dead-letter topic"),
	}
}

// inHashOrder arranges the batch as ConsumerRecords iterates it: partition by
// partition, in the order of a HashMap.
func (b *buffer) inHashOrder() []client.Record {
	if len(b.runs) > 1 {
		javahash.Order(b.runs, func(r run) int32 { return r.hash })
		b.spare = b.spare[:0]
		for _, r := range b.runs {
			b.spare = append(b.spare, b.records[r.from:r.to]...)
		}
		b.records, b.spare = b.spare, b.records
	}
	return b.records
}

func (c *Consumer) fetchFailed(ch *chunk) *client.Failure {
	p := ch.partition
	if ch.Err != protocol.OffsetOutOfRange {
		p.leader = protocol.NoBroker
		c.held.changed()
		c.requestMetadata()
		return nil
	}
	id, cause := p.at(p.offset), cmp.Or(ch.Cause, p.cause)
	if c.cfg.AutoOffsetReset.Strategy == config.NoReset {
		return &client.Failure{
			Exception: ch.Err.Exception(),
			Reason:    trace.Say("the log does not hold %s, and auto.offset.reset is none", id),
			Cause:     cause,
			Setting:   c.resetSetting(),
		}
	}
	p.cause = c.emit(trace.Event{
		Kind: trace.OutOfRange, Cause: cause, Record: &id, Key: protocol.NoKey,
		Partitions: []protocol.TopicPartition{p.TopicPartition},
		Text:       trace.Say("%s asks for %s, which the log does not hold", c.name, id),
	})
	p.reset, p.why = c.cfg.AutoOffsetReset, "is out of range"
	c.held.move(p, awaitReset)
	c.notYet(c.now() + shortestWait)
	return nil
}
