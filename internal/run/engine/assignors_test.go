package engine

import (
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
)

type fake struct {
	name   string
	assign func(g assignors.Group) assignors.Assignment
}

func (f fake) Name() string                                  { return f.name }
func (fake) Protocol() assignors.RebalanceProtocol           { return assignors.Eager }
func (f fake) Assign(g assignors.Group) assignors.Assignment { return f.assign(g) }

func orders(numbers ...int32) (partitions []assignors.TopicPartition) {
	for _, n := range numbers {
		partitions = append(partitions, assignors.TopicPartition{Topic: "orders", Partition: n})
	}
	return partitions
}

func playWith(t *testing.T, assign func(assignors.Group) assignors.Assignment) *Run {
	t.Helper()
	s := billing(t, "20s", "config: {partition.assignment.strategy: own}", "at: 0s, start: [a, b]")
	r := New(s, Options{Assignors: []assignors.Assignor{fake{"own", assign}}})
	r.AdvanceTo(s.Duration)
	return r
}

func TestAFaultyAssignorStopsTheRun(t *testing.T) {
	for want, assign := range map[string]func(assignors.Group) assignors.Assignment{
		"panicked: runtime error: index out of range": func(g assignors.Group) assignors.Assignment {
			return assignors.Assignment{g.Members[9].ID: nil}
		},
		`"stranger", which is not the ID of a member`: func(assignors.Group) assignors.Assignment {
			return assignors.Assignment{"stranger": orders(0)}
		},
		"gave out orders-4, which does not exist": func(g assignors.Group) assignors.Assignment {
			return assignors.Assignment{g.Members[0].ID: orders(4)}
		},
		"gave orders-1 to both": func(g assignors.Group) assignors.Assignment {
			return assignors.Assignment{g.Members[0].ID: orders(1), g.Members[1].ID: orders(1)}
		},
	} {
		err := playWith(t, assign).Err()
		if err == nil || !strings.Contains(err.Error(), "the assignor own ") || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
}

func TestAnUntidyAssignorDoesNoHarm(t *testing.T) {
	r := playWith(t, func(g assignors.Group) assignors.Assignment {
		g.Members[0].Topics[0] = "scribble"
		clear(g.Topics)
		return assignors.Assignment{min(g.Members[0].ID, g.Members[1].ID): orders(3, 0)}
	})
	if a := r.Group("billing").Consumers[0]; r.Err() != nil || len(a.Client.Partitions) != 2 || a.Client.Partitions[0].Partition != 0 {
		t.Errorf("a holds %v, with error %v", a.Client.Held(), r.Err())
	}
}

func TestCheckOwn(t *testing.T) {
	for want, own := range map[string][]assignors.Assignor{
		"is nil":         {nil},
		"cannot name":    {fake{name: "a,b"}},
		"one of Kafka's": {fake{name: "range"}},
		"two assignors":  {fake{name: "own"}, fake{name: "own"}},
	} {
		if err := CheckOwn(own); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
	}
	replacement := []assignors.Assignor{fake{name: "active-standby"}}
	all := Assignors(replacement)
	if _, replaced := all[len(all)-1].(fake); CheckOwn(replacement) != nil || !replaced || len(all) != len(Assignors(nil)) {
		t.Error("a user's assignor should replace the example of the same name")
	}
}
