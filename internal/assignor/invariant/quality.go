package invariant

import (
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
)

// The invariants that assignors trade against each other.
var (
	Balanced = Invariant{
		name: "balanced", breach: findImbalance,
		meaning: "No member holds a partition that a subscriber with at least two fewer could take.",
	}
	Sticky = Invariant{
		name: "sticky", breach: findNeedlessMoves,
		meaning: "No assignment that is as even would move fewer partitions.",
	}
	CoPartitioned = Invariant{
		name: "co-partitioned", breach: findMisalignment,
		meaning: "A member of two topics of one size gets the same partition numbers of both.",
	}
)

func findImbalance(_ assignors.Assignor, r history.Rebalance) string {
	last := r.Last()
	for _, heavy := range last.Group.Members {
		for _, light := range last.Group.Members {
			more, fewer := last.Assignment[heavy.ID], last.Assignment[light.ID]
			if len(more)-len(fewer) < 2 {
				continue
			}
			for _, p := range more {
				if slices.Contains(light.Topics, p.Topic) {
					return fmt.Sprintf("%s has %d partitions and %s has %d, though %[3]s could take %[5]s.", heavy.ID, len(more), light.ID, len(fewer), p)
				}
			}
		}
	}
	return ""
}

func findMisalignment(_ assignors.Assignor, r history.Rebalance) string {
	last := r.Last()
	for _, m := range last.Group.Members {
		for _, p := range last.Assignment[m.ID] {
			for _, topic := range m.Topics {
				twin := assignors.TopicPartition{Topic: topic, Partition: p.Partition}
				if last.Group.Topics[topic] == last.Group.Topics[p.Topic] && !slices.Contains(last.Assignment[m.ID], twin) {
					return fmt.Sprintf("%s gets %s but not %s, so it cannot join the two topics by key.", m.ID, p, twin)
				}
			}
		}
	}
	return ""
}

// findNeedlessMoves compares the claims before a rebalance with its outcome.
// With conflicting claims it is not clear what counts as a move, so it passes.
func findNeedlessMoves(_ assignors.Assignor, r history.Rebalance) string {
	before, contested := r.Rounds[0].Claimants()
	if contested {
		return ""
	}
	after := r.Last().Owners()
	var moved []assignors.TopicPartition
	for p, from := range before {
		if to, owned := after[p]; owned && to != from {
			moved = append(moved, p)
		}
	}
	if len(moved) == 0 || !couldKeepMore(r.Last(), before) {
		return ""
	}
	var moves []string
	for _, p := range sorted(moved) {
		moves = append(moves, fmt.Sprintf("%s from %s to %s", p, before[p], after[p]))
	}
	return fmt.Sprintf("That moves %s. An assignment as even could move fewer.", history.List(moves))
}

// couldKeepMore looks for a ring of members, each passing a partition to the
// next, that leaves more partitions with their claimants. A member may also pass
// nothing to one with more partitions, as that leaves the loads no less even.
// Such a ring is a cycle of negative cost, which Bellman-Ford detects.
func couldKeepMore(r history.Round, claimants map[assignors.TopicPartition]string) bool {
	type pass struct{ from, to, cost int }
	var passes []pass
	for i, from := range r.Group.Members {
		for j, to := range r.Group.Members {
			if len(r.Assignment[to.ID]) > len(r.Assignment[from.ID]) {
				passes = append(passes, pass{i, j, 0})
			}
			for _, p := range r.Assignment[from.ID] {
				if i == j || !slices.Contains(to.Topics, p.Topic) {
					continue
				}
				cost := 0
				switch claimants[p] {
				case from.ID:
					cost = 1
				case to.ID:
					cost = -1
				}
				passes = append(passes, pass{i, j, cost})
			}
		}
	}
	cheapest := make([]int, len(r.Group.Members))
	for range cheapest {
		improved := false
		for _, p := range passes {
			if cost := cheapest[p.from] + p.cost; cost < cheapest[p.to] {
				cheapest[p.to], improved = cost, true
			}
		}
		if !improved {
			return false
		}
	}
	return true
}
