// Package timemachine moves a run back and forth in time and changes its
// history. A run only goes forward, so going back is playing again from the
// start. Every move is made in slices of wall time, so that its caller can
// answer keys and draw progress in between.
package timemachine

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Machine keeps one run for each variant on show, all on one clock.
type Machine struct {
	own   []assignors.Assignor
	parse specfile.Options

	history
	undo, redo []bookmark
	// saved is the live steps as they were last saved.
	saved []string

	// sources holds each variant's scenario, and runs its run.
	sources []*spec.Scenario
	runs    []*engine.Run
	trip    *trip
}

// trip is a move that is under way.
type trip struct {
	// runs are new ones if the trip goes back, so that the present stays on
	// show, and survives if the trip is cancelled.
	runs     []*engine.Run
	from, to sim.Time
	stop     func(*trace.Event) bool
	hit      *trace.Event
}

// New returns a machine at the first instant of a scenario. Own holds the
// user's assignors.
func New(s *spec.Scenario, own []assignors.Assignor) (*Machine, error) {
	m := &Machine{own: own, parse: specfile.Options{Assignors: engine.CustomNames(own)}}
	return m, m.adopt(history{base: s, end: s.Duration, variants: []string{spec.BaseVariant}}, 0)
}

// Runs returns the runs on show, in the order of Variants.
func (m *Machine) Runs() []*engine.Run { return m.runs }

// Variants names the variants on show.
func (m *Machine) Variants() []string { return m.variants }

// Now returns the instant on show.
func (m *Machine) Now() sim.Time { return m.runs[0].Now() }

// End returns the scenario's duration.
func (m *Machine) End() sim.Time { return m.end }

// Err returns what has stopped a run before its end, if anything has.
func (m *Machine) Err() error {
	for _, r := range m.runs {
		if err := r.Err(); err != nil {
			return err
		}
	}
	return nil
}

// adopt makes a history the present one, and sets out for an instant in it.
func (m *Machine) adopt(h history, at sim.Time) error {
	sources, err := h.sources(m.parse)
	if err != nil {
		return err
	}
	m.history, m.sources, m.trip = h, sources, nil
	m.runs = m.start()
	m.Seek(at, nil)
	return nil
}

func (m *Machine) start() []*engine.Run {
	runs := make([]*engine.Run, len(m.sources))
	for i, s := range m.sources {
		runs[i] = engine.New(s, engine.Options{Assignors: m.own, Keep: true, OnEvent: m.observe})
	}
	return runs
}

func (m *Machine) observe(e *trace.Event) {
	if t := m.trip; t != nil && t.stop != nil && t.hit == nil && t.stop(e) {
		t.hit = e
	}
}

// Seek sets out for an instant; Work gets there. Going forward, the trip ends
// early at the instant of an event for which stop, if given, returns true.
func (m *Machine) Seek(to sim.Time, stop func(*trace.Event) bool) {
	to = min(max(to, 0), m.end)
	runs := m.runs
	if to < m.Now() {
		if stop = nil; m.trip != nil && m.trip.runs[0].Now() <= to {
			runs = m.trip.runs
		} else {
			m.trip = nil
			runs = m.start()
		}
	}
	m.trip = &trip{runs: runs, from: runs[0].Now(), to: to, stop: stop}
}

// Work goes on with the trip for about budget of wall time. It reports whether
// the trip is over, and the event that ended it early, if one did.
func (m *Machine) Work(budget time.Duration) (over bool, hit *trace.Event) {
	t := m.trip
	if t == nil {
		return true, nil
	}
	deadline := time.Now().Add(budget)
	for n := 1; ; n++ {
		next := t.to
		for _, r := range t.runs {
			next = min(next, max(r.NextActivity(), r.Now()))
		}
		for _, r := range t.runs {
			r.AdvanceTo(next)
		}
		if next == t.to || t.hit != nil {
			m.runs, m.trip = t.runs, nil
			return true, t.hit
		}
		if n%32 == 0 && time.Now().After(deadline) {
			return false, nil
		}
	}
}

// Cancel ends the trip: where it has got to if it goes forward, and where it
// began if it goes back.
func (m *Machine) Cancel() { m.trip = nil }

// Seeking reports whether a trip is under way.
func (m *Machine) Seeking() bool { return m.trip != nil }

// Target returns where the trip is heading, or Now if there is none.
func (m *Machine) Target() sim.Time {
	if m.trip == nil {
		return m.Now()
	}
	return m.trip.to
}

// Progress returns the share of the trip that is behind it.
func (m *Machine) Progress() float64 {
	t := m.trip
	if t == nil || t.to == t.from {
		return 1
	}
	return float64(t.runs[0].Now()-t.from) / float64(t.to-t.from)
}

// Show picks the variants to play side by side.
func (m *Machine) Show(variants ...string) error {
	h := m.history
	h.variants = slices.Clone(variants)
	return m.adopt(h, m.Target())
}

// Steps returns the steps of the first variant on show.
func (m *Machine) Steps() []spec.Step { return m.sources[0].Steps }
