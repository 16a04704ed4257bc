package specfile

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// override returns a changed copy, for which it takes over the slice of steps.
// The values have been checked. At is where the file gives them, if it does.
func (d *decoder) override(s *spec.Scenario, set []spec.Override, at node) *spec.Scenario {
	c := *s
	c.Topics, c.Groups = slices.Clone(s.Topics), slices.Clone(s.Groups)
	for _, o := range set {
		e := edit{decoder: d, s: &c, Override: o}
		kind := e.apply()
		where := cmp.Or(at.find(scopedKey(o)), at)
		switch {
		case kind == "" && o.Scope != "":
			d.fail(where, "%s applies to the whole scenario; remove %s", o.Key, spelling.Quote(o.Scope+":"))
		case kind != "" && o.Scope != "" && !slices.Contains(e.scopes, o.Scope):
			d.fail(where, "%s: there is no %s %s%s", o.Key, kind, spelling.Quote(o.Scope), spelling.Hint(o.Scope, e.scopes, ""))
		case kind != "" && len(e.scopes) == 0:
			d.fail(where, "%s: the scenario has no %s to set it for", o.Key, kind)
		}
	}
	return &c
}

// edit applies one override to a scenario whose slices are its own.
type edit struct {
	decoder *decoder
	s       *spec.Scenario
	spec.Override
	// scopes gathers the names that the override could be limited to.
	scopes []string
}

func (e *edit) covers(name string) bool {
	e.scopes = append(e.scopes, name)
	return e.Scope == "" || e.Scope == name
}

// apply returns the kind of thing that the override's scope names, if it can have one.
func (e *edit) apply() nameKind {
	table, name, _ := tableOf(e.Key)
	number, _ := strconv.ParseInt(e.Value, 10, 64)
	set, remove := map[string]string{name: e.Value}, []string(nil)
	if e.Value == null && name == config.GroupID {
		set[name] = ""
	} else if e.Value == null {
		set, remove = nil, []string{name}
	}
	change := spec.Change{Config: set, RemoveConfig: remove}
	properties := func(p *config.Properties) { *p = spec.Settings{Config: *p}.With(change).Config }
	switch {
	case table == config.ConsumerTable:
		e.consumers(change)
		return whoName
	case table == spec.ProcessTable:
		e.consumers(spec.Change{Process: set, RemoveProcess: remove})
		return whoName
	case table == config.BrokerTable:
		properties(&e.s.Broker)
	case table == config.TopicTable:
		e.topics(func(t *spec.Topic) { properties(&t.Config) })
		return topicName
	case table == config.GroupTable:
		e.groups(func(g *spec.Group) {
			if e.covers(g.Name) {
				properties(&g.BrokerConfig)
			}
		})
		return groupName
	case name == "partitions":
		e.topics(func(t *spec.Topic) { t.Partitions = int(number) })
		return topicName
	case name == "consumers":
		e.resize(int(number))
		return groupName
	default:
		e.s.Seed = number
	}
	return ""
}

// eachAction lets change edit the steps of one kind.
func eachAction[T spec.Action](s *spec.Scenario, change func(*T)) {
	var a T
	for i := range s.Steps {
		if found, ok := s.Steps[i].Action.(T); ok {
			a = found
			change(&a)
			s.Steps[i].Action = a
		}
	}
}

func (e *edit) topics(change func(*spec.Topic)) {
	one := func(t *spec.Topic) {
		if e.covers(t.Name) {
			change(t)
		}
	}
	for i := range e.s.Topics {
		one(&e.s.Topics[i])
	}
	eachAction(e.s, func(a *spec.CreateTopic) { one(&a.Topic) })
}

func (e *edit) groups(change func(*spec.Group)) {
	one := func(g *spec.Group) {
		g.Consumers = slices.Clone(g.Consumers)
		change(g)
	}
	for i := range e.s.Groups {
		one(&e.s.Groups[i])
	}
	eachAction(e.s, func(a *spec.AddGroup) { one(&a.Group) })
}

// consumers changes what consumers start with. Steps that change settings
// later are part of the story, and stay as they are.
func (e *edit) consumers(c spec.Change) {
	e.groups(func(g *spec.Group) {
		all := e.covers(g.Name)
		if all {
			g.Settings = g.With(c)
		}
		for i := range g.Consumers {
			if member := &g.Consumers[i]; e.covers(member.Name) || all {
				member.Settings = member.With(c)
			}
		}
	})
	eachAction(e.s, func(a *spec.AddConsumer) {
		if e.covers(a.Name) || e.Scope == a.Group {
			a.Change = a.Change.Then(c)
		}
	})
}

// resize gives groups this many consumers. New ones start with the group's
// first. Surplus ones never start, and stay declared only if a step names them.
func (e *edit) resize(n int) {
	taken, inSteps := e.names()
	// A group's first start has to add the joiners, and its name must not stand for the surplus.
	joiners, kept := map[string][]string{}, map[string][]string{}
	groupOf, surplus := map[string]string{}, map[string]bool{}
	e.groups(func(g *spec.Group) {
		if !e.covers(g.Name) || len(taken) > 2*(spec.MaxConsumers+spec.MaxGroups) {
			return
		}
		groupOf[g.Name] = g.Name
		var names []string
		for i, c := range g.Consumers {
			if groupOf[c.Name], surplus[c.Name] = g.Name, i >= n; i < n {
				names = append(names, c.Name)
			}
		}
		like := g.Settings
		if len(g.Consumers) > 0 && !subscribes(like.Subscription) {
			like.Subscription = g.Consumers[0].Subscription
		}
		for i := len(g.Consumers) + 1; len(g.Consumers) < n; i++ {
			if name := numbered(g.Name, i); !taken[name] {
				taken[name], joiners[g.Name] = true, append(joiners[g.Name], name)
				g.Consumers = append(g.Consumers, spec.Consumer{Pos: g.Pos, Name: name, Settings: like})
			}
		}
		g.Consumers = slices.DeleteFunc(g.Consumers, func(c spec.Consumer) bool { return surplus[c.Name] && !inSteps[c.Name] })
		if len(g.Consumers) > n {
			kept[g.Name] = names
		}
	})
	steps := e.s.Steps[:0]
	for _, step := range e.s.Steps {
		if step.Action == nil {
			continue
		}
		if a, ok := step.Action.(spec.AddConsumer); ok && kept[a.Group] != nil {
			kept[a.Group] = append(kept[a.Group], a.Name)
		}
		_, starts := step.Action.(spec.Start)
		_, rolls := step.Action.(spec.Roll)
		nobody := false
		step.Action = e.decoder.visitAction(step.Action, func(string) {}, func(who *spec.Who) {
			var names spec.Who
			for _, name := range *who {
				if kept[name] != nil && (starts || rolls) {
					names = append(names, kept[name]...)
				} else if !surplus[name] || !starts && !rolls {
					names = append(names, name)
				}
			}
			for _, name := range *who {
				if group := groupOf[name]; starts && !slices.Contains(*who, group) {
					names = append(names, joiners[group]...)
				}
				if starts {
					delete(joiners, groupOf[name])
				}
			}
			*who, nobody = names, len(names) == 0
		})
		if !nobody {
			steps = append(steps, step)
		}
	}
	e.s.Steps = steps
}

// names returns the names of all groups and consumers, and those that steps
// name for something other than to start them.
func (e *edit) names() (taken, inSteps map[string]bool) {
	taken, inSteps = map[string]bool{}, map[string]bool{}
	e.groups(func(g *spec.Group) {
		taken[g.Name] = true
		for _, c := range g.Consumers {
			taken[c.Name] = true
		}
	})
	eachAction(e.s, func(a *spec.AddConsumer) { taken[a.Name] = true })
	eachAction(e.s, func(a *spec.ConsoleConsumer) { taken[a.Name] = true })
	note := func(name string) { inSteps[name] = true }
	for _, step := range e.s.Steps {
		if _, starts := step.Action.(spec.Start); !starts && step.Action != nil {
			e.decoder.visitAction(step.Action, note, func(who *spec.Who) {
				for _, name := range *who {
					note(name)
				}
			})
		}
	}
	return taken, inSteps
}

// visitAction shows an action's consumers, and returns it as who has left it.
func (d *decoder) visitAction(a spec.Action, consumer func(string), who func(*spec.Who)) spec.Action {
	return d.visit(a, &visitor{who: who, partition: func(protocol.TopicPartition) {}, name: func(kind nameKind, name string) {
		if kind == consumerName {
			consumer(name)
		}
	}}).get()
}
