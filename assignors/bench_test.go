package assignors_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
)

type shape struct {
	name                                string
	members, topics, partitions, picked int // picked: topics per member, at random; 0 for all
}

// group builds a fresh group. Ids are out of order, and each member has its own
// copy of every name, as when they arrive over a network.
func (s shape) group() assignors.Group {
	random := rand.New(rand.NewPCG(1, 2))
	name := func(topic int) string { return fmt.Sprint("topic-", topic) }
	g := assignors.Group{Topics: map[string]int{}}
	all := make([]int, s.topics)
	for t := range all {
		all[t], g.Topics[name(t)] = t, s.partitions
	}
	for range s.members {
		m := assignors.Member{ID: fmt.Sprintf("consumer-%016x", random.Uint64()), Generation: assignors.NoGeneration}
		topics := all
		if s.picked > 0 {
			topics = random.Perm(s.topics)[:s.picked]
		}
		for _, t := range topics {
			m.Topics = append(m.Topics, name(t))
		}
		g.Members = append(g.Members, m)
	}
	return g
}

func BenchmarkAssign(b *testing.B) {
	for _, s := range []shape{
		{name: "small", members: 100, topics: 10, partitions: 100},
		{name: "large", members: 2000, topics: 500, partitions: 2000},
		{name: "mixed", members: 500, topics: 100, partitions: 100, picked: 20},
	} {
		b.Run(s.name, func(b *testing.B) {
			fresh := s.group()
			for _, a := range assignors.Builtin() {
				b.Run(a.Name()+"/fresh", func(b *testing.B) { timeRound(b, a, fresh) })
				b.Run(a.Name()+"/leave", func(b *testing.B) { timeRound(b, a, afterOneLeaves(a, fresh)) })
			}
		})
	}
}

func afterOneLeaves(a assignors.Assignor, g assignors.Group) assignors.Group {
	first := a.Assign(g)
	g.Members = slices.Clone(g.Members[1:])
	for i := range g.Members {
		m := &g.Members[i]
		m.Owned, m.Generation = first[m.ID], 1
	}
	return g
}

func timeRound(b *testing.B, a assignors.Assignor, g assignors.Group) {
	b.ReportAllocs()
	for b.Loop() {
		a.Assign(g)
	}
}
