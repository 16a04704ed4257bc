package assignors

import (
	"cmp"
	"slices"
)

// maxUniformPasses is where Kafka stops balancing, even if a move would help.
const maxUniformPasses = 16

// uniformDiffering follows Kafka's UniformHeterogeneousAssignmentBuilder. It
// places the free partitions, then levels each topic's subscribers in turn.
func uniformDiffering(l *layout, owner owners) {
	l.dropUnsubscribed(owner)
	load := l.loads(owner)

	// Topics that weigh most on each subscriber go first.
	topics := slices.Clone(l.topics)
	slices.SortStableFunc(topics, func(s, t *topic) int {
		ns, nt := int64(len(s.subscribers)), int64(len(t.subscribers))
		return cmp.Or(cmp.Compare(int64(t.size())*ns, int64(s.size())*nt), cmp.Compare(ns, nt))
	})

	for _, t := range topics {
		if !slices.Contains(owner[t.first:t.end], nobody) {
			continue
		}
		r := newRanking(t, load)
		for p := t.first; p < t.end; p++ {
			if owner[p] == nobody {
				owner[p] = r.nextTaker()
				load[owner[p]]++
			}
		}
	}

	var lastChanged *topic
	for range maxUniformPasses {
		for _, t := range topics {
			if t == lastChanged {
				return // a whole pass has moved nothing
			}
			if levelTopic(t, owner, load) || lastChanged == nil {
				lastChanged = t
			}
		}
	}
}

// levelTopic has the topic's most loaded holders hand their highest partitions
// to its least loaded subscribers, until those are within one of each other.
func levelTopic(t *topic, owner owners, load []int32) (moved bool) {
	least, most := load[t.subscribers[0]], load[t.subscribers[0]]
	for _, m := range t.subscribers {
		least, most = min(least, load[m]), max(most, load[m])
	}
	if most-least < 2 {
		return false
	}
	r := newRanking(t, load)
	held := map[int32][]int32{}
	for p := t.first; p < t.end; p++ {
		held[owner[p]] = append(held[owner[p]], p)
	}
	for {
		giver := r.nextGiver()
		if giver == nobody {
			return moved
		}
		last := len(held[giver]) - 1
		if last < 0 {
			r.retireGiver()
			continue
		}
		taker := r.nextTaker()
		if r.givers.level-r.takers.level < 2 {
			return moved
		}
		owner[held[giver][last]] = taker
		held[giver] = held[giver][:last]
		load[giver]--
		load[taker]++
		moved = true
	}
}

// A ranking is a topic's subscribers, sorted once by load. Those at the light
// end take partitions in turn, and those at the heavy end give them in turn.
// Each band widens as its level reaches its neighbours', as water does.
type ranking struct {
	members        []int32
	load           []int32
	takers, givers band
}

// A band is members[start:end], which all began this turn with the same load.
type band struct {
	start, end int
	next       int
	level      int32
}

func newRanking(t *topic, load []int32) *ranking {
	members := slices.Clone(t.subscribers)
	slices.SortFunc(members, func(a, b int32) int { return cmp.Or(cmp.Compare(load[a], load[b]), cmp.Compare(a, b)) })
	n := len(members)
	return &ranking{
		members: members,
		load:    load,
		takers:  band{level: load[members[0]] - 1},
		givers:  band{start: n, end: n, next: n - 1},
	}
}

// nextTaker returns the least loaded member, which must then take a partition.
func (r *ranking) nextTaker() int32 {
	b := &r.takers
	if b.next == b.end {
		b.level++
		for b.end < len(r.members) && r.load[r.members[b.end]] == b.level {
			b.end++
		}
		b.next = b.start
	}
	b.next++
	return r.members[b.next-1]
}

// nextGiver returns the most loaded member, which must then give a partition or
// retire. It returns nobody once all have retired.
func (r *ranking) nextGiver() int32 {
	b := &r.givers
	if b.next < b.start {
		if b.end == 0 {
			return nobody
		}
		b.level--
		if b.start == b.end {
			b.level = r.load[r.members[b.start-1]]
		}
		for b.start > 0 && r.load[r.members[b.start-1]] == b.level {
			b.start--
		}
		b.next = b.end - 1
	}
	b.next--
	return r.members[b.next+1]
}

// retireGiver removes the member that nextGiver last returned. As in Kafka, the
// last of the band takes its place, which shows in the order of later turns.
func (r *ranking) retireGiver() {
	b := &r.givers
	b.end--
	r.members[b.next+1], r.members[b.end] = r.members[b.end], r.members[b.next+1]
}
