package engine

import (
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// announcer writes the events of steps, and of what follows from them.
type announcer struct{ events *trace.Trace }

// step emits a step that is not on a consumer. The group may be empty.
func (a announcer) step(group, format string, args ...any) sim.EventID {
	return a.events.Emit(trace.Event{Kind: trace.Step, Group: group, Text: trace.Say(format, args...)})
}

// admin emits an administrator's request. The cluster may yet refuse it, so the words promise nothing.
func (a announcer) admin(group, format string, args ...any) sim.EventID {
	return a.step(group, "An administrator asks to "+format, args...)
}

// announce emits a step on a consumer, whose name is the format's first argument.
func (a announcer) announce(c *consumer, format string, args ...any) sim.EventID {
	return a.tell(c, trace.Event{Kind: trace.Step}, format, args...)
}

// tell is announce for any event.
func (a announcer) tell(c *consumer, e trace.Event, format string, args ...any) sim.EventID {
	e.Group, e.Consumer = c.group.name, c.name
	e.Text = trace.Say(format, append([]any{c.name}, args...)...)
	return a.events.Emit(e)
}

// ignore emits a step that cannot apply, and the reason. C may be nil.
func (a announcer) ignore(verb spec.Verb, name string, c *consumer, format string, args ...any) {
	e := trace.Event{Kind: trace.Step, Text: trace.Say("The scenario says %s: %s", verb, name)}
	if c != nil {
		e.Group, e.Consumer = c.group.name, c.name
	}
	e.Cause = a.events.Emit(e)
	e.Kind, e.Text = trace.Ignored, trace.Say("The step is ignored: "+format, args...)
	a.events.Emit(e)
}

func (a announcer) ignoreAbsent(verb spec.Verb, c *consumer) {
	a.ignore(verb, c.name, c, "%s is not running (%s)", c.name, c.ended)
}
