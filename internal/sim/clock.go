// Package sim is virtual time: one clock, timers on it, processes that can
// freeze and die, and seeded randomness.
//
// Time moves only inside Clock.RunUntil, which jumps from timer to timer.
// Timers due at the same instant fire in the order in which they were set,
// and those with a Rank after them.
package sim

import (
	"math"
	"sync/atomic"
	"time"
)

// Time is an instant, counted from the start of the run.
type Time = time.Duration

// Never is later than any instant. A timer set to it is stopped.
const Never Time = math.MaxInt64

// EventID names an event of the trace. Zero is no event.
type EventID int64

// Clock holds the present instant and the timers that are set.
type Clock struct {
	now Time
	// last is the turn of the timer that was set last, and ranks counts those given out.
	last, ranks turn
	queue       queue
	halted      atomic.Bool
}

// Now returns the present instant.
func (c *Clock) Now() Time { return c.now }

// Halt stops time for good, once the timer that is firing has returned. It
// alone may be called from another goroutine.
func (c *Clock) Halt() { c.halted.Store(true) }

// Halted reports whether time has stopped. A loop that can take long within one
// instant, such as a burst of records, gives up then.
func (c *Clock) Halted() bool { return c.halted.Load() }

// Next returns when the next timer is due, or Never.
func (c *Clock) Next() Time {
	for first := c.queue.first(); first != nil; first = c.queue.first() {
		e := *first
		if e.current() {
			return e.at
		}
		c.queue.drop(first)
		c.requeue(e)
	}
	return Never
}

// RunUntil fires every timer due before end and leaves the clock at end.
// Timers due at end itself wait, so the caller acts first in that instant.
func (c *Clock) RunUntil(end Time) {
	for !c.Halted() {
		first := c.queue.first()
		if first == nil || first.at >= end {
			c.now = max(c.now, end)
			return
		}
		e, t := *first, first.timer
		c.queue.drop(first)
		if !e.current() {
			c.requeue(e)
			continue
		}
		c.now = e.at
		t.queuedAt = Never
		if t.process != nil && !t.process.admit(t) {
			continue
		}
		t.at = Never
		t.fire()
	}
}

// requeue handles the entry of a timer that was stopped or set again since.
func (c *Clock) requeue(e entry) {
	t := e.timer
	if t.queuedTurn != e.turn || t.queuedAt != e.at {
		return
	}
	t.queuedAt = Never
	c.queueEarlier(t)
}

// queueEarlier gives a timer that is due by the instant of its queue entry a new one, if it needs that.
func (c *Clock) queueEarlier(t *Timer) {
	if t.at == Never || t.at == t.queuedAt && t.turn >= t.queuedTurn {
		return
	}
	t.queuedAt, t.queuedTurn = t.at, t.turn
	e, ahead := entry{t.at, t.turn, t}, t.at-c.now
	if q := &c.queue; ahead < slotLength && q.hops.takes(e) {
		q.hops.push(e)
	} else {
		q.pushSlow(e, ahead)
	}
}

// Add returns t + d, or Never if that overflows.
func Add(t Time, d time.Duration) Time {
	if d > 0 && t > Never-d {
		return Never
	}
	return t + d
}

// NextTick returns the first multiple of a period that is not before t. A
// periodic check can sleep through the ticks at which it would find nothing.
func NextTick(t Time, period time.Duration) Time {
	if period <= 0 || t%period == 0 {
		return t
	}
	return Add(t, period-t%period)
}
