// Package sim is virtual time: one clock, timers on it, processes that can
// freeze and die, and seeded randomness.
//
// Time moves only inside Clock.RunUntil, which jumps from timer to timer.
// Timers due at the same instant fire in the order in which they were set.
package sim

import (
	"math"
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
	now   Time
	seq   uint64
	queue queue
}

// Now returns the present instant.
func (c *Clock) Now() Time { return c.now }

// Next returns when the next timer is due, or Never.
func (c *Clock) Next() Time {
	for first := c.queue.first(); first != nil; first = c.queue.first() {
		e := *first
		if e.timer.seq == e.seq {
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
	for {
		first := c.queue.first()
		if first == nil || first.at >= end {
			break
		}
		e, t := *first, first.timer
		c.queue.drop(first)
		if t.seq != e.seq {
			c.requeue(e)
			continue
		}
		c.now = e.at
		t.queuedSeq = 0
		if t.process != nil && !t.process.admit(t) {
			continue
		}
		t.seq = 0
		t.handler.Fire()
	}
	c.now = max(c.now, end)
}

// requeue handles the entry of a timer that was stopped or set again since.
func (c *Clock) requeue(e entry) {
	t := e.timer
	if t.queuedSeq != e.seq {
		return
	}
	t.queuedSeq = 0
	if t.seq != 0 {
		c.enqueue(t)
	}
}

func (c *Clock) enqueue(t *Timer) {
	t.queuedAt, t.queuedSeq = t.at, t.seq
	c.queue.push(entry{t.at, t.seq, t}, c.now)
}

// NewTimer returns a stopped timer that calls fire when it is due.
func (c *Clock) NewTimer(fire func()) *Timer { return &Timer{clock: c, handler: handlerFunc(fire)} }

// TimerFor is NewTimer for a timer that is a field of its handler. With
// thousands of clients, keeping the two together in memory is much faster.
func (c *Clock) TimerFor(h Handler) Timer { return Timer{clock: c, handler: h} }

// A Handler is what a timer calls.
type Handler interface{ Fire() }

type handlerFunc func()

func (f handlerFunc) Fire() { f() }

// After calls fire once, d from now. Hot paths reuse a Timer instead.
func (c *Clock) After(d time.Duration, fire func()) *Timer {
	t := c.NewTimer(fire)
	t.SetAfter(d)
	return t
}

// A Timer calls a function at an instant, and can be set any number of times.
// Stopping or postponing it costs no queue work, which suits timeouts.
type Timer struct {
	clock   *Clock
	process *Process
	handler Handler
	at      Time
	seq     uint64 // zero while stopped

	queuedAt  Time
	queuedSeq uint64 // zero while no queue entry stands for the timer
}

// Set makes the timer due at the given instant, or now if that has passed.
func (t *Timer) Set(at Time) {
	if at == Never {
		t.Stop()
		return
	}
	c := t.clock
	c.seq++
	t.at, t.seq = max(at, c.now), c.seq
	if t.queuedSeq == 0 || t.at < t.queuedAt {
		c.enqueue(t)
	}
}

// SetAfter makes the timer due d from now.
func (t *Timer) SetAfter(d time.Duration) { t.Set(Add(t.clock.now, d)) }

// SetEarlier is Set, unless the timer is already due by then.
func (t *Timer) SetEarlier(at Time) {
	if at < t.Due() {
		t.Set(at)
	}
}

// Stop cancels the timer.
func (t *Timer) Stop() { t.seq = 0 }

// Due returns when the timer fires, or Never if it is stopped.
func (t *Timer) Due() Time {
	if t.seq == 0 {
		return Never
	}
	return t.at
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
