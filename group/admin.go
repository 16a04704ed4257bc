package group

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// The administrator's requests answer at once. Each can also fail with
// NotCoordinator or CoordinatorLoadInProgress. The caller reports refusals.

// Preload sets the scene: it is SetOffsets for offsets that were committed
// before the story began, so it emits nothing.
func (c *Coordinator) Preload(group string, offsets []protocol.Offset) {
	g := c.group(group)
	if g.checkSetOffsets() != protocol.None {
		return
	}
	if !g.exists() {
		g.reset(protocol.ClassicProtocol)
	}
	g.commit(sortedOffsets(offsets), "", nil)
}

func (g *group) checkSetOffsets() protocol.ErrorCode {
	if g.shard.status == protocol.None && g.exists() && g.state != protocol.Empty {
		return protocol.NonEmptyGroup
	}
	return g.shard.status
}

func sortedOffsets(offsets []protocol.Offset) []protocol.Offset {
	return slices.SortedFunc(slices.Values(offsets), func(a, b protocol.Offset) int { return a.Compare(b.TopicPartition) })
}

// SetOffsets commits offsets for a group that is empty or absent, and otherwise
// gives NonEmptyGroup.
func (c *Coordinator) SetOffsets(group string, offsets []protocol.Offset, cause sim.EventID) protocol.ErrorCode {
	g := c.group(group)
	if err := g.checkSetOffsets(); err != protocol.None {
		return err
	}
	if !g.exists() {
		g.create(protocol.ClassicProtocol, cause)
	}
	offsets = sortedOffsets(offsets)
	e := trace.Event{Kind: trace.OffsetsChanged, Cause: cause, Offsets: offsets}
	for _, o := range offsets {
		e.Partitions = append(e.Partitions, o.TopicPartition)
	}
	e.Text = trace.Say("%s's committed offsets are reset: %s", g.name, offsetList(offsets))
	cause = g.emit(e)
	err := g.commit(offsets, "", nil)
	for _, o := range offsets {
		if entry, ok := g.offsets.find(o.TopicPartition); ok {
			entry.cite(cause)
		}
	}
	return err
}

// Size returns how many members a group has.
func (c *Coordinator) Size(group string) int { return c.group(group).members.size() }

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
	g.kind.evict(m, g.emit(trace.Event{
		Kind: trace.MemberLeft, Cause: cause, Consumer: m.name(),
		Text: trace.Say("An administrator removes %s, the static member %q, from %s", m.name(), instance, g.name),
	}), trace.Say("%s was removed", m.name()))
	return protocol.None
}
