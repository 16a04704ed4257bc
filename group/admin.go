package group

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// The administrator's requests answer at once. Each can also fail with
// NotCoordinator or CoordinatorLoadInProgress. The caller reports refusals.

// SetOffsets commits offsets for a group that is empty or absent, and otherwise
// gives NonEmptyGroup. With a zero cause it sets the scene and emits nothing.
func (c *Coordinator) SetOffsets(group string, offsets []protocol.Offset, cause sim.EventID) protocol.ErrorCode {
	g := c.group(group)
	switch {
	case g.shard.status != protocol.None:
		return g.shard.status
	case !g.exists():
		g.create(protocol.ClassicProtocol, cause)
	case g.state != protocol.Empty:
		return protocol.NonEmptyGroup
	}
	offsets = slices.Clone(offsets)
	slices.SortFunc(offsets, func(a, b protocol.Offset) int { return a.Compare(b.TopicPartition) })
	if cause != 0 {
		e := trace.Event{Kind: trace.OffsetsChanged, Cause: cause, Offsets: offsets}
		for _, o := range offsets {
			e.Partitions = append(e.Partitions, o.TopicPartition)
		}
		e.Text = trace.Say("%s's committed offsets are reset: %s", g.name, offsetList(offsets))
		cause = g.emit(e)
	}
	err := g.commit(offsets, "", nil)
	for _, o := range offsets {
		if entry, ok := g.offsets.find(o.TopicPartition); ok {
			entry.cite(cause)
		}
	}
	return err
}

// DeleteGroup deletes an empty group with its offsets. It gives NonEmptyGroup
// or GroupIDNotFound for any other.
func (c *Coordinator) DeleteGroup(group string, cause sim.EventID) protocol.ErrorCode {
	g := c.group(group)
	switch {
	case g.shard.status != protocol.None:
		return g.shard.status
	case !g.exists():
		return protocol.GroupIDNotFound
	case g.state != protocol.Empty:
		return protocol.NonEmptyGroup
	}
	g.delete(trace.Event{Cause: cause, Text: trace.Say("%s is deleted, with its committed offsets", g.name)})
	for _, entry := range g.offsets.sorted() {
		if entry.present() || g.unstable(entry) {
			g.deleteOffset(entry, g.changed)
		}
	}
	return protocol.None
}

// RemoveMember removes a static member without waiting for its session to end.
// It gives UnknownMemberID if no member has the instance id.
func (c *Coordinator) RemoveMember(group, instance string, cause sim.EventID) protocol.ErrorCode {
	g := c.group(group)
	if g.shard.status != protocol.None {
		return g.shard.status
	}
	m := g.members.byInstance[instance]
	if m == nil {
		return protocol.UnknownMemberID
	}
	g.evict(m, g.emit(trace.Event{
		Kind: trace.MemberLeft, Cause: cause, Consumer: m.name(),
		Text: trace.Say("An administrator removes %s, the static member %q, from %s", m.name(), instance, g.name),
	}), trace.Say("%s was removed", m.name()))
	return protocol.None
}
