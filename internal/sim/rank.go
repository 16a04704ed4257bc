package sim

// A Rank is a timer's fixed place among those of one instant. The timers of
// routine traffic have one, so that their order does not depend on when they
// were last set.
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
