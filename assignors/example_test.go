package assignors_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/assignors"
)

// member builds a member from words: its topics, and the partitions it claims.
func member(id, topics, owned string, generation int32) assignors.Member {
	m := assignors.Member{ID: id, Topics: strings.Fields(topics), Generation: generation}
	for _, word := range strings.Fields(owned) {
		p, err := assignors.ParseTopicPartition(word)
		if err != nil {
			panic(err)
		}
		m.Owned = append(m.Owned, p)
	}
	return m
}

func newcomer(id, topics string) assignors.Member {
	return member(id, topics, "", assignors.NoGeneration)
}

func lines(a assignors.Assignment) (lines []string) {
	for _, id := range slices.Sorted(maps.Keys(a)) {
		lines = append(lines, fmt.Sprint(id, " ", a[id]))
	}
	return lines
}

func show(a assignors.Assignor, topics map[string]int, members ...assignors.Member) {
	fmt.Println(strings.Join(lines(a.Assign(assignors.Group{Topics: topics, Members: members})), "\n"))
}

// The odd partition of each topic goes to the same member.
func ExampleRange() {
	show(assignors.Range(), map[string]int{"x": 3, "y": 3}, newcomer("a", "x y"), newcomer("b", "x y"))
	// Output:
	// a [x-0 x-1 y-0 y-1]
	// b [x-2 y-2]
}

// The turn carries over from x to y, so the totals come out even.
func ExampleRoundRobin() {
	show(assignors.RoundRobin(), map[string]int{"x": 3, "y": 3}, newcomer("a", "x y"), newcomer("b", "x y"))
	// Output:
	// a [x-0 x-2 y-1]
	// b [x-1 y-0 y-2]
}

// c joins. The quota falls to two, and a and b each give up their highest.
func ExampleSticky() {
	show(assignors.Sticky(), map[string]int{"x": 6},
		member("a", "x", "x-0 x-2 x-4", 1), member("b", "x", "x-1 x-3 x-5", 1), newcomer("c", "x"))
	// Output:
	// a [x-0 x-2]
	// b [x-1 x-3]
	// c [x-4 x-5]
}

// The same join takes two rounds. In between, nobody owns x-4 or x-5.
func ExampleCooperativeSticky() {
	topics := map[string]int{"x": 6}
	show(assignors.CooperativeSticky(), topics,
		member("a", "x", "x-0 x-2 x-4", 1), member("b", "x", "x-1 x-3 x-5", 1), newcomer("c", "x"))
	show(assignors.CooperativeSticky(), topics,
		member("a", "x", "x-0 x-2", 2), member("b", "x", "x-1 x-3", 2), member("c", "x", "", 2))
	// Output:
	// a [x-0 x-2]
	// b [x-1 x-3]
	// c []
	// a [x-0 x-2]
	// b [x-1 x-3]
	// c [x-4 x-5]
}

// a sheds its highest four, which fill b and then c.
func ExampleUniform() {
	show(assignors.Uniform(), map[string]int{"x": 6},
		member("a", "x", "x-0 x-1 x-2 x-3 x-4 x-5", 1), newcomer("b", "x"), newcomer("c", "x"))
	// Output:
	// a [x-0 x-1]
	// b [x-2 x-3]
	// c [x-4 x-5]
}

// A static member comes before the others, whatever its member id.
func ExampleServerRange() {
	static := assignors.Member{ID: "z", Instance: "host-1", Topics: []string{"x"}}
	show(assignors.ServerRange(), map[string]int{"x": 3}, newcomer("a", "x"), static)
	// Output:
	// a [x-2]
	// z [x-0 x-1]
}
