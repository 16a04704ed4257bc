package app

import (
	"cmp"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// assignment is the partitions that the application has business with, and
// the count of its records in flight.
type assignment struct {
	*instance
	// held is sorted.
	held   []*partition
	byName map[protocol.TopicPartition]*partition
	// unfinished were revoked, but their work goes on and will be committed.
	unfinished []*partition
	// inFlight counts records polled but not finished, and finished those that are.
	inFlight, finished int
	// onFinish, if set, hears of each record that is finished.
	onFinish func(*partition)

	// throttledAt is the share that throttle last applied. Until that changes,
	// it need only look at the partitions that have been recounted.
	throttledAt int
	recounted   []*partition
}

func newAssignment(in *instance) *assignment {
	return &assignment{instance: in, byName: map[protocol.TopicPartition]*partition{}}
}

// add takes on those of some partitions that are not held yet.
func (a *assignment) add(tps ...protocol.TopicPartition) {
	for _, tp := range tps {
		if a.byName[tp] == nil {
			p := &partition{tp: tp, state: owned, claim: a.account.Hold(tp), ack: protocol.NoOffset}
			a.byName[tp] = p
			a.held = append(a.held, p)
			a.count(p, 0)
		}
	}
	slices.SortFunc(a.held, func(x, y *partition) int { return x.tp.Compare(y.tp) })
}

// hold returns the state of an assigned partition, which is new if need be.
func (a *assignment) hold(tp protocol.TopicPartition) *partition {
	if p := a.byName[tp]; p != nil {
		return p
	}
	a.add(tp)
	return a.byName[tp]
}

func (a *assignment) heldAmong(tps []protocol.TopicPartition) []*partition {
	var partitions []*partition
	for _, tp := range tps {
		if p := a.byName[tp]; p != nil {
			partitions = append(partitions, p)
		}
	}
	return partitions
}

// release forgets partitions, except those whose work goes on.
func (a *assignment) release(partitions []*partition) {
	for _, p := range partitions {
		p.state = revoked
		delete(a.byName, p.tp)
		if a.does.OnRevoke == spec.Ignore && p.next > 0 && (p.busy() || a.commitsLate()) {
			p.claim.Release()
			a.unfinished = append(a.unfinished, p)
		} else {
			p.claim.End()
		}
	}
	a.held = slices.DeleteFunc(a.held, func(p *partition) bool { return p.state == revoked })
}

// forgetFinished forgets revoked partitions whose work has ended.
func (a *assignment) forgetFinished() {
	left := a.unfinished[:0]
	for _, p := range a.unfinished {
		if p.busy() {
			left = append(left, p)
		} else {
			p.claim.End()
		}
	}
	a.unfinished = left
}

func (a *assignment) received(r run) {
	p := r.partition
	position := a.position(p)
	p.startFrom(position.StartedFrom, a.does.CommitMetadata)
	p.next = r.to
	p.cause = position.Cause
	a.count(p, len(r.records))
	p.claim.Polled(r.from, r.to, len(r.records), p.cause)
}

// position is the consumer's, which is also past any markers.
func (a *assignment) position(p *partition) client.Position {
	position := a.consumer.Position(p.tp)
	if position.Offset == protocol.NoOffset {
		// While it is being checked with a new leader, the end of the last batch stands in.
		position.Offset = cmp.Or(p.next, protocol.NoOffset)
	}
	return position
}

// count changes the number of a partition's records in flight.
func (a *assignment) count(p *partition, change int) {
	p.inFlight += change
	a.inFlight += change
	if !p.recounted && a.does.Model.KeepsPolling() {
		p.recounted = true
		a.recounted = append(a.recounted, p)
	}
}

// finish counts a record as needing nothing more from this process.
func (a *assignment) finish(p *partition) {
	a.count(p, -1)
	a.finished++
	if a.onFinish != nil {
		a.onFinish(p)
	}
}

// seekBack has a later poll return the records from an offset on, n of which were in flight.
func (a *assignment) seekBack(p *partition, offset int64, n int) {
	a.consumer.Seek(p.tp, offset, 0)
	p.next = offset
	p.claim.PutBack(offset, n)
}

// room is how many more records max-messages lets the application take.
func (a *assignment) room() int {
	if a.does.MaxMessages == 0 {
		return math.MaxInt
	}
	return max(a.does.MaxMessages-a.finished-a.inFlight, 0)
}

func (a *assignment) reachedLimit() bool {
	return a.does.MaxMessages > 0 && a.finished >= a.does.MaxMessages
}

func (a *assignment) pause(p *partition, reason pauseReason, on bool) {
	wasPaused := p.paused != 0
	if on {
		p.paused |= reason
	} else {
		p.paused &^= reason
	}
	if paused := p.paused != 0; paused != wasPaused && p.state != revoked {
		a.consumer.SetPaused(p.tp, paused)
	}
}

// throttle bounds the work in flight by pausing and resuming partitions.
func (a *assignment) throttle() {
	if !a.does.Model.KeepsPolling() {
		return
	}
	share, changed := a.share(), a.recounted
	if share != a.throttledAt {
		changed = a.held
	}
	for _, p := range changed {
		if p.state != revoked {
			a.pause(p, byPressure, p.inFlight >= share)
		}
	}
	for _, p := range a.recounted {
		p.recounted = false
	}
	a.recounted = a.recounted[:0]
	a.throttledAt = share
}

// share is how many records in flight make a partition give no more for now.
// Where order matters each keeps to its part of the limit, or the first to be
// polled would fill the pool with records that can only wait for one another.
func (a *assignment) share() int {
	switch limit := a.does.MaxInFlight; {
	case a.inFlight >= limit:
		return 0
	case a.does.Model == spec.Unordered || len(a.held) == 0:
		return math.MaxInt
	default:
		return (limit-1)/len(a.held) + 1
	}
}
