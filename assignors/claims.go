package assignors

import "iter"

// claims yields the member and partition of everything that members say they
// own, leaving out partitions that are gone or have no subscriber.
func (l *layout) claims() iter.Seq2[int32, int32] {
	return func(yield func(member, partition int32) bool) {
		var t *topic
		for m, member := range l.members {
			for _, p := range member.Owned {
				if t == nil || t.name != p.Topic {
					t = l.byName[p.Topic]
				}
				if t != nil && 0 <= p.Partition && p.Partition < t.size() && !yield(int32(m), t.first+p.Partition) {
					return
				}
			}
		}
	}
}

// winningClaims settles who owns each partition as a round begins. Of two
// claims the one from the higher generation wins. If they tie, both are void.
func (l *layout) winningClaims() (winner owners, tied map[int32]bool) {
	winner, tied = l.unowned(), map[int32]bool{}
	for m, p := range l.claims() {
		switch rival := winner[p]; {
		case rival == nobody || rival == m:
			winner[p] = m
		case l.members[m].Generation > l.members[rival].Generation:
			winner[p] = m
			delete(tied, p)
		case l.members[m].Generation == l.members[rival].Generation:
			tied[p] = true
		}
	}
	for p := range tied {
		winner[p] = nobody
	}
	return winner, tied
}

// dropUnsubscribed frees the partitions whose owner no longer subscribes to
// their topic, and reports whether there were any.
func (l *layout) dropUnsubscribed(owner owners) (dropped bool) {
	for _, t := range l.topics {
		for p := t.first; p < t.end; p++ {
			if owner[p] != nobody && !t.subscribedBy(owner[p]) {
				owner[p], dropped = nobody, true
			}
		}
	}
	return dropped
}
