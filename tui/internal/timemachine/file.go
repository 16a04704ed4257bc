package timemachine

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// Unsaved returns how many live steps would be lost by leaving now.
func (m *Machine) Unsaved() (n int) {
	for _, s := range m.live {
		if !s.saved {
			n++
		}
	}
	return n
}

// Saved notes that Scenario has been written to a file, and whether that is the
// file being played. Steps that are set aside were not part of it.
func (m *Machine) Saved(overBase bool) {
	for _, s := range m.everyStep() {
		switch {
		case overBase:
			s.filed = m.steps[s]
			s.saved = s.filed != nil
		case s.filed == nil:
			s.saved = m.steps[s] != nil
		}
	}
	if overBase {
		base := *m.base
		base.Duration = m.End()
		m.base = &base
		m.extended = 0
	}
}

// everyStep returns the live steps, and those that Undo or Redo could bring back.
func (m *Machine) everyStep() (all []*liveStep) {
	seen := map[*liveStep]bool{}
	for _, b := range slices.Concat([]bookmark{{live: m.live}}, m.undo, m.redo) {
		for _, s := range b.live {
			if !seen[s] {
				all = append(all, s)
			}
			seen[s] = true
		}
	}
	return all
}

// Reloaded takes the file being played as it is now, and returns it without the
// live steps that were saved in it: they stay live, so that they can be undone
// and do not run twice. One that has been edited or deleted there is forgotten.
func (m *Machine) Reloaded(file *spec.Scenario) *spec.Scenario {
	s := *file
	for _, live := range m.everyStep() {
		if rest, ok := without(s.Steps, live.filed); ok {
			s.Steps = rest
		} else {
			m.forget(live)
		}
	}
	return &s
}

// without removes some steps, and reports whether all were there.
func without(steps, some []spec.Step) ([]spec.Step, bool) {
	for _, step := range some {
		i := slices.IndexFunc(steps, func(s spec.Step) bool {
			return s.At == step.At && s.Variant == step.Variant && specfile.FormatStep(s.Action) == specfile.FormatStep(step.Action)
		})
		if i < 0 {
			return nil, false
		}
		steps = slices.Concat(steps[:i], steps[i+1:])
	}
	return steps, true
}

func (m *Machine) forget(step *liveStep) {
	drop := func(live []*liveStep) []*liveStep {
		return slices.DeleteFunc(slices.Clone(live), func(s *liveStep) bool { return s == step })
	}
	m.live = drop(m.live)
	delete(m.steps, step)
	for _, stack := range [][]bookmark{m.undo, m.redo} {
		for i := range stack {
			stack[i].live = drop(stack[i].live)
		}
	}
}
