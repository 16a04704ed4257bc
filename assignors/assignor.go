// Package assignors decides which member of a consumer group reads which
// partition. Each assignor is a pure function behind the Assignor interface.
package assignors

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

// An Assignor shares out a group's partitions.
type Assignor interface {
	// Name is how a scenario or a command refers to the assignor.
	Name() string
	// Protocol says how members that use it hand partitions over.
	Protocol() RebalanceProtocol
	// Assign computes one round. It must not change its input.
	Assign(Group) Assignment
}

// RebalanceProtocol is the way members hand partitions over.
type RebalanceProtocol int

const (
	// Eager members give up everything before they rejoin.
	Eager RebalanceProtocol = iota
	// Cooperative members keep their partitions while they rejoin, so the
	// assignor must leave a partition unowned for one round to move it.
	Cooperative
	// BrokerSide assignors run in the coordinator, under the consumer protocol.
	// Their answer is a target, and the coordinator times each handover.
	BrokerSide
)

// String is the protocol's name in lower case.
func (p RebalanceProtocol) String() string {
	switch p {
	case Eager:
		return "eager"
	case Cooperative:
		return "cooperative"
	case BrokerSide:
		return "broker-side"
	}
	return "RebalanceProtocol(" + strconv.Itoa(int(p)) + ")"
}

// TopicPartition names one partition of a topic.
type TopicPartition struct {
	Topic     string
	Partition int32
}

// String writes the partition as Kafka does: orders-3.
func (p TopicPartition) String() string {
	return p.Topic + "-" + strconv.Itoa(int(p.Partition))
}

// ParseTopicPartition reads what String writes. The number follows the last
// dash, since a topic's name may hold dashes too.
func ParseTopicPartition(s string) (TopicPartition, error) {
	if dash := strings.LastIndexByte(s, '-'); dash > 0 {
		if n, err := strconv.ParseUint(s[dash+1:], 10, 31); err == nil {
			return TopicPartition{Topic: s[:dash], Partition: int32(n)}, nil
		}
	}
	return TopicPartition{}, fmt.Errorf("%q is not a partition: write the topic, a dash and a number, as in orders-3", s)
}

// Compare orders partitions by topic, then number.
func (p TopicPartition) Compare(q TopicPartition) int {
	if p.Topic != q.Topic {
		return cmp.Compare(p.Topic, q.Topic)
	}
	return cmp.Compare(p.Partition, q.Partition)
}

// NoGeneration is the generation of a member that has never had an assignment.
const NoGeneration = -1

// Member is what an assignor knows of one consumer.
type Member struct {
	// ID is the member id, unique in the group.
	ID string
	// Instance is the group.instance.id of a static member, or empty.
	Instance string
	// Topics is the subscription.
	Topics []string
	// Owned is what the member claims: its last assignment under an eager
	// assignor, and what it still holds under a cooperative one.
	Owned []TopicPartition
	// Generation says when it got Owned. The newer of two claims wins.
	Generation int32
}

// Group is the input of one round. Members come in no particular order.
type Group struct {
	// Topics maps each topic that exists to its number of partitions.
	Topics  map[string]int
	Members []Member
}

// Assignment maps member ids to their partitions.
type Assignment map[string][]TopicPartition
