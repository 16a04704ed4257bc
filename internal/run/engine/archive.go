package engine

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// keptEvents is the fewest events that a run keeps, once it has had that many.
const keptEvents = 10_000

// mostPerGroup bounds a group's samples, and each of its rings of messages.
const mostPerGroup = 512

// archive is what a run keeps for Options.Keep. All of it is bounded.
// A nil archive has nothing to show.
type archive struct {
	observer *observer
	events   []*trace.Event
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

func newArchive(o *observer, s *spec.Scenario) *archive {
	a := &archive{observer: o, pasts: map[*group]*past{}, perGroup: mostPerGroup}
	for a.perGroup > 8 && a.perGroup*len(s.Groups) > 50*mostPerGroup {
		a.perGroup /= 2
	}
	a.sampleInterval = firstSampleInterval(s.Duration, a.perGroup)
	a.settle = o.clock.NewTimer(a.settleTimeline)
	return a
}

// Events returns the latest events, oldest first, if Options.Keep is set.
func (a *archive) Events() []*trace.Event {
	if a == nil {
		return nil
	}
	return slices.Clip(a.events)
}

func (a *archive) hear(e *trace.Event) {
	a.dropped = a.dropped || len(a.events) == 2*keptEvents
	a.events = appendBounded(a.events, e, keptEvents)
	if e.Kind.PerRecord() {
		return
	}
	if c := a.observer.consumers[e.Consumer]; c != nil {
		a.noteConsumer(c, e)
	}
	if e.Kind == trace.GroupState || e.Kind == trace.GroupDeleted {
		for _, g := range a.observer.groups {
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
