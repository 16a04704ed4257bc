package override

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// resizing gives groups a number of consumers. New ones start with the group's
// first. Surplus ones never start, and stay declared only if a step names them.
type resizing struct {
	// taken holds the names of all groups and consumers, and inSteps those that
	// steps name for something other than to start them.
	taken, inSteps, surplus map[string]bool
	groupOf                 map[string]string
	// joiners holds each group's new consumers, until a step starts them. kept
	// holds what a group's name stands for, where surplus ones stay declared.
	joiners, kept map[string]spec.Who
}

func (e *edit) resize(n int) {
	r := &resizing{taken: map[string]bool{}, inSteps: map[string]bool{}, surplus: map[string]bool{},
		groupOf: map[string]string{}, joiners: map[string]spec.Who{}, kept: map[string]spec.Who{}}
	r.collectNames(e)
	e.groups(func(g *spec.Group) {
		// Far past the limits, which validation reports, there is no point in adding more.
		if e.covers(g.Name) && len(r.taken) <= 2*(spec.MaxConsumers+spec.MaxGroups) {
			r.resize(g, n)
		}
	})
	steps := e.s.Steps[:0]
	for _, step := range e.s.Steps {
		step.Action = r.follow(step.Action)
		if step.Action != nil {
			steps = append(steps, step)
		}
	}
	e.s.Steps = steps
}

func (r *resizing) collectNames(e *edit) {
	e.groups(func(g *spec.Group) {
		r.taken[g.Name] = true
		for _, c := range g.Consumers {
			r.taken[c.Name] = true
		}
	})
	eachAction(e.s, func(a *spec.AddConsumer) { r.taken[a.Name] = true })
	eachAction(e.s, func(a *spec.ConsoleConsumer) { r.taken[a.Name] = true })
	for _, step := range e.s.Steps {
		if _, starts := step.Action.(spec.Start); starts {
			continue
		}
		named := step.References()
		for _, name := range named.Who {
			r.inSteps[name] = true
		}
		for _, name := range named.Names {
			if name.Kind == spec.ConsumerName {
				r.inSteps[name.Text] = true
			}
		}
	}
}

func (r *resizing) resize(g *spec.Group, n int) {
	r.groupOf[g.Name] = g.Name
	var wanted spec.Who
	for i, c := range g.Consumers {
		r.groupOf[c.Name] = g.Name
		r.surplus[c.Name] = i >= n
		if i < n {
			wanted = append(wanted, c.Name)
		}
	}
	like := g.Settings
	if len(g.Consumers) > 0 && !like.Subscription.IsSet() {
		like.Subscription = g.Consumers[0].Subscription
	}
	for i := len(g.Consumers) + 1; len(g.Consumers) < n; i++ {
		if name := g.Numbered(i); !r.taken[name] {
			r.taken[name] = true
			r.joiners[g.Name] = append(r.joiners[g.Name], name)
			g.Consumers = append(g.Consumers, spec.Consumer{Pos: g.Pos, Name: name, Settings: like})
		}
	}
	g.Consumers = slices.DeleteFunc(g.Consumers, func(c spec.Consumer) bool { return r.surplus[c.Name] && !r.inSteps[c.Name] })
	if len(g.Consumers) > n {
		r.kept[g.Name] = wanted
	}
}

// follow returns a step as it has to be now, or nil if it would start nobody.
func (r *resizing) follow(action spec.Action) spec.Action {
	if a, ok := action.(spec.AddConsumer); ok && r.kept[a.Group] != nil {
		r.kept[a.Group] = append(r.kept[a.Group], a.Name)
	}
	if a, ok := action.(spec.Start); ok {
		a.Who = append(r.withoutSurplus(a.Who), r.takeJoiners(a.Who)...)
		return unlessNobody(a, a.Who)
	}
	if a, ok := action.(spec.Roll); ok {
		a.Who = r.withoutSurplus(a.Who)
		return unlessNobody(a, a.Who)
	}
	return action
}

func unlessNobody(a spec.Action, who spec.Who) spec.Action {
	if len(who) == 0 {
		return nil
	}
	return a
}

func (r *resizing) withoutSurplus(who spec.Who) (names spec.Who) {
	for _, name := range who {
		if r.kept[name] != nil {
			names = append(names, r.kept[name]...)
		} else if !r.surplus[name] {
			names = append(names, name)
		}
	}
	return names
}

// takeJoiners returns the new consumers that a group's first start has to name as well.
func (r *resizing) takeJoiners(who spec.Who) (names spec.Who) {
	for _, name := range who {
		group := r.groupOf[name]
		if len(r.joiners[group]) > 0 && !slices.Contains(who, group) {
			names = append(names, r.joiners[group]...)
		}
		delete(r.joiners, group)
	}
	return names
}
