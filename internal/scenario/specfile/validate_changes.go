package specfile

import (
	"maps"
	"reflect"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// cohort is those of a group's consumers that checkSettings cannot tell apart,
// so that a step on a large group is checked once.
type cohort struct {
	settings *spec.Settings
	size     int
	// private is set while nothing else refers to settings or its maps.
	private bool
}

// change works in place, since a file can have a hundred thousand such steps.
func (k *cohort) change(c spec.Change) {
	if !k.private {
		own := spec.Settings{Subscription: k.settings.Subscription, Config: config.Properties{}, Process: spec.ProcessKeys{}}
		maps.Copy(own.Config, k.settings.Config)
		maps.Copy(own.Process, k.settings.Process)
		k.settings, k.private = &own, true
	}
	for _, key := range c.RemoveConfig {
		delete(k.settings.Config, key)
	}
	for _, key := range c.RemoveProcess {
		delete(k.settings.Process, key)
	}
	maps.Copy(k.settings.Config, c.Config)
	maps.Copy(k.settings.Process, c.Process)
}

func checkedAlike(a, b *spec.Settings) bool {
	return a == b || a.Config[config.AutoCommit] == b.Config[config.AutoCommit] && maps.Equal(a.Process, b.Process) && reflect.DeepEqual(a.Subscription, b.Subscription)
}

func (g *groupState) newCohort(s *spec.Settings) *cohort {
	g.cohorts = append(g.cohorts, &cohort{settings: s, size: 1})
	return g.cohorts[len(g.cohorts)-1]
}

func touches(c spec.Change, properties ...string) bool {
	return slices.ContainsFunc(properties, func(name string) bool {
		_, set := c.Config[name]
		return set || slices.Contains(c.RemoveConfig, name)
	})
}

// change follows a step that changes settings, and checks what comes of it.
func (v *validator) change(who spec.Who, c spec.Change) {
	// No check here looks at any other property.
	behaviour := touches(c, config.AutoCommit) || len(c.Process)+len(c.RemoveProcess) > 0
	identity := touches(c, config.GroupID, "group.instance.id", "group.protocol")
	if !behaviour && !identity {
		return
	}
	after, checked := map[*spec.Settings]*spec.Settings{}, map[*spec.Settings]bool{}
	changed := func(before *spec.Settings) *spec.Settings {
		if after[before] == nil {
			after[before] = new(before.With(c))
		}
		return after[before]
	}
	for _, name := range who {
		members, cohorts := v.named(name)
		if behaviour && len(who) == 1 && len(cohorts) == 1 {
			cohorts[0].change(c)
			v.checkSettings(cohorts[0].settings)
		} else if behaviour {
			for _, k := range cohorts {
				if k.settings, k.private = changed(k.settings), false; !checked[k.settings] {
					checked[k.settings] = true
					v.checkSettings(k.settings)
				}
			}
		}
		for i := 0; identity && i < len(members); i++ {
			m := members[i]
			m.identity = changed(m.identity)
			v.checkIdentity(m.name, m.group, m.identity)
		}
	}
}

// named returns the consumers that a name stands for, and cohorts that hold no others.
func (v *validator) named(name string) ([]*consumerState, []*cohort) {
	if g := v.groups[name]; g != nil && g.settings != nil {
		return g.members, g.cohorts
	}
	m := v.consumers[name]
	if m == nil || m.cohort == nil {
		return nil, nil
	}
	if m.cohort.size > 1 {
		m.cohort.size, m.cohort.private = m.cohort.size-1, false
		m.cohort = v.groups[m.group].newCohort(m.cohort.settings)
	}
	return []*consumerState{m}, []*cohort{m.cohort}
}
