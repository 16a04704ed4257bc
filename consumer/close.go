package consumer

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// closeTimeout is the limit of close() without arguments.
const closeTimeout = 30 * time.Second

// closer is a close() in progress.
type closer struct {
	deadline sim.Time
	timer    *sim.Timer
	// until says when the present wait is over, and then goes on.
	until func() bool
	then  func()
}

// Close auto-commits, runs the last callback and leaves the group. The caller
// then ends the process.
func (c *Consumer) Close(cause sim.EventID, done func()) {
	c.closer = &closer{deadline: sim.Add(c.now(), closeTimeout), timer: c.env.Process.NewTimer(c.continueClose)}
	// Closing a fetch session queues behind the fetch that is waiting.
	closeFetchers := func() {
		c.closeWait(func() bool { return !slices.ContainsFunc(c.nodes, func(n *node) bool { return n.fetcher.inFlight }) }, done)
	}
	leave := func() {
		c.runCommitCallbacks()
		if !c.inGroup() {
			closeFetchers()
			return
		}
		c.member.leave(cause, func() {
			c.env.Trace.Silence(c.env.Client, max(c.env.Trace.Blame(c.env.Client), cause))
			c.closeWait(func() bool { return c.coordinator.conn == nil || c.coordinator.conn.InFlight() == 0 }, closeFetchers)
		})
	}
	finishCommits := func(f *client.Failure) {
		if f != c.commits.fenced {
			c.logCommitFailure(f)
		}
		c.closeWait(func() bool { return c.commits.pending == 0 }, leave)
	}
	if c.cfg.AutoCommit {
		c.commitWithin(closeTimeout, c.consumed(), finishCommits)
	} else {
		finishCommits(nil)
	}
}

func (c *Consumer) closeWait(until func() bool, then func()) {
	c.closer.until, c.closer.then = until, then
	c.continueClose()
}

// nudgeClose has close() look again, once the reply in hand has been dealt with.
func (c *Consumer) nudgeClose() {
	if c.closer != nil && c.closer.until != nil {
		c.closer.timer.Set(c.now())
	}
}

func (c *Consumer) continueClose() {
	cl := c.closer
	if !cl.until() && c.now() < cl.deadline {
		cl.timer.Set(cl.deadline)
		return
	}
	cl.timer.Stop()
	cl.until = nil
	cl.then()
}
