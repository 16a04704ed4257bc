package cluster

import (
	"slices"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// adminStep is a step that an administrator takes on a group.
type adminStep struct {
	cluster *Cluster
	group   string
	cause   sim.EventID
	// what completes "Kafka refuses to".
	what trace.Text
}

func (s adminStep) refuse(why, advice trace.Text) {
	s.cluster.env.Trace.Emit(trace.Event{
		Kind: trace.Refused, Cause: s.cause, Group: s.group,
		Text: trace.Say("Kafka refuses to %s: %s", s.what, why), Advice: advice,
	})
}

// do asks the group's coordinator, and reports a refusal.
func (s adminStep) do(ask func() protocol.ErrorCode) {
	err := protocol.CoordinatorNotAvailable
	if s.cluster.isUp(s.cluster.coordinatorOf(s.group).leader) {
		err = ask()
	}
	switch err {
	case protocol.None:
	case protocol.NonEmptyGroup:
		members := len(s.cluster.coordinator.Describe(s.group).Members)
		s.refuse(trace.Say("the group still has %s", wording.Count(members, "member")),
			trace.Say("Stop every consumer first. One that crashed or is static stays a member until its session ends"))
	case protocol.GroupIDNotFound:
		s.refuse(trace.Say("the group does not exist"), trace.Text{})
	case protocol.UnknownMemberID:
		s.refuse(trace.Say("no member has that group.instance.id"), trace.Text{})
	default:
		s.refuse(trace.Say("the group's coordinator is not ready (%s)", err), trace.Say("Try again once the group has a coordinator"))
	}
}

func (c *Cluster) deleteGroup(step spec.DeleteGroup, cause sim.EventID) {
	adminStep{c, step.Group, cause, trace.Say("delete %s", step.Group)}.do(func() protocol.ErrorCode {
		return c.coordinator.DeleteGroup(step.Group, cause)
	})
}

func (c *Cluster) removeMember(step spec.RemoveMember, cause sim.EventID) {
	adminStep{c, step.Group, cause, trace.Say("remove %s from %s", step.Instance, step.Group)}.do(func() protocol.ErrorCode {
		return c.coordinator.RemoveMember(step.Group, step.Instance, cause)
	})
}

// resetOffsets follows ConsumerGroupCommand, which changes all or nothing.
func (c *Cluster) resetOffsets(step spec.ResetOffsets, cause sim.EventID) {
	admin := adminStep{c, step.Group, cause, trace.Say("reset the offsets of %s", step.Group)}
	admin.do(func() protocol.ErrorCode {
		if len(c.coordinator.Describe(step.Group).Members) > 0 {
			return protocol.NonEmptyGroup
		}
		offsets, obstacle := c.planReset(step)
		if offsets == nil {
			admin.refuse(obstacle, trace.Text{})
			return protocol.None
		}
		return c.coordinator.SetOffsets(step.Group, offsets, cause)
	})
}

// planReset returns the new offsets, sorted, or else what stands in the way.
func (c *Cluster) planReset(step spec.ResetOffsets) (offsets []protocol.Offset, obstacle trace.Text) {
	partitions := c.partitionsToReset(step)
	switch {
	case len(partitions) == 0 && step.Topic == "":
		return nil, trace.Say("the group has no committed offsets, so the step must name a topic")
	case len(partitions) == 0:
		return nil, trace.Say("there is no topic %s", step.Topic)
	}
	for _, tp := range partitions {
		l, committed := c.store.Log(tp), c.coordinator.CommittedOffset(step.Group, tp)
		switch {
		case l == nil:
			return nil, trace.Say("there is no partition %s", tp)
		case !c.isUp(l.Leader()):
			return nil, trace.Say("the leader of %s is down", tp)
		case step.To.Kind == spec.ShiftBy && committed == protocol.NoOffset:
			return nil, trace.Say("%s has no committed offset to shift", tp)
		}
		offsets = append(offsets, protocol.Offset{TopicPartition: tp, Offset: resetTarget(step.To, l, committed, c.env.Clock.Now())})
	}
	return offsets, trace.Text{}
}

func (c *Cluster) partitionsToReset(step spec.ResetOffsets) []protocol.TopicPartition {
	var partitions []protocol.TopicPartition
	switch t := c.store.Topic(step.Topic); {
	case step.Topic == "":
		for _, o := range c.coordinator.Committed(step.Group) {
			partitions = append(partitions, o.TopicPartition)
		}
	case t == nil:
	case len(step.Partitions) == 0:
		for _, l := range t.Logs {
			partitions = append(partitions, l.Partition())
		}
	default:
		for _, p := range slices.Compact(slices.Sorted(slices.Values(step.Partitions))) {
			partitions = append(partitions, protocol.TopicPartition{Topic: t.Name, Partition: p})
		}
	}
	return partitions
}

// resetTarget follows OffsetsUtils: offsets are kept within the log, and the
// end stands in for a missing commit or a time after the last record.
func resetTarget(to spec.Target, l *broker.Log, committed int64, now sim.Time) int64 {
	offset := protocol.NoOffset
	switch to.Kind {
	case spec.Earliest:
		return l.Start()
	case spec.ToOffset:
		return min(max(to.Offset, l.Start()), l.End())
	case spec.ShiftBy:
		return committed + min(max(to.Offset, l.Start()-committed), l.End()-committed)
	case spec.Current:
		offset = committed
	case spec.ToTime:
		offset = l.OffsetFor(to.Time, false)
	case spec.ByDuration:
		offset = l.OffsetFor(now-to.Time, false)
	case spec.Latest:
	}
	if offset == protocol.NoOffset {
		return l.End()
	}
	return offset
}
