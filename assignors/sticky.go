package assignors

import (
	"cmp"
	"slices"
)

// Sticky is Kafka's StickyAssignor.
//
// It evens out the members' totals, and within that lets them keep what they
// had. Members are ordered by id alone, even static ones. It is still eager:
// everyone stops, and most then get the same partitions back.
//
// Like Kafka, it has one algorithm for groups whose members all list the same
// topics and another for the rest.
func Sticky() Assignor {
	return &builtin{name: "sticky", protocol: Eager, order: byID, share: func(l *layout) owners {
		owner, _ := l.winningClaims()
		stick(l, owner)
		return owner
	}}
}

// stick turns the winning claims into the sticky assignment, in place.
func stick(l *layout, owner owners) {
	if l.identical {
		stickIdentical(l, owner)
	} else {
		stickDiffering(l, owner)
	}
}

// stickIdentical follows Kafka's ConstrainedAssignmentBuilder. Anyone can take
// any partition, so each member's quota is known from the start.
func stickIdentical(l *layout, owner owners) {
	quota, extras := l.quotas()
	load := l.loads(owner)

	// Members keep their quota, and the first few that hold more keep one more.
	// Kafka picks those few in hash order.
	var short, full []int32
	excess := make([]int32, len(load))
	for i, held := range load {
		switch m := int32(i); {
		case held < quota:
			short = append(short, m)
		case held > quota && extras > 0:
			extras--
			excess[m] = held - quota - 1
		default:
			excess[m] = held - quota
			full = append(full, m)
		}
	}
	shedHighestNumbers(l, owner, excess)

	next := 0
	giveNextFree := func(m int32) {
		for owner[next] != nobody {
			next++
		}
		owner[next] = m
		load[m]++
	}

	// Free partitions are dealt like cards to the members below their quota.
	for len(short) > 0 {
		stillShort := short[:0]
		for _, m := range short {
			giveNextFree(m)
			if load[m] < quota {
				stillShort = append(stillShort, m)
			} else {
				full = append(full, m)
			}
		}
		short = stillShort
	}

	// What is left goes one each, in the order that members reached their quota.
	for _, m := range full[:extras] {
		giveNextFree(m)
	}
}

// shedHighestNumbers frees each member's excess. It keeps its lowest partitions
// by number and only then by topic, so it gives up a little of every topic.
func shedHighestNumbers(l *layout, owner owners, excess []int32) {
	if slices.Max(excess) == 0 {
		return
	}
	type held struct{ number, partition int32 }
	lists := make([][]held, len(excess))
	for _, t := range l.topics {
		for p := t.first; p < t.end; p++ {
			if m := owner[p]; m != nobody && excess[m] > 0 {
				lists[m] = append(lists[m], held{p - t.first, p})
			}
		}
	}
	for m, list := range lists {
		slices.SortFunc(list, func(a, b held) int {
			return cmp.Or(cmp.Compare(b.number, a.number), cmp.Compare(b.partition, a.partition))
		})
		for _, h := range list[:excess[m]] {
			owner[h.partition] = nobody
		}
	}
}
