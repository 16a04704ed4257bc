package view

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Coordination is a group as its coordinator sees it.
type Coordination struct {
	Exists           bool
	Coordinator      protocol.BrokerID
	OffsetsPartition int32
	// LoadedAt is when the coordinator will have replayed its log, while it does.
	LoadedAt sim.Time

	Protocol protocol.GroupProtocol
	State    protocol.GroupState
	// Generation is the group epoch under the consumer protocol.
	Generation, TargetEpoch int32
	Assignor                string
	// Members is sorted by member id.
	Members []Member
	// Waits says what keeps the group from being stable.
	Waits []Wait
}

// Member is one member as its coordinator sees it.
type Member struct {
	ID       protocol.MemberID
	Instance string
	Client   *protocol.Client
	Protocol protocol.GroupProtocol
	Leader   bool
	Topics   []string
	// Epoch and State belong to members of a KIP-848 group.
	Epoch int32
	State MemberState
	// Assigned is what it has; in a KIP-848 group, Revoking is what it has been
	// told to give up and Target is where it is heading.
	Assigned, Revoking, Target []protocol.TopicPartition

	LastHeard      sim.Time
	SessionTimeout time.Duration
	// SessionEnds is Never while the member waits in a join or a sync.
	SessionEnds sim.Time
}

// MemberState is the state of a member of a KIP-848 group.
type MemberState string

// The member states, by Kafka's names.
const (
	MemberStable         MemberState = "STABLE"
	UnrevokedPartitions  MemberState = "UNREVOKED_PARTITIONS"
	UnreleasedPartitions MemberState = "UNRELEASED_PARTITIONS"
)

// Wait is something that a rebalance is waiting for.
type Wait struct {
	For WaitKind
	// Consumer is whom it waits for; empty for the initial delay.
	Consumer string
	// Until is when the coordinator stops waiting, and Setting says why then.
	Until   sim.Time
	Setting string
	// Client is the member's process, and Timeout the end of the rebalance
	// timeout, which is all that counts while that process sends heartbeats.
	Client  *protocol.Client
	Timeout sim.Time
}

// WaitKind says what a rebalance waits for.
type WaitKind string

// The kinds of wait.
const (
	InitialDelay  WaitKind = "the initial delay"
	Rejoin        WaitKind = "rejoin"
	Sync          WaitKind = "sync"
	Revoke        WaitKind = "revoke"
	NextHeartbeat WaitKind = "heartbeat"
	Return        WaitKind = "return"
)

// OffsetsRecord is one record of __consumer_offsets, in words.
type OffsetsRecord struct {
	Partition int32
	Offset    int64
	At        sim.Time
	// Type is Kafka's name for it, such as OffsetCommit or GroupMetadata.
	Type       string
	Group      string
	Key, Value string
	Tombstone  bool
	// Superseded is set if a newer record has the same key, so that compaction
	// can drop this one.
	Superseded bool
	// Expires is when a live commit becomes due for expiry, as things stand.
	Expires sim.Time
}
