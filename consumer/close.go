package consumer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// closeTimeout is the limit of close() without arguments. request.timeout.ms can shorten it.
const closeTimeout = 30 * time.Second

// closer is the application thread inside close(). Its methods stand in the
// order in which they run.
type closer struct {
	memberParts
	closing  bool
	deadline sim.Time
	cause    sim.EventID
	done     func()

	// until says when the present wait is over, and then goes on. They are nil between waits.
	until func() bool
	then  func()
	timer *sim.Timer
}

func newCloser(parts memberParts) *closer {
	c := &closer{memberParts: parts}
	c.timer = c.env.Process.NewTimer(c.look)
	return c
}

func (c *closer) close(cause sim.EventID, done func()) {
	c.closing = true
	limit := timeLimit{length: closeTimeout}
	if c.cfg.RequestTimeout < closeTimeout {
		limit = timeLimit{c.cfg.RequestTimeout, trace.Millis("request.timeout.ms", c.cfg.RequestTimeout)}
	}
	c.deadline = sim.Add(c.now(), limit.length)
	c.cause = cause
	c.done = done
	if c.cfg.AutoCommit {
		c.committer.commitSync(c.held.consumed(), limit, c.awaitAsyncCommits)
	} else {
		c.awaitAsyncCommits(nil)
	}
}

func (c *closer) awaitAsyncCommits(autoCommit *client.Failure) {
	if autoCommit != c.committer.fenced {
		c.narrate.autoCommitFailed(autoCommit)
	}
	// The classic client waits only for commits that still need a coordinator.
	// Otherwise their callbacks never run, even if they have failed.
	if c.cfg.Protocol == protocol.ClassicProtocol && (c.committer.pending == 0 || c.coordinator.known()) {
		c.leave()
		return
	}
	c.wait(func() bool { return c.committer.pending == 0 }, func() {
		c.committer.runCallbacks()
		c.leave()
	})
}

func (c *closer) leave() {
	c.membership.leave(c.cause, func() {
		c.narrate.FallsSilent(c.cause)
		c.wait(c.coordinator.idle, c.closeFetchSessions)
	})
}

// The request that closes a fetch session queues behind the fetch that is waiting.
func (c *closer) closeFetchSessions() { c.wait(c.fetcher.idle, c.done) }

// wait goes on when a condition holds, or when close() has no time left.
func (c *closer) wait(until func() bool, then func()) {
	c.until = until
	c.then = then
	c.look()
}

// onReply has close() look again, once the reply in hand has been dealt with.
func (c *closer) onReply() {
	if c.until != nil {
		c.timer.Set(c.now())
	}
}

func (c *closer) look() {
	if !c.until() && c.now() < c.deadline {
		c.timer.Set(c.deadline)
		return
	}
	c.timer.Stop()
	c.until = nil
	c.then()
}
