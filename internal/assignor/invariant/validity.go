package invariant

import (
	"fmt"
	"maps"
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
)

// The invariants that a working group depends on.
var (
	Complete = Invariant{
		name: "complete", breach: findUnowned,
		meaning: "When a rebalance ends, every subscribed partition has an owner.",
	}
	NoDoubleOwner = Invariant{
		name: "no-double-owner", breach: inEachRound(findDoubleOwner),
		meaning: "No round gives a partition out twice.",
	}
	OnlySubscribers = Invariant{
		name: "only-subscribers", breach: inEachRound(findStranger),
		meaning: "Members get only partitions that exist, of topics they subscribe to.",
	}
	OrderIndependent = Invariant{
		name: "order-independent", breach: inEachRound(findOrderEffect),
		meaning: "The order of the members, their topics and their claims does not matter.",
	}
	InputUnchanged = Invariant{
		name: "input-unchanged", breach: inEachRound(findChangedInput),
		meaning: "The assignor leaves its input as it found it.",
	}
	CooperativeSafe = Invariant{
		name: "cooperative-safe", breach: inEachRound(findDirectHandover),
		meaning: "Unless claims conflict, no partition goes straight from one live owner to another.",
	}
	Converges = Invariant{
		name: "converges", breach: findRestlessness,
		meaning: "A rebalance ends, and one more round would change nothing.",
	}
)

func inEachRound(breach func(assignors.Assignor, history.Round) string) func(assignors.Assignor, history.Rebalance) string {
	return func(a assignors.Assignor, r history.Rebalance) string {
		for _, round := range r.Rounds {
			if how := breach(a, round); how != "" {
				return how
			}
		}
		return ""
	}
}

func findUnowned(_ assignors.Assignor, r history.Rebalance) string {
	owners := r.Last().Owners()
	for _, p := range history.Partitions(r.Last().Group) {
		if _, owned := owners[p]; !owned {
			return fmt.Sprintf("Nobody gets %s.", p)
		}
	}
	return ""
}

func findDoubleOwner(_ assignors.Assignor, r history.Round) string {
	owners := map[assignors.TopicPartition]string{}
	for _, m := range r.Group.Members {
		for _, p := range r.Assignment[m.ID] {
			if other, taken := owners[p]; taken {
				return fmt.Sprintf("%s is given to %s, and again to %s.", p, other, m.ID)
			}
			owners[p] = m.ID
		}
	}
	return ""
}

func findStranger(_ assignors.Assignor, r history.Round) string {
	for _, id := range slices.Sorted(maps.Keys(r.Assignment)) {
		i := slices.IndexFunc(r.Group.Members, func(m assignors.Member) bool { return m.ID == id })
		for _, p := range r.Assignment[id] {
			switch {
			case i < 0:
				return fmt.Sprintf("%s goes to %q, which is not a member.", p, id)
			case p.Partition < 0 || int(p.Partition) >= r.Group.Topics[p.Topic]:
				return fmt.Sprintf("%s gets %s, which does not exist.", id, p)
			case !slices.Contains(r.Group.Members[i].Topics, p.Topic):
				return fmt.Sprintf("%s gets %s, but does not subscribe to %s.", id, p, p.Topic)
			}
		}
	}
	return ""
}

// findOrderEffect reverses every list, and then rotates the members, so that
// each pair meets in both orders and the middle member moves too.
func findOrderEffect(a assignors.Assignor, r history.Round) string {
	reversed := history.Clone(r.Group)
	reverse(reversed)
	rotated := history.Clone(r.Group)
	rotated.Members = append(rotated.Members[1:], rotated.Members[0])
	for _, g := range []assignors.Group{reversed, rotated} {
		if again := (history.Round{Group: r.Group, Assignment: a.Assign(g)}); !sameAnswer(r, again) {
			return fmt.Sprintf("With the same input in another order, %s.", Shares(again))
		}
	}
	return ""
}

func sameAnswer(r, s history.Round) bool {
	return !slices.ContainsFunc(r.Group.Members, func(m assignors.Member) bool {
		x, y := r.Assignment[m.ID], s.Assignment[m.ID]
		return !slices.Equal(x, y) && !slices.Equal(sorted(x), sorted(y))
	})
}

// findChangedInput also tries the input backwards, to catch a sort in place.
func findChangedInput(a assignors.Assignor, r history.Round) string {
	before := history.Clone(r.Group)
	for range 2 {
		after := history.Clone(before)
		a.Assign(after)
		if !maps.Equal(before.Topics, after.Topics) {
			return "Assign changed Group.Topics. Work on a copy."
		}
		if !slices.EqualFunc(before.Members, after.Members, sameMember) {
			return "Assign changed or reordered Group.Members, or a list inside it. Work on a copy."
		}
		reverse(before)
	}
	return ""
}

func reverse(g assignors.Group) {
	slices.Reverse(g.Members)
	for _, m := range g.Members {
		slices.Reverse(m.Topics)
		slices.Reverse(m.Owned)
	}
}

func sameMember(m, n assignors.Member) bool {
	return m.ID == n.ID && m.Instance == n.Instance && m.Generation == n.Generation &&
		slices.Equal(m.Topics, n.Topics) && slices.Equal(m.Owned, n.Owned)
}

func findDirectHandover(a assignors.Assignor, r history.Round) string {
	claimants, contested := r.Claimants()
	if contested {
		return ""
	}
	for _, m := range r.Group.Members {
		for _, p := range r.Assignment[m.ID] {
			if from, claimed := claimants[p]; claimed && from != m.ID {
				return fmt.Sprintf("%s goes straight from %s to %s. %s", p, from, m.ID, handoverNote(a.Protocol()))
			}
		}
	}
	return ""
}

func handoverNote(p assignors.RebalanceProtocol) string {
	switch p {
	case assignors.Eager:
		return "That is why eager members must give up everything first."
	case assignors.BrokerSide:
		return "That is only the target: the coordinator waits for the old owner to let go."
	}
	return "Both could read it at once. Give it to nobody for a round."
}

func findRestlessness(a assignors.Assignor, r history.Rebalance) string {
	if !r.Ended {
		return fmt.Sprintf("Members are still giving up partitions after %d rounds.", history.MaxRounds)
	}
	last := r.Last()
	if again := (history.Round{Group: last.Group, Assignment: a.Assign(history.Clone(last.Next()))}); !sameAnswer(last, again) {
		return fmt.Sprintf("In one more round, with nothing changed, %s.", Shares(again))
	}
	return ""
}
