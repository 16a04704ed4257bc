package assignors_test

import (
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/assignors/assignortest"
)

func TestEdgeCases(t *testing.T) {
	type members = []assignors.Member
	for _, c := range []struct {
		name       string
		assignor   assignors.Assignor
		partitions int // of x; y has one
		members    members
		want       string
	}{
		{"no members", assignors.Sticky(), 2, nil, ""},
		{"no partitions", assignors.RoundRobin(), 0, members{newcomer("a", "x")}, "a []"},
		{"a topic listed twice", assignors.Range(), 2, members{newcomer("a", "x x"), newcomer("b", "x")}, "a [x-0], b [x-1]"},
		{"ids sort by UTF-16 unit", assignors.Range(), 1, members{newcomer("ｚ", "x"), newcomer("😀", "x")}, "ｚ [], 😀 [x-0]"},
		{"a claim past the end", assignors.Sticky(), 1, members{newcomer("a", "x"), member("b", "x", "x-7", 1)}, "a [x-0], b []"},
		{"the newer claim wins", assignors.Sticky(), 1, members{member("a", "x", "x-0", 1), member("b", "x", "x-0", 2)}, "a [], b [x-0]"},
		{"tied claims are withheld", assignors.CooperativeSticky(), 1, members{member("a", "x", "x-0", 1), member("b", "x", "x-0", 1)}, "a [], b []"},
		{
			"a newer claim beats two tied ones", assignors.CooperativeSticky(), 1,
			members{member("a", "x", "x-0", 1), member("b", "x", "x-0", 1), member("c", "x", "x-0", 2)}, "a [], b [], c [x-0]",
		},
		// Kafka gets these two wrong.
		{
			"a stale claimant has unsubscribed", assignors.Sticky(), 3,
			members{member("a", "x", "x-0 x-1 x-2", 2), member("b", "y", "x-0 x-1 x-2", 1), newcomer("c", "x")}, "a [x-1 x-2], b [y-0], c [x-0]",
		},
		{"an empty subscription", assignors.CooperativeSticky(), 2, members{newcomer("a", ""), newcomer("b", "x")}, "a [], b [x-0 x-1]"},
	} {
		t.Run(c.name, func(t *testing.T) {
			answer := c.assignor.Assign(assignors.Group{Topics: map[string]int{"x": c.partitions, "y": 1}, Members: c.members})
			if got := strings.Join(lines(answer), ", "); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

// On this group, avoiding swaps sends one partition to and fro for ever.
func TestStickyEndsWhereKafkaLoops(t *testing.T) {
	a := member("a", "t1", "", 5)
	for n := range int32(19) {
		a.Owned = append(a.Owned, assignors.TopicPartition{Topic: "t1", Partition: n})
	}
	g := assignors.Group{
		Topics: map[string]int{"t0": 7, "t1": 19, "t2": 7, "t3": 2, "t4": 18, "t5": 7},
		Members: []assignors.Member{
			a, member("b", "t2 t3 t4", "", 5), member("c", "t1 t2 t3 t5", "", 5), member("d", "t0 t2 t3 t4", "", 5), member("e", "t0 t4", "", 5),
		},
	}
	for _, i := range []assignortest.Invariant{assignortest.Complete, assignortest.OnlySubscribers, assignortest.Balanced} {
		if err := i.Check(assignors.Sticky(), assignortest.History{Start: g}); err != nil {
			t.Error(err)
		}
	}
}

func TestParseTopicPartition(t *testing.T) {
	if p, err := assignors.ParseTopicPartition("pay-1-0"); err != nil || p != (assignors.TopicPartition{Topic: "pay-1"}) {
		t.Errorf("pay-1-0 is %+v, %v", p, err)
	}
	for _, bad := range []string{"", "orders", "orders-", "-3", "orders-x", "orders-+1", "orders-2147483648"} {
		if p, err := assignors.ParseTopicPartition(bad); err == nil {
			t.Errorf("%q parsed as %+v", bad, p)
		}
	}
}
