package sim

import "time"

// A Rank is a timer's fixed place among those of one instant. The timers of
// routine traffic have one, so that their order does not depend on when they
// were last set, and rounds in which nothing happens can be left out.
type Rank turn

// A Tier groups ranks. As with other timers, what is set further ahead goes first.
type Tier uint8

// The tiers, in order.
const (
	Timeouts Tier = iota + 1
	Heartbeats
	Polls
	FetchWaits
	Hops
)

// NewRank returns the next place in a tier.
func (c *Clock) NewRank(tier Tier) Rank {
	const tierShift = 60
	c.ranks++
	return Rank(turn(tier)<<tierShift | c.ranks)
}

// NewRank is Clock.NewRank.
func (p *Process) NewRank(tier Tier) Rank { return p.clock.NewRank(tier) }

// SetRank gives the timer a rank, from when it is next set.
func (t *Timer) SetRank(r Rank) { t.rank = r }

// Rank returns the timer's rank.
func (t *Timer) Rank() Rank { return t.rank }

// Missed reports whether the timer, which must have a rank, would have fired by
// now had it been set for an instant.
func (t *Timer) Missed(at Time) bool {
	c := t.clock
	return at < c.now || at == c.now && turn(t.rank) <= c.fired
}

// LastMissed is Missed for a timer that repeats. It returns the last instant at
// which it would have fired, which is one period before the first if none.
func (t *Timer) LastMissed(first Time, period time.Duration) Time {
	if !t.Missed(first) {
		return first - period
	}
	last := t.clock.now - (t.clock.now-first)%period
	if !t.Missed(last) {
		last -= period
	}
	return last
}

// AsOf calls f with the clock put back by up to a millisecond, to make up for something that was left
// out. Any timer that f leaves set must not have been Missed.
func (c *Clock) AsOf(at Time, f func()) {
	now := c.now
	c.now = at
	f()
	c.now = now
}

// Resting is a part of a process that has stopped its timers, and can work out
// later what they would have done.
type Resting interface{ Rouse() }

// Rest has r roused before anything next happens to the process: one of its
// timers, a freeze, its end, or a call of Rouse.
func (p *Process) Rest(r Resting) { p.resting = r }

// Rouse ends the process's rest, if it is resting.
func (p *Process) Rouse() {
	if r := p.resting; r != nil {
		p.resting = nil
		r.Rouse()
	}
}
