package cluster

import (
	"github.com/kafkasim/kafkasim/group"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// Serve handles a request that has reached a broker.
func (c *Cluster) Serve(at protocol.BrokerID, request protocol.Request) {
	switch r := request.(type) {
	case *protocol.Fetch:
		c.store.Fetch(at, r)
	case *protocol.Metadata:
		c.serveMetadata(r)
	case *protocol.FindCoordinator:
		c.findCoordinator(r)
	case *protocol.ListOffsets:
		c.listOffsets(at, r)
	case *protocol.OffsetForLeaderEpoch:
		r.Respond(c.checkLeader(at, r.Partitions), 0)
	case *protocol.Produce:
		c.produce(r)
	case *protocol.InitProducerID:
		c.initProducerID(r)
	case *protocol.TxnOffsetCommit:
		c.txnOffsetCommit(r)
	case *protocol.EndTxn:
		c.endTxn(r)
	default:
		c.serveGroup(at, request)
	}
}

func (c *Cluster) serveGroup(at protocol.BrokerID, request protocol.Request) {
	switch r := request.(type) {
	case *protocol.Heartbeat:
		if c.coordinates(at, r.Group, &r.Call) {
			c.coordinator.Heartbeat(r)
		}
	case *protocol.OffsetCommit:
		if c.coordinates(at, r.Group, &r.Call) {
			c.coordinator.OffsetCommit(r)
		}
	case *protocol.ConsumerGroupHeartbeat:
		if c.coordinates(at, r.Group, &r.Call) {
			c.coordinator.ConsumerGroupHeartbeat(r)
		}
	case *protocol.JoinGroup:
		if c.coordinates(at, r.Group, &r.Call) {
			c.coordinator.JoinGroup(r)
		}
	case *protocol.SyncGroup:
		if c.coordinates(at, r.Group, &r.Call) {
			c.coordinator.SyncGroup(r)
		}
	case *protocol.LeaveGroup:
		if c.coordinates(at, r.Group, &r.Call) {
			c.coordinator.LeaveGroup(r)
		}
	case *protocol.OffsetFetch:
		if c.coordinates(at, r.Group, &r.Call) {
			c.coordinator.OffsetFetch(r)
		}
	default:
		panic("cluster: no route for " + string(request.API()))
	}
}

// coordinatorOf returns who leads the group's partition of __consumer_offsets.
func (c *Cluster) coordinatorOf(name string) leadership {
	return c.offsetsLeaders[group.PartitionFor(name, len(c.offsetsLeaders))]
}

// coordinates reports whether a broker looks after a group, and turns the
// request away if it does not.
func (c *Cluster) coordinates(at protocol.BrokerID, group string, call *protocol.Call) bool {
	if len(c.nodes) == 1 {
		return true
	}
	l := c.coordinatorOf(group)
	if l.leader != at {
		call.Respond(protocol.NotCoordinator, l.cause)
	}
	return l.leader == at
}

// findCoordinator names a crashed broker until the controller has noticed.
func (c *Cluster) findCoordinator(r *protocol.FindCoordinator) {
	l := c.coordinatorOf(r.Group)
	if r.Reply = l.leader; l.leader == protocol.NoBroker {
		r.Respond(protocol.CoordinatorNotAvailable, l.cause)
		return
	}
	r.Respond(protocol.None, l.cause)
}

func (c *Cluster) checkLeader(at protocol.BrokerID, partitions []protocol.TopicPartition) protocol.ErrorCode {
	for _, tp := range partitions {
		switch l := c.store.Log(tp); {
		case l == nil:
			return protocol.UnknownTopicOrPartition
		case l.Leader() != at:
			return protocol.NotLeaderOrFollower
		}
	}
	return protocol.None
}

func (c *Cluster) listOffsets(at protocol.BrokerID, r *protocol.ListOffsets) {
	err := c.checkLeader(at, r.Partitions)
	if r.Reply = nil; err == protocol.None {
		r.Reply = make([]int64, len(r.Partitions))
		for i, tp := range r.Partitions {
			r.Reply[i] = c.store.Log(tp).OffsetFor(r.Timestamp, r.ReadCommitted)
		}
	}
	r.Respond(err, 0)
}
