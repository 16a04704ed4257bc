package engine

import (
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// perform carries out a step. One on consumers makes an event for each of
// them, so that a chain of causes names just the one concerned.
func (r *Run) perform(step *spec.Step) {
	if step.Variant != "" && step.Variant != spec.BaseVariant {
		return
	}
	r.stepping = step
	defer func() { r.stepping = nil }()

	switch a := step.Action.(type) {
	case spec.Start:
		r.each(a, a.Who, r.start)
	case spec.Stop:
		r.each(a, a.Who, r.stop)
	case spec.Crash:
		r.each(a, a.Who, r.crash)
	case spec.Freeze:
		r.eachRunning(a, a.Who, func(c *consumer) {
			c.process.thawsAt = max(c.process.thawsAt, sim.Add(step.At, a.For))
			c.process.Freeze(a.For, r.announce(c, "%s freezes for %s: all of its threads stand still", sim.Span(a.For)))
		})
	case spec.Stall:
		r.eachRunning(a, a.Who, func(c *consumer) {
			c.process.Stall(a.For, r.announce(c, "%s stalls for %s: it stops polling, but its heartbeats go on", sim.Span(a.For)))
		})
	case spec.Pause:
		r.eachRunning(a, a.Who, func(c *consumer) {
			c.process.Pause(r.announce(c, "%s pauses its partitions: it goes on polling, but gets no records"))
		})
	case spec.Resume:
		r.eachRunning(a, a.Who, func(c *consumer) { c.process.Resume(r.announce(c, "%s resumes its partitions")) })
	case spec.Subscribe:
		r.eachRunning(a, a.Who, func(c *consumer) {
			r.follow(c.group, a.Subscription)
			c.process.Subscribe(a.Subscription, r.announce(c, "%s %s", describeSubscription(a.Subscription)))
		})
	case spec.Seek:
		r.eachRunning(a, a.Who, func(c *consumer) {
			c.process.Seek(a, r.announce(c, "%s is told to seek to %s", describeTarget(a.To)))
		})
	case spec.Configure:
		r.each(a, a.Who, func(c *consumer) {
			c.settings = c.settings.With(a.Change)
			r.announce(c, "%s will next start with %s", describeChange(a.Change))
		})
	case spec.Roll:
		r.startRoll(a)
	case spec.Disconnect:
		r.each(a, a.Who, func(c *consumer) { r.disconnect(c, a) })
	case spec.Reconnect:
		r.each(a, a.Who, r.reconnect)
	case spec.Delay:
		r.each(a, a.Who, func(c *consumer) { r.delay(c, a) })
	case spec.AddGroup:
		r.addGroup(a)
	case spec.AddConsumer:
		r.addConsumer(a)
	case spec.ConsoleConsumer:
		r.addConsole(a)
	case spec.SlowService:
		r.trace.Emit(describe(a))
		r.world.SlowService(a)
	case spec.Say:
		r.trace.Emit(trace.Event{Kind: trace.Narration, Text: trace.Say("%s", strings.TrimSpace(a.Text))})
	case spec.Ask:
		r.trace.Emit(trace.Event{Kind: trace.Question, Text: trace.Say("%s", strings.TrimSpace(a.Question))})
	case spec.Expect:
		r.expect(step, a)
	default:
		r.cluster.Apply(a, r.trace.Emit(describe(a)))
	}
}

func (r *Run) each(a spec.Action, who spec.Who, do func(*consumer)) {
	for _, c := range r.resolve(a.Verb(), who) {
		do(c)
	}
}

func (r *Run) eachRunning(a spec.Action, who spec.Who, do func(*consumer)) {
	r.each(a, who, func(c *consumer) {
		if c.process == nil {
			r.ignoreAbsent(a.Verb(), c)
			return
		}
		do(c)
	})
}

// announce emits a step on a consumer, whose name is the format's first argument.
func (r *Run) announce(c *consumer, format string, args ...any) sim.EventID {
	return r.tell(c, trace.Event{Kind: trace.Step}, format, args...)
}

// tell is announce for any event.
func (r *Run) tell(c *consumer, e trace.Event, format string, args ...any) sim.EventID {
	e.Group, e.Consumer, e.Text = c.group.name, c.name, trace.Say(format, append([]any{c.name}, args...)...)
	return r.trace.Emit(e)
}

// ignore emits a step that cannot apply, and the reason. C may be nil.
func (r *Run) ignore(verb spec.Verb, name string, c *consumer, format string, args ...any) {
	e := trace.Event{Kind: trace.Step, Text: trace.Say("The scenario says %s: %s", verb, name)}
	if c != nil {
		e.Group, e.Consumer = c.group.name, c.name
	}
	e.Cause = r.trace.Emit(e)
	e.Kind, e.Text = trace.Ignored, trace.Say("The step is ignored: "+format, args...)
	r.trace.Emit(e)
}

func (r *Run) ignoreAbsent(verb spec.Verb, c *consumer) {
	r.ignore(verb, c.name, c, "%s is not running (%s)", c.name, c.ended)
}

func (r *Run) taken(verb spec.Verb, name string) bool {
	if r.consumers[name] == nil && r.groupsBy[name] == nil {
		return false
	}
	r.ignore(verb, name, nil, "the name %s is taken", name)
	return true
}

func (r *Run) addGroup(a spec.AddGroup) {
	if r.taken(a.Verb(), a.Group.Name) {
		return
	}
	for _, c := range a.Group.Consumers {
		if r.taken(a.Verb(), c.Name) {
			return
		}
	}
	r.declare(a.Group)
	r.trace.Emit(describe(a))
	r.cluster.AddGroup(a.Group)
}

func (r *Run) addConsumer(a spec.AddConsumer) {
	g := r.groupsBy[a.Group]
	if g == nil {
		r.ignore(a.Verb(), a.Name, nil, "there is no group %s yet", a.Group)
		return
	}
	if r.taken(a.Verb(), a.Name) {
		return
	}
	c := r.enrol(g, a.Name, g.settings.With(a.Change))
	r.launch(c, r.announce(c, "%s starts, as a new consumer of %s", g.name))
}

// addConsole starts kafka-console-consumer, as a group of one with its own name.
func (r *Run) addConsole(a spec.ConsoleConsumer) {
	c := r.consumers[a.Name]
	if c == nil || c.console == nil || c.process != nil {
		if r.taken(a.Verb(), a.Name) {
			return
		}
		c = r.enrol(r.declare(spec.Group{Name: a.Name}), a.Name, spec.Settings{})
	}
	c.console = &a
	r.follow(c.group, spec.Subscription{Topics: []string{a.Topic}})
	r.launch(c, r.announce(c, "%s starts: kafka-console-consumer %s", describeConsole(a)))
	c.group.id = c.process.GroupID()
}
