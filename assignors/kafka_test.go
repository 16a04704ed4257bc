package assignors_test

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/assigncase"
)

// kafkaAnswer is what Kafka 4.3.1's own classes made of a case.
type kafkaAnswer struct {
	Name       string
	Assignment map[string][]string
	// Exact is false if the answer turned on hash order or random ids. The rest
	// are then the worst that Kafka did over many runs.
	Exact                bool
	Spread, Kept, Rounds int
}

func TestKafkasAnswers(t *testing.T) {
	data, err := os.ReadFile("testdata/assignments.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	cases := 0
	for line := range bytes.Lines(data) {
		cases++
		c, err := assigncase.Parse(line)
		if err != nil {
			t.Fatalf("line %d: %v", cases, err)
		}
		var want kafkaAnswer
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatalf("line %d: %v", cases, err)
		}
		t.Run(want.Name, func(t *testing.T) {
			all := assignors.Builtin()
			a := all[slices.IndexFunc(all, func(a assignors.Assignor) bool { return a.Name() == c.Assignor })]
			if want.Exact {
				checkExact(t, a.Assign(c.Group), want.Assignment)
			} else {
				checkBounds(t, a, c.Group, want)
			}
		})
	}
	if cases != 760 {
		t.Errorf("ran %d cases, want 760", cases)
	}
}

func checkExact(t *testing.T, got assignors.Assignment, want map[string][]string) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("got %d members, want %d", len(got), len(want))
	}
	for id, partitions := range want {
		if !slices.EqualFunc(got[id], partitions, func(p assignors.TopicPartition, s string) bool { return p.String() == s }) {
			t.Errorf("%s gets %v, want %v", id, got[id], partitions)
		}
	}
}

func checkBounds(t *testing.T, a assignors.Assignor, g assignors.Group, want kafkaAnswer) {
	got := a.Assign(g)
	for range want.Rounds - 1 {
		next := assignors.Group{Topics: g.Topics}
		for _, m := range g.Members {
			m.Owned, m.Generation = got[m.ID], 1_000_000
			next.Members = append(next.Members, m)
		}
		got = a.Assign(next)
	}

	var loads []int
	kept := 0
	owners := map[assignors.TopicPartition]int{}
	for _, m := range g.Members {
		loads = append(loads, len(got[m.ID]))
		for _, p := range got[m.ID] {
			owners[p]++
			if !slices.Contains(m.Topics, p.Topic) || int(p.Partition) >= g.Topics[p.Topic] {
				t.Errorf("%s must not get %s", m.ID, p)
			}
			if slices.Contains(m.Owned, p) {
				kept++
			}
		}
	}
	for _, m := range g.Members {
		for _, topic := range m.Topics {
			for n := range int32(g.Topics[topic]) {
				if p := (assignors.TopicPartition{Topic: topic, Partition: n}); owners[p] != 1 {
					t.Errorf("%s has %d owners", p, owners[p])
				}
			}
		}
	}
	if spread := slices.Max(loads) - slices.Min(loads); spread > want.Spread {
		t.Errorf("spread %d, Kafka's at most %d", spread, want.Spread)
	}
	if kept < want.Kept {
		t.Errorf("kept %d, Kafka at least %d", kept, want.Kept)
	}
}
