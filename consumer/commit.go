package consumer

import (
	"cmp"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

type commits struct {
	// due is when poll() next auto-commits. No thread watches it.
	due sim.Time
	// suspended is set while poll() would skip the auto-commit anyway.
	suspended bool
	// autoInFlight counts auto-commits that await a reply or a coordinator.
	autoInFlight int
	// pending counts commitAsync calls without a result, and finished holds the
	// callbacks of the rest until the application thread runs them.
	pending  int
	finished []func()
	// fenced is thrown by the next poll or commit.
	fenced *client.Failure
	// spare and spareOffsets are from commits that succeeded, to be used again.
	spare        *attempt
	spareOffsets []protocol.Offset
	// logged is the last failure in the trace, so that retries add no more.
	logged protocol.Exception
}

// consumed is the position of every partition that has one, changed or not.
func (c *Consumer) consumed() []protocol.Offset {
	return c.appendConsumed(make([]protocol.Offset, 0, len(c.held.sorted)))
}

func (c *Consumer) appendConsumed(offsets []protocol.Offset) []protocol.Offset {
	for _, p := range c.held.sorted {
		if p.state == fetching {
			offsets = append(offsets, protocol.Offset{TopicPartition: p.TopicPartition, Offset: p.offset, HasEpoch: p.hasEpoch})
		}
	}
	return offsets
}

func (c *Consumer) orConsumed(offsets []protocol.Offset) []protocol.Offset {
	if offsets == nil {
		return c.consumed()
	}
	return slices.Clone(offsets)
}

// commitOnce makes one attempt. If it fails, err says what the coordinator
// answered, which is None if the client did not ask.
func (c *Consumer) commitOnce(offsets []protocol.Offset, done func(f *client.Failure, err protocol.ErrorCode)) {
	if len(offsets) == 0 {
		done(nil, protocol.None)
		return
	}
	if !c.coordinatorReady() {
		c.withCoordinator(func() { c.commitOnce(offsets, done) })
		return
	}
	who, failure := c.outsider(), (*client.Failure)(nil)
	if c.inGroup() {
		who, failure = c.member.committer()
	}
	if failure != nil {
		failure.Offsets = offsets
		done(failure, protocol.None)
		return
	}
	a := c.commits.spare
	if c.commits.spare = nil; a == nil {
		a = &attempt{}
		a.req.Routine, a.req.OnReply = true, func() { c.commitAnswered(a) }
	}
	a.req.Membership, a.req.Offsets, a.done = who, offsets, done
	c.coordinator.conn.Send(&a.req, c.cfg.RequestTimeout)
}

// attempt is one OffsetCommit on its way.
type attempt struct {
	req  protocol.OffsetCommit
	done func(*client.Failure, protocol.ErrorCode)
}

func (c *Consumer) commitAnswered(a *attempt) {
	if c.noteCoordinatorReply(&a.req.Call); a.req.Err != protocol.None {
		a.done(c.commitRefusal(&a.req), a.req.Err)
		return
	}
	c.commits.logged, c.commits.spare = "", a
	a.done(nil, protocol.None)
}

// CommitSync commits offsets, or all positions if offsets is nil. It retries
// while the coordinator is away, up to default.api.timeout.ms.
func (c *Consumer) CommitSync(offsets []protocol.Offset, done func(*client.Failure)) {
	if c.cfg.GroupID == "" {
		done(c.noGroupID("a commit"))
		return
	}
	c.commitWithin(c.cfg.DefaultAPITimeout, c.orConsumed(offsets), done)
}

// retryingCommit is a commit that someone is waiting for.
type retryingCommit struct {
	*Consumer
	offsets  []protocol.Offset
	attempts int
	timeout  *sim.Timer
	done     func(*client.Failure) // nil once it has ended
}

func (c *Consumer) commitWithin(limit time.Duration, offsets []protocol.Offset, done func(*client.Failure)) {
	if c.runCommitCallbacks(); c.commits.fenced != nil {
		done(c.commits.fenced)
		return
	}
	r := &retryingCommit{Consumer: c, offsets: offsets, done: done}
	r.timeout = c.env.Process.After(max(limit, shortestWait), func() {
		r.end(&client.Failure{
			Exception: protocol.TimeoutException,
			Reason:    trace.Say("the commit got no answer from a working coordinator in %s", sim.Span(limit)),
			Cause:     cmp.Or(c.coordinator.lost, c.env.Trace.Blame(c.env.Client)),
			Setting:   trace.Millis("default.api.timeout.ms", c.cfg.DefaultAPITimeout),
			Offsets:   offsets,
		})
	})
	r.try()
}

func (r *retryingCommit) try() {
	switch {
	case r.done == nil:
	case len(r.offsets) > 0 && !r.coordinatorReady():
		r.withCoordinator(r.try)
	default:
		sent := false
		r.commitOnce(r.offsets, func(f *client.Failure, err protocol.ErrorCode) {
			if !sent && len(r.offsets) > 0 {
				r.member.committing()
			}
			r.answered(f, err)
		})
		if sent = true; r.done != nil {
			r.member.committing()
		}
	}
}

func (r *retryingCommit) answered(f *client.Failure, err protocol.ErrorCode) {
	if !retriable(err) {
		r.end(f)
		return
	}
	r.env.Process.After(r.retryBackoff(r.attempts), r.try)
	r.attempts++
}

func (r *retryingCommit) end(f *client.Failure) {
	if done := r.done; done != nil {
		r.done = nil
		r.timeout.Stop()
		r.runCommitCallbacks()
		done(f)
	}
}

// CommitAsync sends a commit and returns. It never retries, and done runs in a
// later poll, commit or close.
func (c *Consumer) CommitAsync(offsets []protocol.Offset, done func(*client.Failure)) {
	if c.cfg.GroupID == "" {
		done(c.noGroupID("a commit"))
		return
	}
	s := &c.commits
	c.runCommitCallbacks()
	s.pending++
	c.commitOnce(c.orConsumed(offsets), func(f *client.Failure, err protocol.ErrorCode) {
		c.noteAsyncResult(f, err)
		s.finished = append(s.finished, func() { done(f) })
		s.pending--
		c.replied()
	})
	c.member.committing()
}

func (c *Consumer) noteAsyncResult(f *client.Failure, err protocol.ErrorCode) {
	switch {
	case retriable(err):
		f.Exception = protocol.RetriableCommitFailedException
	case f != nil && f.Exception == protocol.FencedInstanceID.Exception():
		c.commits.fenced = f
	}
}

func (c *Consumer) runCommitCallbacks() {
	for s := &c.commits; len(s.finished) > 0; {
		callback := s.finished[0]
		s.finished = s.finished[1:]
		callback()
	}
}

func (c *Consumer) restartAutoCommit(after time.Duration) { c.commits.due = sim.Add(c.now(), after) }

// autoCommitIfDue commits what earlier polls returned. Only poll() calls it.
func (c *Consumer) autoCommitIfDue() {
	s := &c.commits
	if !c.cfg.AutoCommit || c.now() < s.due {
		return
	}
	c.restartAutoCommit(c.cfg.AutoCommitInterval)
	// The KIP-848 client has one in flight at most; so has one with no coordinator.
	if s.autoInFlight > 0 && (c.cfg.Protocol == protocol.ConsumerProtocol || c.coordinator.conn == nil) {
		return
	}
	c.autoCommit(func(err protocol.ErrorCode) {
		if retriable(err) {
			s.due = c.soon()
		}
		// Success changes nothing that a sleeping poll() would act on.
		if err != protocol.None {
			c.replied()
		}
	})
}

// autoCommit makes one attempt on the client's own behalf; failure is only logged.
func (c *Consumer) autoCommit(done func(protocol.ErrorCode)) {
	c.commits.autoInFlight++
	offsets := c.appendConsumed(slices.Grow(c.commits.spareOffsets[:0], len(c.held.sorted)))
	c.commits.spareOffsets = nil
	c.commitOnce(offsets, func(f *client.Failure, err protocol.ErrorCode) {
		if c.commits.autoInFlight--; f == nil {
			c.commits.spareOffsets = offsets
		}
		c.noteAsyncResult(f, err)
		c.logCommitFailure(f)
		done(err)
	})
}

func (c *Consumer) logCommitFailure(f *client.Failure) {
	if f == nil || retriedAgain(c.commits.logged, f.Exception) {
		return
	}
	c.commits.logged = f.Exception
	c.emit(trace.Event{
		Kind: trace.CommitFailed, Cause: f.Cause, Error: f.Exception, Offsets: f.Offsets, Setting: f.Setting, Advice: f.Advice,
		Text: trace.Say("%s's auto-commit fails, which the client only logs: %s", c.name, f.Reason),
	})
}

func retriedAgain(last, now protocol.Exception) bool {
	return last == now && now == protocol.RetriableCommitFailedException
}
