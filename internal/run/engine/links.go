package engine

import (
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// disconnect cuts off the consumer's machine, so it holds across restarts.
func (r *Run) disconnect(c *consumer, a spec.Disconnect) {
	cancel(c.heal)
	cut := r.announce(c, "%s is cut off from the network%s", forSpan(a.For))
	c.cutBy = cut
	c.silence(cut)
	r.network.Cut(c.name, cut)
	if a.For > 0 {
		c.heal = r.clock.After(a.For, func() { r.heal(c, trace.Event{Kind: trace.Resumed, Cause: cut}) })
	}
}

func (r *Run) reconnect(c *consumer) {
	if c.cutBy == 0 {
		r.ignore(spec.Reconnect{}.Verb(), c.name, c, "%s is not cut off", c.name)
		return
	}
	r.heal(c, trace.Event{Kind: trace.Step})
}

func (r *Run) heal(c *consumer, e trace.Event) {
	cancel(c.heal)
	c.cutBy = 0
	r.tell(c, e, "%s can reach the brokers again")
	r.network.Heal(c.name)
}

func (r *Run) delay(c *consumer, a spec.Delay) {
	const over = "%s has a fast network again"
	cancel(c.endOfDelay)
	r.network.Delay(c.name, a.By)
	if a.By == 0 {
		r.announce(c, over)
		return
	}
	slowed := r.announce(c, "%s has a slow network%s: each message takes %s longer", forSpan(a.For), sim.Span(a.By))
	c.silence(slowed)
	if a.For > 0 {
		c.endOfDelay = r.clock.After(a.For, func() {
			r.network.Delay(c.name, 0)
			r.tell(c, trace.Event{Kind: trace.Resumed, Cause: slowed}, over)
		})
	}
}

// silence makes an event the one that the consumer's next timeout cites.
func (c *consumer) silence(by sim.EventID) {
	if c.process != nil {
		c.process.Client().Silenced = by
	}
}
