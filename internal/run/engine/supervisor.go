package engine

import (
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// supervisor starts, stops and restarts consumers' processes, as systemd or Kubernetes would.
type supervisor struct {
	*model
	announcer
	roster *roster
}

func (s *supervisor) start(c *consumer) {
	verb := spec.Start{}.Verb()
	switch {
	case c.process == nil:
		s.launch(c, s.announce(c, "%s starts"))
	case !c.closing():
		s.ignore(verb, c.name, c, "%s is already running", c.name)
	case c.process.successor != nil:
		s.ignore(verb, c.name, c, "%s is already due to start once it has closed", c.name)
	default:
		c.process.successor = &pendingStart{s.announce(c, "%s will start again as soon as it has closed")}
	}
}

func (s *supervisor) stop(c *consumer) {
	verb := spec.Stop{}.Verb()
	switch {
	case c.process == nil && c.restartDue() == sim.Never:
		s.ignoreAbsent(verb, c)
	case c.process == nil:
		cancel(c.restart)
		c.ended = view.Stopped
		c.leaveRoll()
		s.announce(c, "%s is told to stop, so it will not be restarted")
	case !c.process.stopping:
		s.shutDown(c, s.announce(c, "%s is told to stop"))
	case c.process.successor != nil || c.turn != nil:
		c.process.successor = nil
		c.leaveRoll()
		s.announce(c, "%s is told to stop, so it will not start again once it has closed")
	default:
		s.ignore(verb, c.name, c, "%s is already stopping", c.name)
	}
}

func (s *supervisor) crash(c *consumer) {
	if c.process == nil {
		s.ignoreAbsent(spec.Crash{}.Verb(), c)
		return
	}
	s.kill(c, s.announce(c, "%s crashes, and tells nobody"))
}

// launch starts a process with the consumer's present settings.
func (s *supervisor) launch(c *consumer, cause sim.EventID) {
	cancel(c.restart)
	p := &process{settings: c.settings, config: c.settings.Consumer(c.name, c.group.name)}
	onExit := func(failed bool, closed sim.EventID) {
		if failed {
			s.exited(c, view.Failed, closed)
		} else {
			s.exited(c, view.Stopped, closed)
		}
	}
	c.process = p
	c.retired = false
	s.roster.enrolThreads(c)
	if c.console != nil {
		p.Process = s.world.StartConsole(*c.console, cause, onExit)
	} else {
		p.Process = s.world.Start(c.group.name, c.name, c.settings, cause, onExit)
	}
	c.attachThreads()
	s.roster.identify(c)
	c.leaveRoll()
	if c.group.autoscaler != nil {
		c.group.autoscaler.begin()
	}
}

func (s *supervisor) shutDown(c *consumer, cause sim.EventID) {
	c.process.stopping = true
	c.process.Stop(cause)
}

func (s *supervisor) kill(c *consumer, cause sim.EventID) {
	c.process.Crash(cause)
	s.exited(c, view.Crashed, cause)
}

// exited decides whether another process follows.
func (s *supervisor) exited(c *consumer, how view.Life, cause sim.EventID) {
	p := c.process
	c.process = nil
	c.ended = how
	c.detachThreads(how)
	switch after := spec.NewProcess(p.settings, c.name).RestartAfter; {
	case p.successor != nil:
		s.restartIn(c, 0, trace.Event{Cause: p.successor.cause}, "%s starts again")
	case c.turn != nil:
		c.turn.bringBack(c, cause)
	case after > 0 && how != view.Stopped && !p.stopping && !c.retired:
		setting := trace.Setting{Name: "process.restart-after", Value: spelling.FormatDuration(after)}
		s.restartIn(c, after, trace.Event{Cause: cause, Setting: setting}, "%s is restarted, %s after it "+string(how), sim.Span(after))
	}
}

func (s *supervisor) restartIn(c *consumer, wait sim.Time, e trace.Event, format string, args ...any) {
	cancel(c.restart)
	e.Kind = trace.Restarted
	c.restart = s.clock.After(wait, func() { s.launch(c, s.tell(c, e, format, args...)) })
}
