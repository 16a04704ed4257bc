package kafkajs

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// roundRobin deals the partitions of the leader's topics, in the order in which
// it subscribed, to the members in the order of their ids. It does not look at
// what they subscribe to.
func roundRobin(members []protocol.JoinedMember, topics []string, sizes map[string]int) map[protocol.MemberID][]protocol.TopicPartition {
	ids := make([]protocol.MemberID, len(members))
	for i, m := range members {
		ids[i] = m.ID
	}
	slices.Sort(ids)
	hands := make(map[protocol.MemberID][]protocol.TopicPartition, len(ids))
	dealt := 0
	for _, topic := range topics {
		for number := range int32(sizes[topic]) {
			id := ids[dealt%len(ids)]
			hands[id] = append(hands[id], protocol.TopicPartition{Topic: topic, Partition: number})
			dealt++
		}
	}
	for _, hand := range hands {
		slices.SortFunc(hand, protocol.TopicPartition.Compare)
	}
	return hands
}
