package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// batch is what the last poll with records returned.
type batch struct {
	runs []run
	size int
	at   sim.Time
	// awaited is set while the thread waits for workers to finish the batch.
	awaited bool
}

// run is one partition's share of a batch.
type run struct {
	partition *partition
	from, to  int64
	// records holds those not yet handed to a worker.
	records []client.Record
}

// An executor gets a batch worked on, in one of the processing models.
type executor interface {
	// begin starts on the batch, and calls then when the thread is free again.
	begin(then func())
	// drain waits for the work in flight on some partitions, and abandon drops it.
	drain(partitions []*partition, cause sim.EventID, then func())
	abandon(partitions []*partition, cause sim.EventID)
	// beforeSeek drops the work on a partition whose position is about to move.
	beforeSeek(p *partition, cause sim.EventID)
}

// fill replaces the batch, and counts its records as in flight.
func (b *batch) fill(records []client.Record, a *assignment) {
	*b = batch{runs: b.runs[:0], size: len(records), at: a.process.Now()}
	room := a.room()
	for len(records) > 0 {
		n, tp := 1, records[0].TopicPartition
		for n < len(records) && records[n].TopicPartition == tp {
			n++
		}
		r := run{partition: a.hold(tp), from: records[0].Offset, to: records[n-1].Offset + 1, records: records[:n]}
		a.received(r)
		if n > room {
			// The console consumer, too, seeks back over what it will not use.
			a.count(r.partition, room-n)
			a.seekBack(r.partition, records[room].Offset, n-room)
			r.records = records[:room]
		}
		room -= len(r.records)
		b.runs = append(b.runs, r)
		records = records[n:]
	}
}

// offsets gives an offset for each partition that the batch moved on.
func (b *batch) offsets(offset func(*partition) int64) []protocol.Offset {
	var offsets []protocol.Offset
	for _, r := range b.runs {
		if r.partition.next > r.from {
			offsets = append(offsets, r.partition.at(offset(r.partition)))
		}
	}
	slices.SortFunc(offsets, byPartition)
	return offsets
}

func byPartition(x, y protocol.Offset) int { return x.Compare(y.TopicPartition) }
