package consumer

import "github.com/kafkasim/kafkasim/internal/sim"

// idling is a shortcut for the commonest thing that a consumer does: get an
// empty fetch reply and ask again. If nothing else has run in the process since
// a pass of poll() found nothing to do, the next would find the same.
//
// A run whose network is tapped takes the long way, so the tests that compare
// watched runs with others also guard the shortcut.
type idling struct {
	process *sim.Process
	// wakeup is the process's wakeup that may take the shortcut, or zero.
	wakeup uint64
}

// noteIdle is called as a pass of poll() goes to sleep.
func (c *Consumer) noteIdle() {
	if !c.held.settled || len(c.buffer.chunks) > 0 || !c.member.steady() || c.env.Network.Tap != nil {
		return
	}
	for _, n := range c.nodes {
		if n.failures > 0 || !n.fetcher.whole || n.fetcher.built != c.held.version {
			return
		}
	}
	c.idle.wakeup = c.idle.process.Wakeups() + 1
}

// fetchAgain does all that such a pass would, and reports whether it could.
func (c *Consumer) fetchAgain(n *node) bool {
	p, now := &c.poll, c.idle.process.Now()
	if c.idle.wakeup != c.idle.process.Wakeups() || !p.waiting || !p.looping || p.timer.Due()-now < shortestWait {
		return false
	}
	if c.catchUp(now); now >= p.turnEnd {
		return false
	}
	c.idle.wakeup++
	p.last, p.firstPass = now, false
	n.sendFetch(true)
	p.timer.Set(p.timer.Due())
	return true
}

func (m *classic) steady() bool {
	return m.state == stable && m.rejoin == 0 && !m.join.underWay && m.coordinator.conn != nil
}

func (m *async) steady() bool {
	return m.state == inGroup && m.checkedIn && !m.pending && len(m.events) == 0
}
