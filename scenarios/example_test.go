package scenarios_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/scenarios"
)

// A shorter session timeout finds a crashed consumer sooner.
func ExampleLoad() {
	for _, timeout := range []string{"45000", "10000"} {
		s, err := scenarios.Load("crash-default-timeout", scenarios.WithSetting("session.timeout.ms", timeout))
		if err != nil {
			log.Fatal(err)
		}
		_, err = s.Run(context.Background(), func(e scenarios.Event) {
			if e.Kind == "assigned" && len(e.Partitions) == 4 {
				fmt.Printf("%s takes over at %.0f s\n", e.Consumer, e.At.Seconds())
			}
		})
		if err != nil {
			log.Fatal(err)
		}
	}
	// Output:
	// a takes over at 63 s
	// a takes over at 27 s
}

func ExampleParse() {
	s, err := scenarios.Parse("late.yaml", []byte(`
duration: 20s
topics:
  orders: {partitions: 2}
groups:
  billing: {topics: [orders], consumers: [a]}
steps:
  - {at: 0s, produce: {topic: orders, count: 10}}
  - {at: 1s, start: a}
  - {at: 20s, expect: {processed: 10}}
`))
	if err != nil {
		log.Fatal(err)
	}
	result, err := s.Run(context.Background(), nil)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("skipped:", result.Totals["billing"]["skipped"])
	fmt.Println(result.Failures[0])
	// Output:
	// skipped: 10
	// late.yaml:10:5: at 20 s, processed of billing: expected 10, got 0
}

// firstTakesAll gives every partition to the member that sorts first.
type firstTakesAll struct{}

func (firstTakesAll) Name() string                          { return "first-takes-all" }
func (firstTakesAll) Protocol() assignors.RebalanceProtocol { return assignors.Eager }

func (firstTakesAll) Assign(g assignors.Group) assignors.Assignment {
	first := slices.MinFunc(g.Members, func(a, b assignors.Member) int { return strings.Compare(a.ID, b.ID) })
	return assignors.Range().Assign(assignors.Group{Topics: g.Topics, Members: []assignors.Member{first}})
}

func ExampleWithAssignor() {
	s, err := scenarios.Parse("mine.yaml", []byte(`
title: One does all the work
duration: 10s
topics:
  orders: {partitions: 2}
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config: {partition.assignment.strategy: first-takes-all, bootstrap.servers: kafka}
steps:
  - {at: 0s, start: billing}
`), scenarios.WithAssignor(firstTakesAll{}))
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s (%d notice)\n", s.Title(), len(s.Notices()))
	_, err = s.Run(context.Background(), func(e scenarios.Event) {
		if e.Kind == "assigned" {
			fmt.Println(e.Consumer, e.Partitions)
		}
	})
	if err != nil {
		log.Fatal(err)
	}
	// Unordered output:
	// One does all the work (1 notice)
	// a [orders-0 orders-1]
	// b []
}
