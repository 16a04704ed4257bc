package assignors

// Uniform is the broker's default assignor, for the consumer protocol.
//
// It has the aims of [Sticky], even totals and few moves, but fills one member
// after another where Sticky deals in turn. Kafka breaks ties by random member
// and topic ids; this breaks them by member id and topic name.
func Uniform() Assignor {
	return &builtin{name: "uniform", protocol: BrokerSide, order: byID, share: func(l *layout) owners {
		owner, _ := l.winningClaims()
		if l.identical {
			uniformIdentical(l, owner)
		} else {
			uniformDiffering(l, owner)
		}
		return owner
	}}
}

// uniformIdentical follows Kafka's UniformHomogeneousAssignmentBuilder.
func uniformIdentical(l *layout, owner owners) {
	// An extra partition goes to a member that already holds it, or failing that
	// to the last members.
	quota, extras := l.quotas()
	room := make([]int32, len(l.members))
	for m, held := range l.loads(owner) {
		room[m] = quota
		if extras > 0 && (held > quota || len(room)-m <= int(extras)) {
			room[m]++
			extras--
		}
	}

	// Members keep their lowest partitions. What they shed queues up behind what
	// had no owner.
	var free []int32
	shed := make([][]int32, len(l.members))
	for p, m := range owner {
		switch {
		case m == nobody:
			free = append(free, int32(p))
		case room[m] > 0:
			room[m]--
		default:
			shed[m] = append(shed[m], int32(p))
		}
	}
	for _, partitions := range shed {
		free = append(free, partitions...)
	}

	for m, n := range room {
		for _, p := range free[:n] {
			owner[p] = int32(m)
		}
		free = free[n:]
	}
}
