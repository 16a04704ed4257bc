package engine

import (
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

func (r *Run) start(c *consumer) {
	verb := spec.Start{}.Verb()
	switch {
	case c.process == nil:
		r.launch(c, r.announce(c, "%s starts"))
	case !c.closing():
		r.ignore(verb, c.name, c, "%s is already running", c.name)
	case c.process.successor != 0:
		r.ignore(verb, c.name, c, "%s is already due to start once it has closed", c.name)
	default:
		c.process.successor = r.announce(c, "%s will start again as soon as it has closed")
	}
}

func (r *Run) stop(c *consumer) {
	verb := spec.Stop{}.Verb()
	switch {
	case c.process == nil && c.restartDue() == sim.Never:
		r.ignoreAbsent(verb, c)
	case c.process == nil:
		cancel(c.restart)
		c.ended = view.Stopped
		c.leaveRoll()
		r.announce(c, "%s is told to stop, so it will not be restarted")
	case !c.process.stopping:
		r.shutDown(c, r.announce(c, "%s is told to stop"))
	case c.process.successor != 0 || c.turn != nil:
		c.process.successor = 0
		c.leaveRoll()
		r.announce(c, "%s is told to stop, so it will not start again once it has closed")
	default:
		r.ignore(verb, c.name, c, "%s is already stopping", c.name)
	}
}

func (r *Run) crash(c *consumer) {
	if c.process == nil {
		r.ignoreAbsent(spec.Crash{}.Verb(), c)
		return
	}
	r.kill(c, r.announce(c, "%s crashes, and tells nobody"))
}

// launch starts a process with the consumer's present settings.
func (r *Run) launch(c *consumer, cause sim.EventID) {
	cancel(c.restart)
	p := &process{settings: c.settings}
	onExit := func(failed bool, closed sim.EventID) {
		if failed {
			r.exited(c, view.Failed, closed)
		} else {
			r.exited(c, view.Stopped, closed)
		}
	}
	if c.process = p; c.console != nil {
		p.App = r.world.StartConsole(*c.console, cause, onExit)
	} else {
		p.App = r.world.Start(c.group.name, c.name, c.settings, cause, onExit)
	}
	c.leaveRoll()
}

func (r *Run) shutDown(c *consumer, cause sim.EventID) {
	c.process.stopping = true
	c.process.Stop(cause)
}

func (r *Run) kill(c *consumer, cause sim.EventID) {
	c.process.Crash(cause)
	r.exited(c, view.Crashed, cause)
}

// exited plays the supervisor: it decides whether another process follows.
func (r *Run) exited(c *consumer, how view.Life, cause sim.EventID) {
	p := c.process
	c.process, c.ended = nil, how
	switch after := spec.NewProcess(p.settings, c.name).RestartAfter; {
	case p.successor != 0:
		r.restartIn(c, 0, trace.Event{Cause: p.successor}, "%s starts again")
	case c.turn != nil:
		c.turn.bringBack(c, cause)
	case after > 0 && how != view.Stopped && !p.stopping:
		setting := trace.Setting{Name: "process.restart-after", Value: spelling.FormatDuration(after)}
		r.restartIn(c, after, trace.Event{Cause: cause, Setting: setting}, "%s is restarted, %s after it "+string(how), sim.Span(after))
	}
}

func (r *Run) restartIn(c *consumer, wait sim.Time, e trace.Event, format string, args ...any) {
	cancel(c.restart)
	e.Kind = trace.Restarted
	c.restart = r.clock.After(wait, func() { r.launch(c, r.tell(c, e, format, args...)) })
}
