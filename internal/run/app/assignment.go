package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/offsetset"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// assignment is the partitions that the application has business with.
type assignment struct {
	// held is sorted, and heldNames follows it.
	held      []*partition
	heldNames []protocol.TopicPartition
	// orphans were revoked, but their work goes on and will be committed.
	orphans []*partition
	// manual is set while the consumer uses assign().
	manual bool
}

// partition is the application's state for one spell of holding a partition.
type partition struct {
	tp    protocol.TopicPartition
	claim *ledger.Claim
	// cause is the event that gave the consumer its position.
	cause sim.EventID
	// next is the offset after the last one polled.
	next     int64
	inFlight int

	paused                    pauseReason
	draining, revoked, loaded bool

	retryFailures int
	retryOffset   int64
	// first and last are the ends of the pool's list of unfinished records.
	first, last *task

	// committed is the last commit known to have succeeded, once loaded is set.
	committed protocol.Offset
	// ahead holds what an earlier owner's commit metadata says is finished.
	ahead offsetset.Set
	// ack is the offset that a worker wants committed, or NoOffset.
	ack int64
}

// pauseReason is a set of reasons for a partition to be paused.
type pauseReason uint8

const (
	byStep pauseReason = 1 << iota
	byRetry
	byPressure
)

func (p *partition) failuresOf(offset int64) int {
	if p.retryFailures > 0 && offset == p.retryOffset {
		return p.retryFailures
	}
	return 0
}

func names(partitions []*partition) []protocol.TopicPartition {
	tps := make([]protocol.TopicPartition, len(partitions))
	for i, p := range partitions {
		tps[i] = p.tp
	}
	return tps
}

// find returns nil for a partition that is not held.
func (a *App) find(tp protocol.TopicPartition) *partition {
	if i, ok := slices.BinarySearchFunc(a.heldNames, tp, protocol.TopicPartition.Compare); ok {
		return a.held[i]
	}
	return nil
}

// hold returns the state of an assigned partition, which is new if need be.
func (a *App) hold(tp protocol.TopicPartition) *partition {
	i, ok := slices.BinarySearchFunc(a.heldNames, tp, protocol.TopicPartition.Compare)
	if !ok {
		a.held = slices.Insert(a.held, i, &partition{tp: tp, claim: a.account.Hold(tp), ack: protocol.NoOffset})
		a.heldNames = slices.Insert(a.heldNames, i, tp)
	}
	return a.held[i]
}

func (a *App) heldAmong(tps []protocol.TopicPartition) []*partition {
	var partitions []*partition
	for _, tp := range tps {
		if p := a.find(tp); p != nil {
			partitions = append(partitions, p)
		}
	}
	return partitions
}

func (a *App) heldAndOrphans() []*partition { return slices.Concat(a.held, a.orphans) }

// release forgets partitions, except those whose work goes on.
func (a *App) release(partitions []*partition) {
	for _, p := range partitions {
		p.revoked = true
		if a.does.OnRevoke == spec.Ignore && p.next > 0 && (p.inFlight > 0 || a.commitsLate()) {
			p.claim.Release()
			a.orphans = append(a.orphans, p)
		} else {
			p.claim.End()
		}
	}
	a.held = slices.DeleteFunc(a.held, func(p *partition) bool { return p.revoked })
	a.heldNames = names(a.held)
}

// buryOrphans forgets those that have nothing left to do or to commit.
func (a *App) buryOrphans() {
	a.orphans = slices.DeleteFunc(a.orphans, func(p *partition) bool {
		if p.inFlight == 0 {
			p.claim.End()
		}
		return p.inFlight == 0
	})
}

// assignManually follows assign(), which calls no listener.
func (a *App) assignManually(tps []protocol.TopicPartition, cause sim.EventID) {
	gone := slices.DeleteFunc(slices.Clone(a.held), func(p *partition) bool { return slices.Contains(tps, p.tp) })
	a.abandon(gone, cause)
	a.release(gone)
	a.manual = len(tps) > 0
	for _, tp := range tps {
		a.hold(tp)
	}
}

func (a *App) pause(p *partition, reason pauseReason, on bool) {
	was := p.paused
	if p.paused &^= reason; on {
		p.paused |= reason
	}
	switch {
	case p.revoked:
	case was == 0 && p.paused != 0:
		a.consumer.SetPaused(p.tp, true)
	case was != 0 && p.paused == 0:
		a.consumer.SetPaused(p.tp, false)
	}
}

// throttle bounds the work in flight by pausing and resuming partitions.
func (a *App) throttle() {
	if !a.does.Model.KeepsPolling() {
		return
	}
	for _, p := range a.held {
		a.pause(p, byPressure, a.full(p))
	}
}

// full reports whether a partition should give no more records for now. Where
// order matters each keeps to its share of the limit, or the first to be polled
// would fill the pool with records that can only wait for one another.
func (a *App) full(p *partition) bool {
	limit := a.does.MaxInFlight
	return a.inFlight >= limit || a.does.Model != spec.Unordered && p.inFlight*len(a.held) >= limit
}
