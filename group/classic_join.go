package group

import (
	"slices"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// newcomerTimeout is how long a member's first JoinGroup may wait. It is not a setting.
const newcomerTimeout = 5 * time.Minute

// JoinGroup enters a classic member into a rebalance. The answer usually waits
// for the end of the join phase.
func (c *Coordinator) JoinGroup(req *protocol.JoinGroup) {
	req.Reply = protocol.JoinReply{Member: req.Member, Generation: protocol.NoGeneration}
	g := c.serve(req.Group, &req.Call)
	switch {
	case g == nil || !g.admitSessionTimeout(req):
	case g.consumer != nil && g.members.size() > 0:
		g.consumer.classicJoin(req)
	case g.classic != nil:
		g.classic.join(req)
	case req.Member != "":
		g.turnAway(&req.Call, req.Member, protocol.UnknownMemberID)
	default:
		g.create(protocol.ClassicProtocol, req.Cause)
		g.classic.writeGroup()
		g.classic.join(req)
	}
}

func (g *group) admitSessionTimeout(req *protocol.JoinGroup) bool {
	least, most := g.env.Config.MinSessionTimeout, g.env.Config.MaxSessionTimeout
	if least <= req.SessionTimeout && req.SessionTimeout <= most {
		return true
	}
	bound := trace.Millis("group.min.session.timeout.ms", least)
	if req.SessionTimeout > most {
		bound = trace.Millis("group.max.session.timeout.ms", most)
	}
	g.reject(&req.Call, protocol.InvalidSessionTimeout, trace.Event{
		Text: trace.Say("%s is refused: its session timeout is %s, and the broker allows %s to %s",
			req.From.Name, sim.Span(req.SessionTimeout), sim.Span(least), sim.Span(most)),
		Setting: bound,
		Advice:  trace.Say("Set session.timeout.ms from %d to %d", least.Milliseconds(), most.Milliseconds()),
	})
	return false
}

// admitAssignors refuses a member that shares no assignor with all the others.
func (g *group) admitAssignors(req *protocol.JoinGroup) bool {
	if slices.ContainsFunc(req.Assignors, g.members.common) {
		return true
	}
	listed := strings.Join(req.Assignors, ",")
	g.reject(&req.Call, protocol.InconsistentGroupProtocol, trace.Event{
		Text:    trace.Say("%s is refused: it offers %s, and has no assignor in common with the members of %s", req.From.Name, listed, g.name),
		Setting: trace.Setting{Name: "partition.assignment.strategy", Value: listed},
		Advice:  trace.Say("Change assignors in two rolling restarts: first list the new one beside the old, then drop the old"),
	})
	return false
}

func (g *classicGroup) join(req *protocol.JoinGroup) {
	m := g.members.byID[req.Member]
	if !g.hasRoomFor(m) {
		g.refuseAsFull(req, m)
		return
	}
	if !g.admitAssignors(req) {
		return
	}
	switch holder := g.members.byInstance[req.Instance]; {
	case g.dropPending(req.Member):
		g.add(req.Member, req)
	case req.Member != "":
		g.rejoin(req)
	case req.Instance == "":
		g.requireMemberID(req)
	case holder == nil:
		g.add(g.classicMemberID(req), req)
	default:
		g.replace(holder, req)
	}
}

// hasRoomFor takes nil for a stranger. During a join phase the places go to
// those who join first, whether or not they were members.
func (g *classicGroup) hasRoomFor(m *member) bool {
	limit := g.env.Config.GroupMaxSize
	if g.state == protocol.PreparingRebalance {
		return m != nil && m.join != nil || g.joined < limit
	}
	return m != nil || g.members.size() < limit
}

func (g *classicGroup) refuseAsFull(req *protocol.JoinGroup, m *member) {
	req.Reply.Member = ""
	g.dropPending(req.Member)
	if m != nil {
		g.remove(m, g.emit(trace.Event{
			Kind: trace.MemberDropped, Cause: req.Cause, Consumer: m.name(),
			Text:    trace.Say("%s loses its place in %s: others filled the group before it rejoined", m.name(), g.name),
			Setting: number("group.max.size", g.env.Config.GroupMaxSize),
		}))
	}
	g.rejectAsFull(&req.Call, "group.max.size", g.env.Config.GroupMaxSize)
}

// requireMemberID makes a dynamic member ask twice, so that a client that
// never hears the answer leaves no member behind.
func (g *classicGroup) requireMemberID(req *protocol.JoinGroup) {
	id, client := g.classicMemberID(req), req.From
	g.pending[id] = pendingMember{client, g.env.Clock.After(req.SessionTimeout, func() {
		g.dropPending(id)
		if g.state == protocol.PreparingRebalance && g.allJoined() {
			g.completeJoin(max(g.changed, g.env.Trace.Blame(client)))
		}
	})}
	req.Reply.Member = id
	req.Respond(protocol.MemberIDRequired, 0)
}

func (g *classicGroup) dropPending(id protocol.MemberID) bool {
	p, ok := g.pending[id]
	if ok {
		p.lapse.Stop()
		delete(g.pending, id)
		g.shard.checkSoon()
	}
	return ok
}

func (g *classicGroup) add(id protocol.MemberID, req *protocol.JoinGroup) {
	m := g.addMember(classicProfile(id, req))
	cause := g.announceJoin(m.profile, req.Cause)
	m.newcomer, g.hadMembers = true, true
	m.session.SetAfter(newcomerTimeout)
	if g.leader == nil {
		g.leader = m
	}
	if g.state == protocol.PreparingRebalance && g.initial {
		g.delay.newcomer = cause
	}
	g.hold(m, req)
	g.rebalance(cause, trace.Say("%s joined", m.name()))
}

func (g *classicGroup) rejoin(req *protocol.JoinGroup) {
	m, err := g.identify(&req.Membership)
	if err != protocol.None {
		g.turnAway(&req.Call, req.Member, err)
		return
	}
	// A member that only missed the answer gets it again. The leader of a stable
	// group may have seen new partitions, which its metadata does not show.
	settled := g.state == protocol.CompletingRebalance || g.state == protocol.Stable && m != g.leader
	if settled && m.sameJoin(req) {
		req.Reply = g.joinReply(m)
		req.Respond(protocol.None, g.formed)
		return
	}
	why := m.whyRejoined(req)
	g.members.update(m, classicProfile(m.id, req))
	g.hold(m, req)
	g.rebalance(g.announceRejoin(req.From, req.Cause), why)
}

// whyRejoined is what the coordinator can tell from the request.
func (m *member) whyRejoined(req *protocol.JoinGroup) trace.Text {
	switch s := &req.Subscription; {
	case !slices.Equal(m.Topics, s.Topics):
		return trace.Say("%s rejoined with other topics", m.name())
	case s.Generation != protocol.NoGeneration && len(protocol.Without(m.Owned, m.assigned)) > 0:
		return trace.Say("%s rejoined after giving up %s", m.name(), trace.Partitions(protocol.Without(m.Owned, m.assigned)))
	}
	return trace.Say("%s rejoined", m.name())
}

func (g *group) announceRejoin(client protocol.Client, cause sim.EventID) sim.EventID {
	return g.emit(trace.Event{
		Kind: trace.MemberRejoined, Cause: cause, Consumer: client.Name,
		Text: trace.Say("%s rejoins %s", client.Name, g.name),
	})
}

// replace gives a static member's place to a new process, and fences the old.
func (g *classicGroup) replace(old *member, req *protocol.JoinGroup) {
	p := classicProfile(g.classicMemberID(req), req)
	cause := g.announceReplacement(old.profile, p, req.Cause)
	g.answerJoin(old, protocol.JoinReply{Member: old.id}, protocol.FencedInstanceID, cause)
	g.answerSync(old, protocol.FencedInstanceID, cause)
	g.forget(old, cause)

	m := g.addMember(p)
	m.assigned = old.assigned
	if g.leader == old {
		g.leader = m
	}
	g.hear(m)
	g.hold(m, req)
	switch {
	case g.state != protocol.Stable:
		g.rebalance(cause, trace.Say("%s came back under a member id that the leader does not know", m.name()))
	case g.members.vote() != g.assignor:
		g.rebalance(cause, trace.Say("%s came back with assignors that change the vote", m.name()))
	default:
		g.writeGroup()
		reply := g.joinReply(m)
		reply.SkipAssignment, m.moved = m == g.leader, cause
		g.answerJoin(m, reply, protocol.None, cause)
	}
}

// hold keeps a JoinGroup until the join phase ends. An earlier one from the
// same member was on a connection that its client has given up.
func (g *classicGroup) hold(m *member, req *protocol.JoinGroup) {
	if m.join == nil {
		g.joined++
	}
	m.join, m.heard, g.awaited = req, g.now(), m.name()
}

func (g *classicGroup) answerJoin(m *member, reply protocol.JoinReply, err protocol.ErrorCode, cause sim.EventID) {
	if req := m.join; req != nil {
		m.join, req.Reply = nil, reply
		g.joined--
		req.Respond(err, cause)
	}
}

func (g *classicGroup) joinReply(m *member) protocol.JoinReply {
	reply := protocol.JoinReply{Generation: g.generation, Member: m.id, Leader: g.leader.id, Assignor: g.assignor}
	if m == g.leader {
		reply.Members = make([]protocol.JoinedMember, g.members.size())
		for i, each := range g.members.all() {
			reply.Members[i] = protocol.JoinedMember{ID: each.id, Instance: each.instance, Subscription: each.Subscription}
		}
	}
	return reply
}
