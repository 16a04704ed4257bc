package engine

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// keptEvents is the fewest events that a run keeps, once it has had that many.
const keptEvents = 10_000

// mostPerGroup bounds a group's samples, and each of its rings of messages.
const mostPerGroup = 512

// archive is what a run keeps for Options.Keep. All of it is bounded.
type archive struct {
	run    *Run
	events []*trace.Event
	// dropped is set once events no longer starts at the beginning.
	dropped bool

	// perGroup is mostPerGroup, or less if there are very many groups. It is even.
	perGroup                   int
	pasts                      map[*group]*past
	nextSample, sampleInterval sim.Time
	// An event can come in the middle of a change, so its effect on the
	// timeline is read from a timer in the same instant.
	settle     *sim.Timer
	unsettled  []*consumer
	rebalanced []*past
	messages   uint64
}

func newArchive(r *Run) *archive {
	a := &archive{run: r, pasts: map[*group]*past{}, perGroup: mostPerGroup}
	for a.perGroup > 8 && a.perGroup*len(r.scenario.Groups) > 50*mostPerGroup {
		a.perGroup /= 2
	}
	a.sampleInterval = firstSampleInterval(r.scenario.Duration, a.perGroup)
	a.settle = r.clock.NewTimer(a.settleTimeline)
	return a
}

// Events returns the latest events, oldest first, if Options.Keep is set.
func (r *Run) Events() []*trace.Event {
	if r.kept == nil {
		return nil
	}
	return slices.Clip(r.kept.events)
}

func (a *archive) hear(e *trace.Event) {
	a.dropped = a.dropped || len(a.events) == 2*keptEvents
	a.events = appendBounded(a.events, e, keptEvents)
	if aboutRecord(e.Kind) {
		return
	}
	if c := a.run.consumers[e.Consumer]; c != nil {
		a.noteConsumer(c, e)
	}
	if e.Kind == trace.GroupState || e.Kind == trace.GroupDeleted {
		for _, g := range a.run.groups {
			if g.id == e.Group {
				a.noteState(a.past(g), e)
			}
		}
	}
}

// appendBounded keeps between keep and twice keep items, and never changes
// those of a slice that it has returned.
func appendBounded[T any](items []T, item T, keep int) []T {
	if len(items) >= 2*keep {
		items = slices.Clone(items[keep:])
	}
	return append(items, item)
}
