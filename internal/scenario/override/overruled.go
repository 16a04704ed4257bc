package override

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// Overruling returns the first step that will undo an override, in a scenario
// that has it: one that gives the same key another value, for a consumer that it covers.
func Overruling(s *spec.Scenario, o spec.Override) (spec.Step, bool) {
	roster := spec.NewRoster(s)
	covered := func(m *spec.Member) bool { return o.Scope == "" || o.Scope == m.Name || o.Scope == m.Group }
	for _, step := range s.OnlySteps(spec.BaseVariant).Steps {
		members := roster.Apply(step)
		if step.At <= s.Duration && undoes(changeIn(step), o) && slices.ContainsFunc(members, covered) {
			return step, true
		}
	}
	return spec.Step{}, false
}

// changeIn leaves out add-consumer, whose own settings give way to an override.
func changeIn(step spec.Step) spec.Change {
	if a, ok := step.Action.(spec.Roll); ok {
		return a.Change
	}
	a, _ := step.Action.(spec.Configure)
	return a.Change
}

func undoes(c spec.Change, o spec.Override) bool {
	table, name := o.Setting()
	set, removed := map[string]string(c.Config), c.RemoveConfig
	if table == spec.ProcessTable {
		set, removed = c.ProcessText(), c.RemoveProcess
	} else if table != config.ConsumerTable {
		return false
	}
	if value, ok := set[name]; ok {
		return value != o.Value
	}
	return slices.Contains(removed, name) && o.Value != spec.Null
}
