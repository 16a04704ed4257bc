package protocol

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// MemberID identifies a member of a group. A new member has none.
type MemberID string

// NoGeneration is the generation of a client that is not in a group.
const NoGeneration int32 = -1

// The member epochs that have a meaning of their own in ConsumerGroupHeartbeat.
const (
	JoinEpoch        int32 = 0
	LeaveEpoch       int32 = -1
	StaticLeaveEpoch int32 = -2
)

// GroupProtocol is a value of group.protocol.
type GroupProtocol string

// The two group protocols. ConsumerProtocol is KIP-848.
const (
	ClassicProtocol  GroupProtocol = "classic"
	ConsumerProtocol GroupProtocol = "consumer"
)

// GroupState is the state of a group, under either protocol.
type GroupState string

// The states, by Kafka's names.
const (
	Empty               GroupState = "Empty"
	PreparingRebalance  GroupState = "PreparingRebalance"
	CompletingRebalance GroupState = "CompletingRebalance"
	Stable              GroupState = "Stable"
	Assigning           GroupState = "Assigning"
	Reconciling         GroupState = "Reconciling"
	Dead                GroupState = "Dead"
)

// Membership says who is asking. A client outside any group has no Member and
// NoGeneration.
type Membership struct {
	Group    string
	Member   MemberID
	Instance string
	// Generation is the member epoch under the consumer protocol.
	Generation int32
}

// GroupID returns the group that a request is for.
func (m *Membership) GroupID() string { return m.Group }

// FindCoordinator asks any broker which one looks after a group.
type FindCoordinator struct {
	Call
	Group string
	Reply BrokerID
}

// Subscription is a classic member's join metadata. Its slices are sorted and
// never change once sent, so the coordinator may keep them.
type Subscription struct {
	Topics []string
	// Owned is what the member holds as it joins: nothing if it is eager.
	Owned []TopicPartition
	// Generation is the one that the member last had, or NoGeneration.
	Generation int32
	// Claims stands for the assignors' user data. It holds, by name, what each
	// last gave this process, which is all that an eager sticky one has to go by.
	Claims map[string]Claim
}

// Claim is the partitions that a member was given in one generation.
type Claim struct {
	Partitions []TopicPartition
	Generation int32
}

// JoinGroup enters a classic rebalance. Membership.Generation is not used.
type JoinGroup struct {
	Call
	Membership
	SessionTimeout, RebalanceTimeout time.Duration
	// Assignors holds the member's strategies, best first.
	Assignors    []string
	Subscription Subscription
	Reply        JoinReply
}

// JoinReply answers JoinGroup. With MemberIDRequired it holds only Member.
type JoinReply struct {
	Generation     int32
	Member, Leader MemberID
	Assignor       string
	// Members goes to the leader alone.
	Members        []JoinedMember
	SkipAssignment bool
}

// JoinedMember is what the leader learns of each member.
type JoinedMember struct {
	ID           MemberID
	Instance     string
	Subscription Subscription
}

// SyncGroup fetches a member's assignment. The leader's carries everyone's.
// The lists are sorted and never change once sent.
type SyncGroup struct {
	Call
	Membership
	Assignments map[MemberID][]TopicPartition
	Reply       []TopicPartition
}

// Heartbeat keeps a classic member's session alive.
type Heartbeat struct {
	Call
	Membership
}

// LeaveGroup removes a classic member.
type LeaveGroup struct {
	Call
	Membership
}

// ConsumerGroupHeartbeat joins, stays in and leaves a KIP-848 group. Unlike
// Kafka's it repeats unchanged fields. Its slices are sorted and never change
// once sent.
type ConsumerGroupHeartbeat struct {
	Call
	Membership
	RebalanceTimeout time.Duration
	Topics           []string
	// Regex is a SubscriptionPattern, which the broker matches.
	Regex    string
	Assignor string
	// Owned is the last assignment that the member finished reconciling.
	Owned []TopicPartition
	// OwnedOmitted stands for Kafka's leaving Owned out, as a client does unless
	// it is joining, acknowledging or retrying. The coordinator then assumes
	// that the member has all that it was given.
	OwnedOmitted bool
	Reply        ConsumerGroupReply
}

// ConsumerGroupReply answers ConsumerGroupHeartbeat.
type ConsumerGroupReply struct {
	Epoch    int32
	Interval time.Duration
	// Assignment is the member's whole current assignment, sorted.
	Assignment []TopicPartition
}

// NoOffset stands for an offset that does not exist, such as a missing commit.
const NoOffset int64 = -1

// Offset is a position in a partition, as committed.
type Offset struct {
	TopicPartition
	Offset int64
	// HasEpoch is set if the commit names a leader epoch, which the next
	// reader has to check with the partition's leader before it fetches.
	HasEpoch bool
	Metadata string
}

// OffsetCommit stores offsets for a group.
type OffsetCommit struct {
	Call
	Membership
	Offsets []Offset
}

// OffsetFetch reads committed offsets. Reply has one entry per partition, in
// order, with NoOffset for those that have none.
type OffsetFetch struct {
	Call
	Membership
	Partitions []TopicPartition
	Reply      []Offset
}

// Commit is an offset that a coordinator has stored, as observers hear of it.
// NoOffset means that it was deleted or has expired.
type Commit struct {
	Group string
	Offset
	At sim.Time
	// By names the consumer. It is empty for an administrator or the coordinator itself.
	By string
}
