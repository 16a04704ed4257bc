package override

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// changeClient has consumers start on another client. What steps later set for
// them is put in its terms too, until a step chooses a client itself.
func (e *edit) changeClient(client *config.Client) {
	e.leftOut = map[string]bool{}
	note := func(leftOut []string) {
		for _, setting := range leftOut {
			e.leftOut[setting] = true
		}
	}
	covered := func(m *spec.Member) bool { return e.Scope == "" || e.Scope == m.Name || e.Scope == m.Group }
	noteStarts := func(members []*spec.Member) {
		for _, m := range members {
			if covered(m) {
				_, leftOut := m.Next.OnClient(client)
				note(leftOut)
			}
		}
	}
	roster := spec.NewRoster(e.s)
	noteStarts(roster.Members)
	switched := map[*spec.Member]bool{}
	for i, step := range e.s.Steps {
		declared := len(roster.Members)
		members := roster.Apply(step)
		noteStarts(roster.Members[declared:])
		change := spec.ChangeIn(step.Action)
		if change.Client != "" {
			for _, m := range members {
				switched[m] = true
			}
		} else if !slices.ContainsFunc(members, func(m *spec.Member) bool { return switched[m] || !covered(m) }) {
			moved, leftOut := change.OnClient(client)
			note(leftOut)
			e.s.Steps[i].Action = withChange(step.Action, moved)
		}
	}
	e.consumers(spec.Change{Client: client.Name})
}

func withChange(a spec.Action, c spec.Change) spec.Action {
	if roll, ok := a.(spec.Roll); ok {
		roll.Change = c
		return roll
	}
	if configure, ok := a.(spec.Configure); ok {
		configure.Change = c
		return configure
	}
	return a
}
