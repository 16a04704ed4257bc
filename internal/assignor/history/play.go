package history

import (
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
)

// MaxRounds is where Play gives up on a rebalance that will not end.
const MaxRounds = 32

// A Round is one call of the assignor.
type Round struct {
	Group      assignors.Group
	Assignment assignors.Assignment
}

// A Rebalance is the rounds that follow one change.
type Rebalance struct {
	Cause  Change // nil at the start
	Rounds []Round
	Ended  bool // false if Play gave up
}

// Last is the round whose assignment stands.
func (r Rebalance) Last() Round { return r.Rounds[len(r.Rounds)-1] }

// Play returns the first rebalance and then one for each change. The assignor
// works on copies, so it cannot spoil the record.
func Play(a assignors.Assignor, h History) []Rebalance {
	g := &group{Group: Clone(h.Start)}
	played := []Rebalance{g.rebalance(a, nil)}
	for _, c := range h.Changes {
		g.Group = Clone(g.Group)
		c.apply(g)
		played = append(played, g.rebalance(a, c))
	}
	return played
}

// rebalance runs one round, and under the cooperative protocol another for as
// long as some member had to give a partition up.
func (g *group) rebalance(a assignors.Assignor, cause Change) Rebalance {
	r := Rebalance{Cause: cause}
	cooperative := a.Protocol() == assignors.Cooperative
	if cooperative {
		g.revokeUnsubscribed()
	}
	for !r.Ended && len(r.Rounds) < MaxRounds {
		round := Round{Group: g.Group}
		if len(g.Members) > 0 { // an empty group has no leader to call the assignor
			round.Assignment = a.Assign(Clone(g.Group))
		}
		r.Rounds = append(r.Rounds, round)
		r.Ended = !cooperative || !round.revokes()
		g.Group = round.Next()
		g.outrank(g.departed)
	}
	return r
}

// revokeUnsubscribed does what a cooperative client does before it joins.
func (g *group) revokeUnsubscribed() {
	for i, m := range g.Members {
		g.Members[i].Owned = slices.DeleteFunc(slices.Clone(m.Owned), func(p assignors.TopicPartition) bool {
			return !slices.Contains(m.Topics, p.Topic)
		})
	}
}

// outrank keeps the generation rising when all who knew the latest have left.
func (g *group) outrank(departed []assignors.Member) {
	for _, gone := range departed {
		for i := range g.Members {
			g.Members[i].Generation = max(g.Members[i].Generation, gone.Generation+1)
		}
	}
}

func (r Round) revokes() bool {
	for _, m := range r.Group.Members {
		kept := make(map[assignors.TopicPartition]bool, len(r.Assignment[m.ID]))
		for _, p := range r.Assignment[m.ID] {
			kept[p] = true
		}
		if slices.ContainsFunc(m.Owned, func(p assignors.TopicPartition) bool { return !kept[p] }) {
			return true
		}
	}
	return false
}

// Next is the input of the following round, if nothing else changes: each member
// owns what it was given, under one new generation.
func (r Round) Next() assignors.Group {
	generation := int32(1)
	for _, m := range r.Group.Members {
		generation = max(generation, m.Generation+1)
	}
	next := assignors.Group{Topics: r.Group.Topics, Members: slices.Clone(r.Group.Members)}
	for i := range next.Members {
		m := &next.Members[i]
		m.Owned, m.Generation = slices.Clone(r.Assignment[m.ID]), generation
	}
	return next
}

// Owners maps each partition to the member that the round gave it to.
func (r Round) Owners() map[assignors.TopicPartition]string {
	owners := map[assignors.TopicPartition]string{}
	for _, m := range r.Group.Members {
		for _, p := range r.Assignment[m.ID] {
			owners[p] = m.ID
		}
	}
	return owners
}

// Claimants maps each partition to a member that claimed it as the round began,
// and reports whether any was claimed by two.
func (r Round) Claimants() (claimants map[assignors.TopicPartition]string, contested bool) {
	claimants = map[assignors.TopicPartition]string{}
	for _, m := range r.Group.Members {
		for _, p := range m.Owned {
			if other, claimed := claimants[p]; claimed && other != m.ID {
				contested = true
			}
			claimants[p] = m.ID
		}
	}
	return claimants, contested
}
