// Package group is Kafka's group coordinator.
package group

import (
	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/config"
	"github.com/kafkasim/kafkasim/internal/javahash"
	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
)

type Env struct {
	Clock       *sim.Clock
	Trace       *trace.Trace
	Seed        int64
	Config      config.Broker
	GroupConfig func(group string) config.Group
	Topics      func() []protocol.TopicMetadata
	Assignors   map[string]assignors.Assignor
	OnCommit    func(protocol.Commit)
}

type Coordinator struct{}

func New(Env) *Coordinator { return &Coordinator{} }

func PartitionFor(group string, partitions int) int32 {
	h := javahash.String(group)
	return max(h, -h, 0) % int32(partitions)
}

func (c *Coordinator) JoinGroup(*protocol.JoinGroup)                           {}
func (c *Coordinator) SyncGroup(*protocol.SyncGroup)                           {}
func (c *Coordinator) Heartbeat(*protocol.Heartbeat)                           {}
func (c *Coordinator) LeaveGroup(*protocol.LeaveGroup)                         {}
func (c *Coordinator) ConsumerGroupHeartbeat(*protocol.ConsumerGroupHeartbeat) {}
func (c *Coordinator) OffsetCommit(*protocol.OffsetCommit)                     {}
func (c *Coordinator) OffsetFetch(*protocol.OffsetFetch)                       {}
func (c *Coordinator) TxnOffsetCommit(*protocol.TxnOffsetCommit)               {}

// CompleteTransaction writes a transaction's marker.
func (c *Coordinator) CompleteTransaction(p protocol.ProducerID, commit bool, cause sim.EventID) {}

// Unload and Load emit coordinator-loading and coordinator-loaded themselves.
func (c *Coordinator) Unload(partition int32, cause sim.EventID) {}
func (c *Coordinator) Load(partition int32, cause sim.EventID)   {}

// SetOffsets emits offsets-changed, unless cause is zero (initial offsets). It
// gives NonEmptyGroup if the group has members. The caller emits refused.
func (c *Coordinator) SetOffsets(group string, offsets []protocol.Offset, cause sim.EventID) protocol.ErrorCode {
	return protocol.None
}

// DeleteGroup gives NonEmptyGroup or GroupIDNotFound, or a coordinator error.
func (c *Coordinator) DeleteGroup(group string, cause sim.EventID) protocol.ErrorCode {
	return protocol.None
}

// RemoveMember gives UnknownMemberID if no member has the instance id.
func (c *Coordinator) RemoveMember(group, instance string, cause sim.EventID) protocol.ErrorCode {
	return protocol.None
}
func (c *Coordinator) Describe(group string) view.Coordination  { return view.Coordination{} }
func (c *Coordinator) Committed(group string) []protocol.Offset { return nil }
func (c *Coordinator) CommittedOffset(group string, tp protocol.TopicPartition) int64 {
	return protocol.NoOffset
}
func (c *Coordinator) Records(group string, limit int, compacted bool) []view.OffsetsRecord {
	return nil
}
