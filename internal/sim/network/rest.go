package network

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// RoundTrip is how long a healthy link takes over a request that is answered at once.
const RoundTrip = 2 * Latency

func (l *link) rouse() {
	if l.rested != nil {
		l.rested.Rouse()
	}
}

// restOnLink reports whether each request will take just as long as the last,
// and if so has a change of the link rouse the process.
func (c *Conn) restOnLink() bool {
	l := c.link
	if c.net.Keeper == nil || l.cutBy != 0 || l.latency != Latency {
		return false
	}
	l.rested = c.process
	return true
}

// RestFetch says that the client will answer each empty reply to its fetch with
// the same fetch, until RouseFetch.
func (c *Conn) RestFetch() {
	if c.repeats = len(c.flight) == 1 && c.restOnLink(); c.repeats && c.serving {
		c.keepFetch()
	}
}

func (c *Conn) keepFetch() {
	x := &c.flight[0]
	if c.kept = c.net.Keeper.KeepFetch(x.req.(*protocol.Fetch), x.deadline-Latency, c.process); c.kept != nil {
		c.timeout.Stop()
	}
}

// RouseFetch puts the fetch where it would be by now. It returns when the client
// last sent it again, or zero.
func (c *Conn) RouseFetch(timeout time.Duration) (resent sim.Time) {
	kept := c.kept
	if c.repeats, c.kept = false, nil; kept == nil {
		return 0
	}
	x := &c.flight[0]
	req := x.req.(*protocol.Fetch)
	period := req.MaxWait + RoundTrip
	first, expiry := kept.Expiries(period)
	// With a MaxWait of zero it expires in the instant of its arrival, but only after that.
	if expiry > first && !c.arrival.Missed(expiry-req.MaxWait) {
		expiry -= period
	}
	switch {
	case expiry < first:
		kept.Release(0)
	case c.arrival.Missed(expiry + RoundTrip):
		resent = expiry + Latency
		kept.Release(expiry + RoundTrip)
	case c.delivery.Missed(expiry + Latency):
		resent, req.Same, req.Route = expiry+Latency, true, nil
		kept.Expire()
		x.due, c.serving = resent+Latency, false
		x.travel(&c.arrival)
	default:
		if c.net.clock.AsOf(expiry, kept.Expire); expiry > first {
			resent = expiry - period + Latency
		}
	}
	if resent > 0 {
		x.deadline = deadlineOf(resent, timeout)
	}
	c.timeout.Set(x.deadline)
	return resent
}

// RestMember hands a member's heartbeats and commits over to its coordinator, or
// returns nil. The habit's times are those of sending.
func (c *Conn) RestMember(h protocol.Habit) protocol.KeptMember {
	if len(c.flight) > 0 || c.net.down[c.broker] != 0 || !c.restOnLink() {
		return nil
	}
	h.Process, h.From, h.Rank = c.process, c.client, c.arrival.Rank()
	h.FirstBeat, h.FirstCommit = sim.Add(h.FirstBeat, Latency), sim.Add(h.FirstCommit, Latency)
	return c.net.Keeper.KeepMember(c.broker, h)
}

// Arrived reports whether a routine request sent at an instant would have reached the broker.
func (c *Conn) Arrived(sent sim.Time) bool { return c.arrival.Missed(sent + Latency) }

// Returned reports whether its reply would have reached the client.
func (c *Conn) Returned(sent sim.Time) bool { return c.delivery.Missed(sent + RoundTrip) }

// Backdate has send put a request on its way that was left out and has not
// Returned. If it has Arrived, it succeeds without the broker, so send has to
// fill in any reply.
func (c *Conn) Backdate(sent sim.Time, send func()) {
	if c.net.clock.AsOf(sent, send); c.Arrived(sent) {
		c.arrival.Stop()
		c.net.clock.AsOf(sent+Latency, func() { c.Answered(nil) })
	}
}
