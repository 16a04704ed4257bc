package consumer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// A thread wakes a little after its time, never before. This settles ties as a
// real machine does: a session that ends on a heartbeat ends first.
const (
	pollSlack      = 200 * time.Microsecond
	heartbeatSlack = 500 * time.Microsecond
)

// progress is how far the group's part of a pass got.
type progress uint8

const (
	// proceed goes on to look for records.
	proceed progress = iota
	// blocked waits for a reply, and looks for records only when poll() times out.
	blocked
	// suspended has left the pass: a callback resumes it, or poll() has thrown.
	suspended
)

// poller is the application thread inside poll(). One poll() is a turn, made of
// passes. A loop of turns that finds nothing sleeps until something can change,
// and works out afterwards which turns it would have taken.
type poller struct {
	done    func([]client.Record, *client.Failure) // nil outside poll()
	looping bool
	turn    time.Duration
	turnEnd sim.Time

	firstPass bool
	// waiting is set while the thread sleeps, and forRecords if it would take any.
	waiting, forRecords bool
	// resumed marks a pass that goes on after a callback.
	resumed bool
	// again asks for another pass at once, in place of waiting.
	again, driving bool

	// last is when the poll timer was last restarted.
	last sim.Time

	timer *sim.Timer
	retry *sim.Timer
}

func (c *Consumer) initPoll() {
	c.poll.timer = c.env.Process.NewTimer(c.wake)
	c.poll.timer.SetRank(c.env.Process.NewRank(sim.Polls))
	c.poll.retry = c.env.Process.NewTimer(c.wake)
	c.poll.last = c.now()
}

// Poll calls poll() until it has something, or just once if timeout is zero.
func (c *Consumer) Poll(timeout time.Duration, done func([]client.Record, *client.Failure)) {
	c.startPoll(timeout, timeout > 0, done)
}

// StopPolling makes Poll return when its present poll() times out.
func (c *Consumer) StopPolling() {
	c.wakeAtTurnEnd()
	c.poll.looping = false
}

func (c *Consumer) startPoll(timeout time.Duration, looping bool, done func([]client.Record, *client.Failure)) {
	p := &c.poll
	if timeout > 0 {
		timeout = sim.Add(timeout, pollSlack)
	}
	p.done, p.looping, p.turn, p.turnEnd = done, looping, timeout, sim.Add(c.now(), timeout)
	p.firstPass, p.forRecords = true, false
	c.drive()
}

// drive runs passes in a loop, so that an application that polls again from
// its callback does not deepen the stack.
func (c *Consumer) drive() {
	p := &c.poll
	if p.again = true; p.driving {
		return
	}
	for p.driving = true; p.again && p.done != nil && !c.env.Process.Dead(); {
		p.again = false
		c.pass()
	}
	p.driving = false
}

// resumePass goes on with poll() after a rebalance callback.
func (c *Consumer) resumePass() {
	c.poll.resumed = true
	c.drive()
}

func (c *Consumer) pass() {
	p := &c.poll
	p.waiting = false
	if p.forRecords {
		p.forRecords = false
		if c.takeRecords() || c.timedOut() {
			return
		}
	}
	first := p.firstPass
	p.firstPass = false
	state := c.member.advance(first)
	p.resumed = p.resumed && state == suspended
	switch {
	case state == suspended:
	case state == blocked && c.now() < p.turnEnd:
		p.waiting = !p.again
		p.timer.Set(p.turnEnd)
	case !c.takeRecords():
		c.sendFetches()
		c.awaitRecords(state == blocked)
	}
}

func (c *Consumer) awaitRecords(restless bool) {
	p, now := &c.poll, c.now()
	if p.forRecords = true; now >= p.turnEnd {
		p.again = true
	}
	if p.again {
		return
	}
	until := sim.Never
	if c.cfg.AutoCommit && !c.commits.suspended {
		if until = c.commits.due; until <= now {
			until = now + shortestWait
		}
	}
	if !p.looping || restless {
		until = min(until, p.turnEnd)
	}
	p.waiting = true
	p.timer.Set(until)
}

// timedOut ends poll() if its time is up, or starts the loop's next turn.
func (c *Consumer) timedOut() bool {
	p := &c.poll
	if c.now() < p.turnEnd {
		return false
	}
	if !p.looping {
		c.endPoll(nil, nil)
		return true
	}
	p.turnEnd, p.firstPass = c.now()+p.turn, true
	return false
}

// takeRecords ends poll() if the buffer has anything to give.
func (c *Consumer) takeRecords() bool {
	if len(c.buffer.chunks) == 0 {
		return false
	}
	records, moved, failure := c.collect()
	if failure == nil && !moved {
		return false
	}
	if failure == nil {
		c.sendFetches()
	}
	if failure == nil && len(records) == 0 && c.poll.looping {
		c.startPoll(c.poll.turn-pollSlack, true, c.poll.done)
		return true
	}
	c.endPoll(records, failure)
	return true
}

func (c *Consumer) endPoll(records []client.Record, failure *client.Failure) {
	p, done := &c.poll, c.poll.done
	p.done, p.again, p.resumed = nil, false, false
	p.timer.Stop()
	done(records, failure)
}

// throw ends poll() with an exception.
func (c *Consumer) throw(f *client.Failure) progress {
	c.endPoll(nil, f)
	return suspended
}

// wake ends poll()'s sleep, as any reply does in the classic client.
func (c *Consumer) wake() {
	if c.poll.waiting {
		c.catchUp(c.now())
		c.drive()
	}
}

// wakeAtTurnEnd makes sure of a pass when the present poll() times out.
func (c *Consumer) wakeAtTurnEnd() {
	if p := &c.poll; p.waiting {
		c.catchUp(c.awakeUntil())
		p.timer.SetEarlier(p.turnEnd)
	} else if p.done != nil {
		p.retry.SetEarlier(p.turnEnd)
	}
}

// notYet reports whether a back-off is still running, and sees to a pass at its end.
func (c *Consumer) notYet(until sim.Time) bool {
	if c.now() >= until {
		return false
	}
	c.poll.retry.SetEarlier(until)
	return true
}

// catchUp accounts for the turns that the loop slept through before now.
func (c *Consumer) catchUp(now sim.Time) {
	if p := &c.poll; p.waiting && p.looping && now > p.turnEnd {
		p.last = p.turnEnd + (now-p.turnEnd-1)/p.turn*p.turn
		p.turnEnd, p.firstPass = p.last+p.turn, true
	}
}

func (c *Consumer) awakeUntil() sim.Time {
	since, _, _ := c.env.Process.Frozen()
	return min(since, c.now())
}

func (c *Consumer) thawPoll(frozenAt sim.Time) {
	c.catchUp(frozenAt)
	if p := &c.poll; p.waiting && p.turnEnd <= c.now() {
		p.turnEnd = c.now()
		p.timer.SetEarlier(p.turnEnd)
	}
}

func (c *Consumer) restartPollTimer() {
	if p := &c.poll; !p.resumed {
		p.last = c.now()
	}
}

// pollDeadline is when max.poll.interval.ms runs out.
func (c *Consumer) pollDeadline() sim.Time {
	c.catchUp(c.awakeUntil())
	return sim.Add(c.poll.last, c.cfg.MaxPollInterval)
}

// pollTimedOut records that the client is giving up on its application.
func (c *Consumer) pollTimedOut(outcome string) sim.EventID {
	timedOut := c.emit(trace.Event{
		Kind:    trace.PollTimeout,
		Cause:   c.env.Trace.Blame(c.env.Client),
		Text:    trace.Say("%s has not called poll() for %s, so %s", c.name, sim.Span(c.now()-c.poll.last), outcome),
		Setting: trace.Millis("max.poll.interval.ms", c.cfg.MaxPollInterval),
		Advice:  trace.Say("Do less between polls, or raise max.poll.interval.ms. A longer session.timeout.ms does not help"),
	})
	c.env.Trace.Silence(c.env.Client, timedOut)
	return timedOut
}
