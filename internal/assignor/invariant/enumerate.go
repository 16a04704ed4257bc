package invariant

import (
	"iter"
	"maps"
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
)

// The ways to subscribe multiply so fast that topics and members share a limit.
const maxTopicsAndMembers = 5

var (
	topicNames  = []string{"orders", "payments", "refunds"}
	memberNames = []string{"a", "b", "c", "d"}
)

// smallHistories yields the histories of each size in turn, up to maxSize. Size
// counts topics, partitions, members and changes. A group starts with no claims
// and sees at most one change, so that a scenario can act it out.
func smallHistories(maxSize int) iter.Seq[history.History] {
	return func(yield func(history.History) bool) {
		for size := 1; size <= maxSize; size++ {
			for g := range groups(size) {
				if !yield(history.History{Start: g}) {
					return
				}
			}
			for g := range groups(size - 1) {
				for _, h := range withOneChange(g) {
					if !yield(h) {
						return
					}
				}
			}
		}
	}
}

// groups yields the groups of one size in which every topic has a subscriber.
func groups(size int) iter.Seq[assignors.Group] {
	return func(yield func(assignors.Group) bool) {
		for topics := 1; topics <= len(topicNames); topics++ {
			for members := 1; topics+members <= maxTopicsAndMembers; members++ {
				for _, counts := range splits(size-topics-members, topics) {
					for _, subscribed := range subscriptions(topics, members) {
						g := assignors.Group{Topics: map[string]int{}, Members: subscribed}
						for t, count := range counts {
							g.Topics[topicNames[t]] = count
						}
						if !yield(g) {
							return
						}
					}
				}
			}
		}
	}
}

// splits lists the ways to write total as a sum of so many positive parts.
func splits(total, parts int) [][]int {
	if parts == 1 && total > 0 {
		return [][]int{{total}}
	}
	var all [][]int
	for last := 1; last < total; last++ {
		for _, rest := range splits(total-last, parts-1) {
			all = append(all, append(rest, last))
		}
	}
	return all
}

// subscriptions lists the ways for members to subscribe to at least one topic
// each and to all between them. The first has everyone on everything.
func subscriptions(topics, members int) [][]assignors.Member {
	everything := 1<<topics - 1 // a set of topics is a bit mask
	var all [][]assignors.Member
	var extend func(chosen []assignors.Member, covered int)
	extend = func(chosen []assignors.Member, covered int) {
		if len(chosen) == members {
			if covered == everything {
				all = append(all, slices.Clone(chosen))
			}
			return
		}
		for set := everything; set > 0; set-- {
			m := assignors.Member{ID: memberNames[len(chosen)], Generation: assignors.NoGeneration}
			for t, name := range topicNames {
				if set&(1<<t) != 0 {
					m.Topics = append(m.Topics, name)
				}
			}
			extend(append(chosen, m), covered|set)
		}
	}
	extend(nil, 0)
	return all
}

// withOneChange lists the histories in which one member of g joins late or
// leaves, or one of its topics gets its last partition late.
func withOneChange(g assignors.Group) []history.History {
	var all []history.History
	add := func(start assignors.Group, c history.Change) {
		all = append(all, history.History{Start: start, Changes: []history.Change{c}})
	}
	if len(g.Members) > 1 {
		for i, m := range slices.Backward(g.Members) {
			add(assignors.Group{Topics: g.Topics, Members: slices.Delete(slices.Clone(g.Members), i, i+1)}, history.Join{Member: m})
		}
		for _, m := range g.Members {
			add(g, history.Leave{ID: m.ID})
		}
	}
	for _, topic := range topicNames {
		if count := g.Topics[topic]; count > 1 {
			smaller := maps.Clone(g.Topics)
			smaller[topic]--
			add(assignors.Group{Topics: smaller, Members: g.Members}, history.Grow{Topic: topic, To: count})
		}
	}
	return all
}

// oneByOne has the starting members join in turn. The consumer protocol has no
// initial delay to gather them into one round.
func oneByOne(h history.History) history.History {
	var changes []history.Change
	for _, m := range h.Start.Members[1:] {
		changes = append(changes, history.Join{Member: m})
	}
	h.Start.Members, h.Changes = h.Start.Members[:1], append(changes, h.Changes...)
	return h
}
