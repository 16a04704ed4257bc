package invariant

import (
	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
)

// DefaultSize is how far a search goes unless told otherwise. It is enough to
// break every invariant that one of Kafka's assignors does not promise.
const DefaultSize = 11

// A Verdict says how far an invariant holds.
type Verdict int

const (
	// Holds means that no history broke it.
	Holds Verdict = iota
	// HoldsWithSameTopics means that it broke only where subscriptions differ.
	HoldsWithSameTopics
	// Broken means that it broke even with identical subscriptions.
	Broken
)

func (v Verdict) String() string { return [...]string{"yes", "same", "no"}[v] }

// A Finding is the outcome of a search for one invariant.
type Finding struct {
	Invariant Invariant
	Verdict   Verdict
	// Smallest is the smallest history that shows the verdict, or nil if it holds.
	Smallest *Violation
}

// Search tries every small history up to a size, smallest first. It returns a
// finding for each invariant, and how many histories there were.
func Search(a assignors.Assignor, invariants []Invariant, maxSize int) (findings []Finding, histories int) {
	for _, i := range invariants {
		findings = append(findings, Finding{Invariant: i})
	}
	for h := range smallHistories(maxSize) {
		histories++
		if a.Protocol() == assignors.BrokerSide {
			h = oneByOne(h)
		}
		shows := HoldsWithSameTopics // what a violation here would show
		if sameTopics(h) {
			shows = Broken
		}
		var played []history.Rebalance
		for n := range findings {
			f := &findings[n]
			if f.Verdict >= shows || f.Invariant.sameTopicsOnly && shows != Broken {
				continue
			}
			if played == nil {
				played = history.Play(a, h)
			}
			if v := f.Invariant.violation(a, h, played); v != nil {
				f.Verdict, f.Smallest = shows, v
			}
		}
	}
	return findings, histories
}
