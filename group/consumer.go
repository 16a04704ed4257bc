package group

import (
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// firstEpoch is the epoch of a new consumer group, so its first member gets 2.
const firstEpoch = 1

// consumerGroup is a group under the consumer protocol (KIP-848). Nobody waits
// for the whole group. A change raises the group epoch, a later heartbeat
// computes the target for that epoch, and each member then moves toward its
// share in its own heartbeats.
type consumerGroup struct {
	*group
	config config.Group

	targetEpoch int32
	// targetAt is when the target was computed, or sim.Never.
	targetAt sim.Time
	// bumped and targeted are the events behind the two epochs.
	bumped, targeted sim.EventID
	// topicsHash sums up the subscribed topics as of the group epoch, and
	// imageSeen is the version of the topics that it was last checked against.
	topicsHash uint64
	imageSeen  int

	// holders has an entry for each partition that is or was held.
	holders map[protocol.TopicPartition]holder
	// reconciled counts the members that are stable at the target's epoch.
	reconciled int

	regexes  map[string]*regexValue
	resolver *sim.Timer
	// regexWanted is the event that the next resolution cites.
	regexWanted sim.EventID
}

func newConsumerGroup(g *group) *consumerGroup {
	c := &consumerGroup{
		group: g, config: g.env.GroupConfig(g.name), targetEpoch: firstEpoch, targetAt: sim.Never,
		holders: map[protocol.TopicPartition]holder{}, regexes: map[string]*regexValue{},
	}
	c.resolver = g.env.Clock.NewTimer(c.resolveRegexes)
	return c
}

// ConsumerGroupHeartbeat is the one request of the consumer protocol: it joins,
// keeps the session alive, acknowledges revocations and leaves.
func (c *Coordinator) ConsumerGroupHeartbeat(req *protocol.ConsumerGroupHeartbeat) {
	req.Reply = protocol.ConsumerGroupReply{}
	g := c.serve(req.Group, &req.Call)
	switch {
	case g == nil:
	case req.Generation == protocol.JoinEpoch:
		if g.admitServerAssignor(req) && g.becomeConsumerGroup(req) {
			g.consumer.join(req)
		}
	case g.consumer == nil:
		g.turnAway(&req.Call, req.Member, protocol.GroupIDNotFound)
	default:
		g.consumer.heartbeat(req)
	}
}

func (g *group) admitServerAssignor(req *protocol.ConsumerGroupHeartbeat) bool {
	offered := g.env.Config.ConsumerAssignors
	if req.Assignor == "" || slices.Contains(offered, req.Assignor) {
		return true
	}
	g.reject(&req.Call, protocol.UnsupportedAssignor, trace.Event{
		Text:    trace.Say("%s is refused: the broker has no assignor named %q", req.From.Name, req.Assignor),
		Setting: trace.Setting{Name: "group.remote.assignor", Value: req.Assignor},
		Advice:  trace.Say("Name one of group.consumer.assignors: %s", strings.Join(offered, ", ")),
	})
	return false
}

// admitToConsumerGroup refuses a stranger if the group is full.
func (g *group) admitToConsumerGroup(call *protocol.Call, id protocol.MemberID) bool {
	limit := g.env.Config.ConsumerGroupMaxSize
	if g.members.size() < limit || g.members.byID[id] != nil {
		return true
	}
	g.rejectAsFull(call, "group.consumer.max.size", limit)
	return false
}

func consumerProfile(req *protocol.ConsumerGroupHeartbeat) *profile {
	return &profile{
		id: req.Member, instance: req.Instance, client: req.From,
		Subscription: protocol.Subscription{Topics: req.Topics}, rebalanceTimeout: req.RebalanceTimeout,
		regex: req.Regex, serverAssignor: req.Assignor,
	}
}

func (g *consumerGroup) join(req *protocol.ConsumerGroupHeartbeat) {
	if !g.admitToConsumerGroup(&req.Call, req.Member) {
		return
	}
	if old := g.members.byInstance[req.Instance]; old != nil && !old.usesClassic && old.epoch != protocol.StaticLeaveEpoch {
		g.reject(&req.Call, protocol.UnreleasedInstanceID, trace.Event{
			Text: trace.Say("%s is refused: the instance id %q is still held by a member (%s) that has not left",
				req.From.Name, req.Instance, old.name()),
			Setting: trace.Setting{Name: "group.instance.id", Value: req.Instance},
			Advice:  trace.Say("%s, and after a crash wait for the old session to expire", ownInstanceID),
		})
		return
	}
	m, change := g.seat(consumerProfile(req), true, req.Cause)
	g.advance(m, change, report{req.Owned, req.OwnedOmitted})
	g.answer(m, req)
}

// seat finds or makes the member for a join, and gives it its new profile.
// A fresh process with a known instance id inherits that member's partitions.
func (g *consumerGroup) seat(p *profile, fresh bool, cause sim.EventID) (*member, subscriptionChange) {
	m := g.members.byID[p.id]
	switch old := g.members.byInstance[p.instance]; {
	case old != nil && fresh:
		cause = g.announceReplacement(old.profile, p, cause)
		m = g.replace(old, p.id, cause)
	case m == nil:
		cause = g.announceJoin(p, cause)
		m = g.addMember(&profile{id: p.id, instance: p.instance, client: p.client})
	default:
		cause = g.announceRejoin(p.client, cause)
	}
	m.moved = cause
	return m, g.resubscribe(m, p, cause)
}

func (g *consumerGroup) replace(old *member, id protocol.MemberID, cause sim.EventID) *member {
	p, inherited := *old.profile, old.assignment
	p.id, inherited.epoch, inherited.previousEpoch = id, protocol.JoinEpoch, protocol.JoinEpoch
	g.remove(old, cause)
	m := g.addMember(&p)
	m.target = old.target
	g.write(memberMetadata, string(id), m.profile)
	g.write(memberTarget, string(id), targetValue(m.target))
	g.assign(m, inherited, cause)
	return m
}

func (g *consumerGroup) heartbeat(req *protocol.ConsumerGroupHeartbeat) {
	leaving := req.Generation < 0
	if !leaving && !g.admitToConsumerGroup(&req.Call, req.Member) {
		return
	}
	m, err := g.identify(&req.Membership)
	switch {
	case err != protocol.None:
		g.turnAway(&req.Call, req.Member, err)
	case leaving:
		req.Reply.Epoch = req.Generation
		if req.Generation == protocol.StaticLeaveEpoch && m.instance != "" {
			req.Respond(protocol.None, g.reserve(m, req.Cause))
		} else {
			req.Respond(protocol.None, g.leave(m, req.Cause))
		}
	case !m.acceptsEpoch(req.Generation, report{req.Owned, req.OwnedOmitted}):
		g.reject(&req.Call, protocol.FencedMemberEpoch, trace.Event{
			Cause: max(m.moved, g.env.Trace.Blame(m.client)),
			Text:  trace.Say("%s is fenced: it sent epoch %d, and the coordinator has it at %d", m.name(), req.Generation, m.epoch),
		})
	default:
		change := subscriptionChange{cause: req.Cause}
		if req.Regex != m.regex || !slices.Equal(req.Topics, m.Topics) {
			change = g.resubscribe(m, consumerProfile(req), req.Cause)
		}
		g.advance(m, change, report{req.Owned, req.OwnedOmitted})
		g.answer(m, req)
	}
}

// advance is the work of a heartbeat: from the group epoch to the target, and
// from the target to the member.
func (g *consumerGroup) advance(m *member, change subscriptionChange, owned report) {
	g.updateEpoch(m, change)
	g.updateTarget()
	g.reconcile(m, change, owned)
}

func (g *consumerGroup) answer(m *member, req *protocol.ConsumerGroupHeartbeat) {
	g.hear(m)
	req.Reply = protocol.ConsumerGroupReply{Epoch: m.epoch, Interval: g.config.HeartbeatInterval, Assignment: m.assigned}
	req.Respond(protocol.None, m.moved)
}

// reserve keeps a static member's partitions for its successor, until the
// session that is already running ends.
func (g *consumerGroup) reserve(m *member, cause sim.EventID) sim.EventID {
	m.moved = g.emit(trace.Event{
		Kind: trace.MemberLeft, Cause: cause, Consumer: m.name(), Partitions: m.assigned,
		Text:    trace.Say("%s leaves %s for now; as a static member it keeps %s", m.name(), g.name, trace.Partitions(m.assigned)),
		Setting: trace.Setting{Name: "group.instance.id", Value: m.instance},
	})
	m.deadline.Stop()
	g.assign(m, assignment{
		epoch: protocol.StaticLeaveEpoch, previousEpoch: m.previousEpoch, state: m.state, assigned: m.assigned,
	}, m.moved)
	g.updateState(m.moved)
	return m.moved
}

// fence removes a member. The others gain its partitions only after a
// heartbeat has computed the next target.
func (g *consumerGroup) fence(m *member, cause sim.EventID, why trace.Text) {
	if g.canDowngradeWithout(m, g.members.size()-1) && g.members.size() > 1 {
		g.writeGroupTombstones()
		g.forget(m, cause)
		g.downgrade(false, cause, why)
		return
	}
	g.remove(m, cause)
	g.dropUnusedRegex(m.regex)
	g.bump(cause, why)
}

func (g *consumerGroup) remove(m *member, cause sim.EventID) {
	g.track(m, assignment{}, cause)
	g.forget(m, cause)
	g.writeMemberTombstones(m)
}

// owe starts the rebalance timeout on something that a member has to do.
func (m *member) owe(duty view.WaitKind) {
	m.owes = duty
	m.deadline.SetAfter(m.rebalanceTimeout)
}

func (g *consumerGroup) deadlinePassed(m *member) {
	duty := "give up " + trace.Partitions(m.revoking).String()
	switch m.owes {
	case view.Rejoin:
		duty = "rejoin"
	case view.Sync:
		duty = "ask for its assignment"
	}
	g.fence(m, g.announceDrop(m, duty, m.rebalanceTimeout), trace.Say("%s missed the rebalance timeout", m.name()))
}

// derivedState follows from the epochs: a consumer group stores no state.
func (g *consumerGroup) derivedState() protocol.GroupState {
	switch {
	case g.members.size() == 0:
		return protocol.Empty
	case g.generation > g.targetEpoch:
		return protocol.Assigning
	case g.reconciled < g.members.size():
		return protocol.Reconciling
	}
	return protocol.Stable
}

var stateSentences = map[protocol.GroupState]string{
	protocol.Empty:       "%s is empty, at epoch %d",
	protocol.Assigning:   "%s needs a new target assignment, for epoch %d",
	protocol.Reconciling: "%s is reconciling: not every member has its target for epoch %d",
	protocol.Stable:      "%s is stable at epoch %d",
}

func (g *consumerGroup) updateState(cause sim.EventID) {
	if state := g.derivedState(); state != g.state {
		g.enter(state, trace.Event{Cause: cause, Text: trace.Say(stateSentences[state], g.name, g.generation)})
	}
}
