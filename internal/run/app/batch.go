package app

import (
	"math"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// batch is what the last poll with records returned.
type batch struct {
	runs []run
	size int
	at   sim.Time
	// open is set while the thread waits for workers to finish the batch.
	open bool
}

// run is one partition's share of a batch.
type run struct {
	partition *partition
	from, to  int64
	// records holds those not yet handed to a worker.
	records []client.Record
}

func (a *App) beginBatch(records []client.Record) {
	a.batch = batch{runs: a.batch.runs[:0], size: len(records), at: a.process.Now()}
	room := a.room()
	for len(records) > 0 {
		n, tp := 1, records[0].TopicPartition
		for n < len(records) && records[n].Partition == tp.Partition && records[n].Topic == tp.Topic {
			n++
		}
		r := run{partition: a.hold(tp), from: records[0].Offset, to: records[n-1].Offset + 1, records: records[:n]}
		a.received(r.partition, r.from, r.to, n)
		if n > room {
			// The console consumer, too, seeks back over what it will not use.
			a.drop(r.partition, n-room)
			a.seekBack(r.partition, records[room].Offset, n-room)
			r.records = records[:room]
		}
		room -= len(r.records)
		a.batch.runs, records = append(a.batch.runs, r), records[n:]
	}
	if a.does.Commit == spec.CommitBeforeBatch {
		a.commit(nil, a.work)
	} else {
		a.work()
	}
}

func (a *App) received(p *partition, from, to int64, n int) {
	a.loadCommit(p)
	p.next, p.cause = to, a.consumer.Position(p.tp).Cause
	p.inFlight += n
	a.inFlight += n
	p.claim.Polled(from, to, n, p.cause)
}

func (a *App) work() {
	a.activity = view.Processing
	switch {
	case a.sequential != nil:
		a.sequential.begin()
	case a.does.Model.KeepsPolling():
		a.pool.submit(a.batch.runs)
		a.afterBatch()
	default:
		a.batch.open = true
		a.pool.submit(a.batch.runs)
		a.loop()
	}
}

// awaitBatch is a turn of the thread while workers have the batch.
func (a *App) awaitBatch() {
	a.activity, a.justCommitted = view.Processing, false
	switch {
	case a.does.Commit == spec.CommitAfterRecord && a.commitIfDue():
	case a.inFlight > 0:
		a.doze(sim.Never)
	default:
		a.batch.open = false
		a.afterBatch()
	}
}

// room is how many more records max-messages lets the application take.
func (a *App) room() int {
	if a.does.MaxMessages == 0 {
		return math.MaxInt
	}
	return max(a.does.MaxMessages-a.finished-a.inFlight, 0)
}

func (a *App) reachedLimit() bool { return a.does.MaxMessages > 0 && a.finished >= a.does.MaxMessages }

// processed gives a record its effect.
func (a *App) processed(p *partition, r *client.Record) {
	p.claim.Processed(r.Offset, r.Key, r.Timestamp)
	if env := &a.world.env; env.Records {
		id := r.RecordID
		a.emit(trace.Event{Kind: trace.Processed, Cause: p.cause, Record: &id, Key: r.Key, Text: trace.Say("%s processes %v", a.name, id)})
	} else {
		env.Trace.Skip(1)
	}
	if a.does.Output != "" {
		a.producer.output(r)
	}
}

// finish counts a record as needing nothing more from this process.
func (a *App) finish(p *partition) {
	a.drop(p, 1)
	a.finished++
}

func (a *App) drop(p *partition, n int) {
	p.inFlight -= n
	a.inFlight -= n
}

// putBack gives up a partition's unfinished records, from an offset on, so
// that a later poll returns them.
func (a *App) putBack(p *partition, offset int64) {
	n := p.inFlight
	if a.pool != nil {
		a.pool.discard(p, true)
		p.first, p.last = nil, nil
	} else {
		a.drop(p, n)
	}
	a.seekBack(p, offset, n)
}

func (a *App) seekBack(p *partition, offset int64, n int) {
	a.consumer.Seek(p.tp, offset, 0)
	p.next = offset
	p.claim.PutBack(offset, n)
}
