package override

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// Overruling returns the first step that will undo an override, in a scenario
// that has it: one that gives the same key another value, for a consumer that it covers.
func Overruling(s *spec.Scenario, o spec.Override) (spec.Step, bool) {
	roster := spec.NewRoster(s)
	covered := func(m *spec.Member) bool { return o.Scope == "" || o.Scope == m.Name || o.Scope == m.Group }
	for _, step := range s.OnlySteps(spec.BaseVariant).Steps {
		members := roster.Apply(step)
		if step.At <= s.Duration && undoes(spec.ChangeIn(step.Action), o) && slices.ContainsFunc(members, covered) {
			return step, true
		}
	}
	return spec.Step{}, false
}

func undoes(c spec.Change, o spec.Override) bool {
	if o.Key == spec.ClientKey {
		return c.Client != "" && string(c.Client) != o.Value
	}
	table, name := o.Setting()
	set, removed := map[string]string(c.Config), c.RemoveConfig
	if table == spec.ProcessTable {
		set, removed = c.ProcessText(), c.RemoveProcess
	} else if table == nil || !table.OfClient {
		return false
	}
	if value, ok := set[name]; ok {
		return value != o.Value
	}
	return slices.Contains(removed, name) && o.Value != spec.Null
}
