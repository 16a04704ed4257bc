package group_test

import (
	"fmt"
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// routine returns what a settled member does all day, in a group of the given size.
func routine(t testing.TB, p protocol.GroupProtocol, size int) func() {
	w := newWorld(t, "group.consumer.assignment.interval.ms=15000")
	clients := make([]*client, size)
	for i := range clients {
		clients[i] = w.client(fmt.Sprint("m", i))
	}
	if p == protocol.ClassicProtocol {
		w.form(clients...)
	} else {
		for range 4 {
			for _, c := range clients {
				c.owned, _ = c.send(max(c.Generation, protocol.JoinEpoch))
			}
			w.wait(15 * second)
		}
	}
	w.is("the state", w.Describe(billing).State, protocol.Stable)
	c := clients[0]
	commit := &protocol.OffsetCommit{Membership: c.Membership, Offsets: at(0, 1)}
	classic := &protocol.Heartbeat{Membership: c.Membership}
	consumer := &protocol.ConsumerGroupHeartbeat{Membership: c.Membership, Topics: c.topics, Owned: c.owned}
	return func() {
		commit.Call, classic.Call, consumer.Call = c.call(), c.call(), c.call()
		w.OffsetCommit(commit)
		if p == protocol.ClassicProtocol {
			w.Heartbeat(classic)
		} else {
			w.ConsumerGroupHeartbeat(consumer)
		}
		if err := max(commit.Err, classic.Err, consumer.Err); err != protocol.None {
			t.Fatal(err)
		}
	}
}

var protocols = []protocol.GroupProtocol{protocol.ClassicProtocol, protocol.ConsumerProtocol}

func TestHeartbeatsAndCommitsDoNotAllocate(t *testing.T) {
	for _, p := range protocols {
		if n := testing.AllocsPerRun(1000, routine(t, p, 2)); n > 0 {
			t.Errorf("%s: %v allocations", p, n)
		}
	}
}

func BenchmarkHeartbeatAndCommit(b *testing.B) {
	for _, p := range protocols {
		for _, size := range []int{2, 2000} {
			b.Run(fmt.Sprint(p, "/", size), func(b *testing.B) {
				do := routine(b, p, size)
				b.ReportAllocs()
				for b.Loop() {
					do()
				}
			})
		}
	}
}
