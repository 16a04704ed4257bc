package sim

import "time"

// NewTimer returns a stopped timer that calls fire when it is due.
func (c *Clock) NewTimer(fire func()) *Timer {
	return &Timer{clock: c, fire: fire, at: Never, queuedAt: Never}
}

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
	fire    func()
	at      Time // Never while stopped
	turn    turn
	rank    Rank

	queuedAt   Time // Never while no queue entry stands for the timer
	queuedTurn turn
}

// A turn orders the timers of one instant.
type turn uint64

// Set makes the timer due at the given instant, or now if that has passed.
func (t *Timer) Set(at Time) { t.set(at, t.rank) }

// SetUnranked is Set as if the timer had no rank.
func (t *Timer) SetUnranked(at Time) { t.set(at, 0) }

func (t *Timer) set(at Time, rank Rank) {
	c := t.clock
	t.at = max(at, c.now)
	t.turn = turn(rank)
	if rank == 0 {
		c.last++
		t.turn = c.last
	}
	if t.at <= t.queuedAt {
		c.queueEarlier(t)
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
func (t *Timer) Stop() { t.at = Never }

// Discard stops the timer for good. A stopped timer stays in the queue until its
// instant, and this lets go of whatever its function holds.
func (t *Timer) Discard() {
	t.Stop()
	t.fire = nil
}

// Due returns when the timer fires, or Never if it is stopped.
func (t *Timer) Due() Time { return t.at }
