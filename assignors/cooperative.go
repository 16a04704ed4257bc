package assignors

import "slices"

// CooperativeSticky is Kafka's CooperativeStickyAssignor.
//
// It works out the answer of [Sticky], then withholds the partitions that would
// change hands. Their owners see that, give them up and rejoin, and the next
// round hands them out. Everything else is read throughout.
func CooperativeSticky() Assignor {
	return &builtin{name: "cooperative-sticky", protocol: Cooperative, order: byID, share: stickCooperatively}
}

func stickCooperatively(l *layout) owners {
	winner, tied := l.winningClaims()
	owner := slices.Clone(winner)
	stick(l, owner)
	if l.identical {
		withholdFromWinners(owner, winner, tied)
	} else {
		withholdFromClaimants(l, owner)
	}
	return owner
}

// withholdFromWinners withholds what leaves its winning claimant, and what has
// tied claims.
func withholdFromWinners(owner, winner owners, tied map[int32]bool) {
	for p, m := range winner {
		if m != nobody && m != owner[p] {
			owner[p] = nobody
		}
	}
	for p := range tied {
		owner[p] = nobody
	}
}

// withholdFromClaimants withholds what is claimed, but not by its new owner.
// Generations play no part here, so a claimant that lost or tied can be given
// the partition at once.
func withholdFromClaimants(l *layout, owner owners) {
	claimed, claimedByOwner := make([]bool, len(owner)), make([]bool, len(owner))
	for m, p := range l.claims() {
		claimed[p] = true
		claimedByOwner[p] = claimedByOwner[p] || owner[p] == m
	}
	for p := range owner {
		if claimed[p] && !claimedByOwner[p] {
			owner[p] = nobody
		}
	}
}
