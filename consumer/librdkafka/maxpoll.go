package librdkafka

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

func (g *group) onPoll() {
	g.pollCheck.Stop()
	if g.pollExceeded {
		g.pollExceeded = false
		g.serveSoon()
	}
}

// watchPolls sets the first of the twice-a-second checks that would find the application late.
func (g *group) watchPolls() {
	if g.pollChecks != sim.Never {
		g.pollCheck.Set(tickFrom(g.pollChecks, maxPollTick, sim.Add(g.queue.deadline(), time.Millisecond)))
	}
}

func (g *group) pollTimedOut() {
	// The main thread serves the group before its timers, so one more heartbeat can go out.
	g.serve()
	if g.fatal != nil {
		return
	}
	timeout := g.tell.Emit(pollTimeout(g.tell, &g.cfg, g.now()-g.queue.returned))
	g.tell.FallsSilent(timeout)
	g.queue.addError(maxPollExceeded(&g.cfg, timeout))
	g.pollExceeded = true
	g.pollChecks = sim.Never
	g.cause = timeout
	g.member.onPollTimeout(timeout)
	g.serve()
}
