package kafkajs

import (
	"fmt"
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

func TestRoundRobinDealsTheLeadersTopicsInItsOrderToSortedMembers(t *testing.T) {
	members := []protocol.JoinedMember{{ID: "b", Subscription: protocol.Subscription{Topics: []string{"other"}}}, {ID: "a"}}
	got := fmt.Sprint(roundRobin(members, []string{"refunds", "orders"}, map[string]int{"orders": 2, "refunds": 3, "other": 1}))
	if want := "map[a:[orders-1 refunds-0 refunds-2] b:[orders-0 refunds-1]]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
