package assignors

import "slices"

// RoundRobin is Kafka's RoundRobinAssignor.
//
// The members sit in a ring, in the order of [Range]. Partitions go out by
// topic and then number, each to the next member that subscribes to it; those
// passed over lose their turn. It ignores what members own.
func RoundRobin() Assignor {
	return &builtin{name: "roundrobin", protocol: Eager, order: staticFirst, share: dealAroundRing}
}

func dealAroundRing(l *layout) owners {
	owner := make(owners, l.partitions)
	var turn int32 // carries over from one topic to the next
	for _, t := range l.topics {
		i, _ := slices.BinarySearch(t.subscribers, turn)
		for p := t.first; p < t.end; p++ {
			if i == len(t.subscribers) {
				i = 0
			}
			owner[p] = t.subscribers[i]
			i++
		}
		turn = owner[t.end-1] + 1
	}
	return owner
}
