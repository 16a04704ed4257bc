package tui

import (
	"fmt"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// speeds holds the virtual time that can pass in a second.
var speeds = []time.Duration{
	time.Millisecond, 10 * time.Millisecond, 100 * time.Millisecond, 500 * time.Millisecond,
	time.Second, 2 * time.Second, 5 * time.Second, 10 * time.Second, 30 * time.Second,
	time.Minute, 5 * time.Minute, 20 * time.Minute, time.Hour, 6 * time.Hour,
}

// speed is how wall time becomes virtual time.
type speed struct {
	// index is its place in speeds, and natural is where it started.
	index, natural int
}

// speedFor picks the slowest speed that plays a run within two minutes.
func speedFor(s *Source) *speed {
	i := slices.Index(speeds, time.Second)
	for !s.endless && i+1 < len(speeds) && s.Scenario.Duration > 120*speeds[i] {
		i++
	}
	return &speed{index: i, natural: i}
}

// virtual returns the virtual time that passes in some wall time.
func (v *speed) virtual(wall time.Duration) time.Duration {
	return time.Duration(wall.Seconds() * float64(speeds[v.index]))
}

// second returns what a second of play is worth in seeks and highlights, which
// at a high speed would otherwise cover the whole run.
func (v *speed) second(end sim.Time) time.Duration {
	return min(speeds[v.index], max(end/50, time.Second))
}

func (v *speed) String() string {
	switch s := speeds[v.index]; {
	case s < time.Second:
		return fmt.Sprintf("1/%d×", time.Second/s)
	case s < time.Minute:
		return fmt.Sprintf("%d×", s/time.Second)
	default:
		return sim.Span(s).String() + "/s"
	}
}
