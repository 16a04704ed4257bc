package export

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/trace"
)

// maxStoryEvents is how many events of each rank a story keeps. A long run has
// millions, and its routine must not crowd out its trouble.
const maxStoryEvents = 1000

// A Story collects the events worth telling. The zero value is ready to use.
type Story struct {
	// Group, if set, leaves out the events of other groups.
	Group string

	byRank [ranks][]*trace.Event
	total  int
}

// The ranks of events, those most worth the space first.
const (
	rankTrouble = iota
	rankStep
	rankWarning
	rankAssigned
	rankOther
	ranks
)

func rank(e *trace.Event) int {
	switch {
	case e.Kind.Level() == trace.Trouble:
		return rankTrouble
	case e.Kind == trace.Step:
		return rankStep
	case e.Kind.Level() == trace.Warning:
		return rankWarning
	case e.Kind == trace.Assigned:
		return rankAssigned
	}
	return rankOther
}

// Hear is told each event of the run.
func (s *Story) Hear(e *trace.Event) {
	elsewhere := s.Group != "" && e.Group != "" && e.Group != s.Group
	if elsewhere || e.Kind.Level() == trace.Detail || e.Kind == trace.Question {
		return
	}
	s.total++
	if r := rank(e); len(s.byRank[r]) < maxStoryEvents {
		s.byRank[r] = append(s.byRank[r], e)
	}
}

// best returns at most n events, in order, and how many that leaves out.
func (s *Story) best(n int) (events []*trace.Event, omitted int) {
	for r, list := range s.byRank {
		room := n - len(events)
		if r == rankTrouble {
			room -= min(len(s.byRank[rankStep]), n/2) // the steps explain the trouble
		}
		events = append(events, list[:min(len(list), room)]...)
	}
	slices.SortFunc(events, func(a, b *trace.Event) int { return cmp.Compare(a.ID, b.ID) })
	return events, s.total - len(events)
}
