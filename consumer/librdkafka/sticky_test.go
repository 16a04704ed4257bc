package librdkafka

import (
	"fmt"
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
)

func TestCooperativeSticky(t *testing.T) {
	member := func(id string, topics []string, owned ...int32) assignors.Member {
		m := assignors.Member{ID: id, Topics: topics}
		for _, n := range owned {
			m.Owned = append(m.Owned, assignors.TopicPartition{Topic: "t", Partition: n})
		}
		return m
	}
	one, both := []string{"t"}, []string{"t", "u"}
	for _, c := range []struct {
		name, want string
		members    []assignors.Member
	}{
		{"a fresh group is dealt in turn", "map[a:[t-0 t-2] b:[t-1 t-3]]", []assignors.Member{member("b", one), member("a", one)}},
		{"the lowest move, after a round with nobody", "map[a:[t-2 t-3]]", []assignors.Member{member("a", one, 0, 1, 2, 3), member("b", one)}},
		{"free ones go to the lightest", "map[a:[t-2 t-3] b:[t-0 t-1]]", []assignors.Member{member("a", one, 2, 3), member("b", one)}},
		{"those with fewest readers go first", "map[a:[t-2 u-0 u-1] b:[t-0 t-1 t-3]]", []assignors.Member{member("a", both), member("b", one)}},
	} {
		got := cooperativeSticky(assignors.Group{Topics: map[string]int{"t": 4, "u": 2}, Members: c.members})
		if fmt.Sprint(got) != c.want {
			t.Errorf("%s: got %v, want %s", c.name, got, c.want)
		}
	}
}
