package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// commits is the state of the commits that a timer or a worker asks for.
type commits struct {
	commitWanted bool
	// justCommitted lets a poll in between two of them.
	justCommitted bool
}

// afterBatch commits as the mode says, once a batch is done or handed to workers.
func (a *App) afterBatch() {
	switch mode := a.does.Commit; {
	case a.failed:
		a.loop()
	case mode == spec.CommitAfterBatch:
		a.commit(nil, a.loop)
	case mode == spec.CommitAsync:
		a.flush(func() {
			a.consumer.CommitAsync(nil, a.commitEnded)
			a.loop()
		})
	case mode == spec.CommitOffByOne:
		a.commitAny(a.batchOffsets(func(p *partition) int64 { return p.next - 1 }), a.loop)
	case mode == spec.CommitTransaction:
		a.commitTransaction()
	default:
		a.loop()
	}
}

// batchOffsets gives an offset for each partition that the batch moved on.
func (a *App) batchOffsets(offset func(*partition) int64) []protocol.Offset {
	var offsets []protocol.Offset
	for _, r := range a.batch.runs {
		if r.partition.next > r.from {
			offsets = append(offsets, protocol.Offset{TopicPartition: r.partition.tp, Offset: offset(r.partition)})
		}
	}
	slices.SortFunc(offsets, func(x, y protocol.Offset) int { return x.Compare(y.TopicPartition) })
	return offsets
}

// commit calls commitSync, with no arguments if offsets is nil. Results are
// written first, or a crash could lose them. A failure is only reported.
func (a *App) commit(offsets []protocol.Offset, then func()) {
	a.activity = view.Committing
	a.flush(func() {
		a.consumer.CommitSync(offsets, func(failure *client.Failure) {
			a.commitEnded(failure)
			if failure == nil && a.does.Commit == spec.CommitCompleted {
				a.remember(offsets)
			}
			then()
		})
	})
}

func (a *App) commitAny(offsets []protocol.Offset, then func()) {
	if len(offsets) == 0 {
		then()
	} else {
		a.commit(offsets, then)
	}
}

func (a *App) commitEnded(failure *client.Failure) {
	if failure != nil {
		a.report(failure)
	}
}

func (a *App) remember(offsets []protocol.Offset) {
	for _, o := range offsets {
		if p := a.find(o.TopicPartition); p != nil {
			p.committed = o
		}
	}
}

// commitsLate reports whether commits follow the work, at the thread's next turn.
func (a *App) commitsLate() bool {
	return a.does.Commit == spec.CommitCompleted || a.does.Commit == spec.CommitAfterRecord
}

// startCommitTimer runs commit: completed. It leaves an idle poll loop alone.
func (a *App) startCommitTimer() {
	if a.does.Commit != spec.CommitCompleted {
		return
	}
	interval := max(a.does.CommitInterval, tick)
	var timer *sim.Timer
	timer = a.process.After(interval, func() {
		timer.SetAfter(interval)
		if !a.commitWanted && (len(a.orphans) > 0 || slices.ContainsFunc(a.held, a.uncommitted)) {
			a.commitWanted = true
			a.wake()
		}
	})
}

func (a *App) uncommitted(p *partition) bool {
	_, ok := a.pending(p)
	return ok
}

// acknowledge has the thread commit the offset after a record that a worker has finished.
func (a *App) acknowledge(p *partition, offset int64) {
	p.ack, a.commitWanted = offset+1, true
	a.wake()
}

// commitIfDue reports whether the thread has gone into a commit, after which it takes another turn.
func (a *App) commitIfDue() bool {
	if len(a.orphans) > 0 && !a.commitsLate() {
		a.buryOrphans()
	}
	if !a.commitWanted || a.justCommitted {
		return false
	}
	a.commitWanted, a.justCommitted = false, true
	offsets := collect(a.heldAndOrphans(), a.takePending)
	a.buryOrphans()
	a.commitAny(offsets, a.loop)
	return true
}

// commitPending commits what the commit mode would have come to later.
func (a *App) commitPending(partitions []*partition, then func()) {
	a.commitAny(collect(partitions, a.takePending), then)
}

// commitFinished commits all finished work, whatever the commit mode.
func (a *App) commitFinished(partitions []*partition, then func()) {
	a.commitAny(collect(partitions, a.finishedOffset), then)
}

// collect gathers an offset for each partition that has one. Of two for the
// same partition the later stands, as in the map that commitSync takes.
func collect(partitions []*partition, offset func(*partition) (protocol.Offset, bool)) []protocol.Offset {
	var offsets []protocol.Offset
	for _, p := range slices.Backward(partitions) {
		if o, ok := offset(p); ok {
			offsets = append(offsets, o)
		}
	}
	slices.SortStableFunc(offsets, func(x, y protocol.Offset) int { return x.Compare(y.TopicPartition) })
	return slices.CompactFunc(offsets, func(x, y protocol.Offset) bool { return x.TopicPartition == y.TopicPartition })
}

// pending returns the commit that a partition is owed, if any.
func (a *App) pending(p *partition) (protocol.Offset, bool) {
	if a.does.Commit != spec.CommitCompleted {
		return protocol.Offset{TopicPartition: p.tp, Offset: p.ack}, p.ack != protocol.NoOffset
	}
	o, ok := a.finishedOffset(p)
	return o, ok && (o.Offset != p.committed.Offset || o.Metadata != p.committed.Metadata)
}

func (a *App) takePending(p *partition) (protocol.Offset, bool) {
	o, ok := a.pending(p)
	p.ack = protocol.NoOffset
	if ok && p.revoked {
		p.committed = o
	}
	return o, ok
}

// finishedOffset returns the lowest offset that is not finished, if the partition has a position.
func (a *App) finishedOffset(p *partition) (protocol.Offset, bool) {
	o := protocol.Offset{TopicPartition: p.tp, Offset: p.next}
	if p.first != nil {
		o.Offset = p.first.record.Offset
	} else if !p.revoked {
		if o.Offset = a.position(p); o.Offset == protocol.NoOffset {
			return o, false
		}
		a.loadCommit(p)
	}
	if a.does.CommitMetadata {
		o.Metadata = p.metadata(o.Offset)
	}
	return o, true
}

// position is the consumer's, which is also past any markers. While that is
// being checked with a new leader, the end of the last batch stands in for it.
func (a *App) position(p *partition) int64 {
	position := a.consumer.Position(p.tp).Offset
	if position == protocol.NoOffset && p.next > 0 {
		return p.next
	}
	return position
}

// loadCommit reads the commit that a partition's position came from, once.
func (a *App) loadCommit(p *partition) {
	if p.loaded {
		return
	}
	p.loaded, p.committed = true, a.consumer.Position(p.tp).StartedFrom
	if a.does.CommitMetadata {
		p.readMetadata(p.committed.Metadata)
	}
}
