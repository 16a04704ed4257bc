package timemachine

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// history is all that decides what a run does. It is never changed in place.
type history struct {
	base *spec.Scenario
	// live holds the steps taken on top of base, in order of time.
	live     []spec.Step
	end      sim.Time
	variants []string
}

// bookmark is a history to return to, and an instant in it.
type bookmark struct {
	history
	at sim.Time
}

func (h history) scenario() *spec.Scenario {
	s := *h.base
	s.Duration = h.end
	s.Steps = slices.Concat(h.base.Steps, h.live)
	slices.SortStableFunc(s.Steps, func(a, b spec.Step) int { return cmp.Compare(a.At, b.At) })
	return &s
}

func (h history) sources(o specfile.Options) ([]*spec.Scenario, error) {
	sources := make([]*spec.Scenario, len(h.variants))
	for i, name := range h.variants {
		var err error
		if sources[i], err = specfile.Variant(h.scenario(), name, o); err != nil {
			return nil, err
		}
	}
	return sources, nil
}

// with returns the history with one more live step, written as in a file.
func (h history) with(line string, at sim.Time, o specfile.Options) (history, error) {
	step, err := specfile.ParseStep(line, h.scenario(), at, o)
	if err != nil {
		return h, err
	}
	h.live = append(slices.Clip(h.live), step)
	return h, nil
}

// Scenario returns the scenario with the live steps in it. Run from the
// start, it gives the trace that is on show.
func (m *Machine) Scenario() *spec.Scenario { return m.scenario() }

// Forked returns when the first live step was taken, or sim.Never.
func (m *Machine) Forked() sim.Time {
	if len(m.live) == 0 {
		return sim.Never
	}
	return m.live[0].At
}

// Act takes steps at the next millisecond, as one change that Undo takes back,
// and sets out for that instant. Live steps later than now belong to another
// future: it drops them and says how many. At the end it makes the run longer.
func (m *Machine) Act(lines []string, onNotice func(specfile.Notice)) (dropped int, err error) {
	m.Cancel()
	before := bookmark{m.history, m.Now()}
	at := before.at.Truncate(time.Millisecond) + time.Millisecond
	h := m.history
	h.live = slices.DeleteFunc(slices.Clone(h.live), func(s spec.Step) bool { return s.At > before.at })
	kept := len(h.live)
	dropped = len(m.live) - kept
	if at > h.end {
		if h, err = m.longer(h); err != nil {
			return 0, err
		}
	}
	options := m.parse
	options.OnNotice = onNotice
	for _, line := range lines {
		if h, err = h.with(line, at, options); err != nil {
			return 0, err
		}
	}
	if dropped > 0 || h.end != m.end {
		err = m.adopt(h, at)
	} else {
		err = m.insert(h, h.live[kept:], at)
	}
	if err == nil {
		m.undo, m.redo = append(m.undo, before), nil
	}
	return dropped, err
}

// insert is adopt for steps that lie ahead of the runs, which need no replay.
func (m *Machine) insert(h history, steps []spec.Step, at sim.Time) error {
	sources, err := h.sources(m.parse)
	if err != nil {
		return err
	}
	m.history, m.sources = h, sources
	for _, r := range m.runs {
		for _, step := range steps {
			r.Insert(step)
		}
	}
	m.Seek(at, nil)
	return nil
}

// longer doubles a history's duration, if a file could still hold the result.
func (m *Machine) longer(h history) (history, error) {
	h.end += max(h.end, time.Minute)
	if _, _, err := specfile.Parse("the longer run", specfile.Encode(h.scenario()), m.parse); err != nil {
		return h, fmt.Errorf("the run cannot be made longer: %w", err)
	}
	return h, nil
}

// Extend makes the run go on for as long again.
func (m *Machine) Extend() error {
	h, err := m.longer(m.history)
	if err != nil {
		return err
	}
	return m.adopt(h, m.Target())
}

// Undo takes back the last Act, and sets out for the instant before it.
func (m *Machine) Undo() error { return m.swap(&m.undo, &m.redo, "there is nothing to undo") }

// Redo takes back the last Undo.
func (m *Machine) Redo() error { return m.swap(&m.redo, &m.undo, "there is nothing to redo") }

func (m *Machine) swap(from, to *[]bookmark, none string) error {
	if len(*from) == 0 {
		return errors.New(none)
	}
	last := len(*from) - 1
	here, there := bookmark{m.history, m.Target()}, (*from)[last]
	if there.base == m.base {
		there.variants = m.variants
	}
	if err := m.adopt(there.history, there.at); err != nil {
		return err
	}
	*from, *to = (*from)[:last], append(*to, here)
	return nil
}

// Replace puts another scenario under the live steps, as when its file has
// changed. It returns those steps that no longer fit; Undo brings them back.
func (m *Machine) Replace(s *spec.Scenario) (dropped int, err error) {
	before := bookmark{m.history, m.Target()}
	h := history{base: s, end: s.Duration, variants: []string{spec.BaseVariant}}
	if m.end != m.base.Duration {
		h.end = max(h.end, m.end)
	}
	missing := func(name string) bool {
		return name != spec.BaseVariant && !slices.ContainsFunc(s.Variants, func(v spec.Variant) bool { return v.Name == name })
	}
	if !slices.ContainsFunc(m.variants, missing) {
		h.variants = m.variants
	}
	for _, step := range m.live {
		if h, err = h.with(specfile.FormatStep(step.Action), step.At, m.parse); err != nil {
			dropped++
		}
	}
	if err := m.adopt(h, before.at); err != nil {
		return 0, err
	}
	m.undo, m.redo = nil, nil
	if dropped > 0 {
		m.undo = []bookmark{before}
	}
	return dropped, nil
}

// Compare adds a variant to the scenario, and plays it beside the base.
func (m *Machine) Compare(v spec.Variant) error {
	h, base := m.history, *m.base
	base.Variants = append(slices.Clip(base.Variants), v)
	h.base, h.variants = &base, []string{spec.BaseVariant, v.Name}
	return m.adopt(h, m.Target())
}

func (h history) liveText() []string {
	var lines []string
	for _, s := range h.live {
		lines = append(lines, s.At.String()+" "+specfile.FormatStep(s.Action))
	}
	return lines
}

// Unsaved returns how many live steps would be lost by leaving now.
func (m *Machine) Unsaved() (n int) {
	for _, line := range m.liveText() {
		if !slices.Contains(m.saved, line) {
			n++
		}
	}
	return n
}

// Saved notes that Scenario has been written to a file. If that is the file
// being played, the live steps are now part of it.
func (m *Machine) Saved(overBase bool) {
	m.saved = m.liveText()
	if overBase {
		m.base, m.live = m.scenario(), nil
	}
}
