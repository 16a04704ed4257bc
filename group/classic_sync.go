package group

import (
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// SyncGroup gives a classic member its assignment, once the leader has sent it.
func (c *Coordinator) SyncGroup(req *protocol.SyncGroup) {
	req.Reply = nil
	g := c.serve(req.Group, &req.Call)
	if g == nil {
		return
	}
	m, err := g.identifyClassic(&req.Membership)
	switch {
	case err != protocol.None:
		g.turnAway(&req.Call, req.Member, err)
	case g.consumer != nil:
		g.consumer.classicSync(m, req)
	default:
		g.classic.sync(m, req)
	}
}

// Heartbeat restarts a classic member's session. Its answer is the only way in
// which the member learns of a rebalance.
func (c *Coordinator) Heartbeat(req *protocol.Heartbeat) {
	g := c.group(req.Group)
	switch s := g.shard; s.status {
	case protocol.None:
	case protocol.CoordinatorLoadInProgress:
		// An error would make the members of a healthy group think that it is not.
		req.Respond(protocol.None, 0)
		return
	default:
		req.Respond(s.status, s.statusCause)
		return
	}
	m, err := g.identifyClassic(&req.Membership)
	if err != protocol.None {
		g.turnAway(&req.Call, req.Member, err)
		return
	}
	g.hear(m)
	switch {
	case g.consumer != nil:
		g.consumer.classicHeartbeat(m, req)
	case g.state == protocol.PreparingRebalance:
		req.Respond(protocol.RebalanceInProgress, g.changed)
	default:
		req.Respond(protocol.None, 0)
	}
}

// identifyClassic also checks the generation. In a consumer group a classic
// member's generation is its member epoch.
func (g *group) identifyClassic(who *protocol.Membership) (*member, protocol.ErrorCode) {
	m, err := g.identify(who)
	if err != protocol.None {
		return nil, err
	}
	generation := g.generation
	if g.consumer != nil {
		generation = m.epoch
	}
	if who.Generation != generation {
		return nil, protocol.IllegalGeneration
	}
	return m, protocol.None
}

func (g *classicGroup) sync(m *member, req *protocol.SyncGroup) {
	if g.state == protocol.PreparingRebalance {
		req.Respond(protocol.RebalanceInProgress, g.changed)
		return
	}
	if delete(g.unsynced, m.id); len(g.unsynced) == 0 {
		g.syncTimer.Stop()
	}
	if g.state == protocol.Stable {
		req.Reply = m.assigned
		req.Respond(protocol.None, max(g.changed, m.moved))
		return
	}
	m.sync = req
	if m != g.leader {
		return
	}
	for _, each := range g.members.all() {
		each.assigned = req.Assignments[each.id]
	}
	g.writeGroup()
	g.enter(protocol.Stable, trace.Event{Cause: g.formed, Text: trace.Say("%s is stable at generation %d", g.name, g.generation)})
	for _, each := range g.members.all() {
		g.answerSync(each, protocol.None, g.changed)
	}
}

func (g *classicGroup) answerSync(m *member, err protocol.ErrorCode, cause sim.EventID) {
	if req := m.sync; req != nil {
		if m.sync = nil; err == protocol.None {
			req.Reply = m.assigned
		}
		g.hear(m)
		req.Respond(err, cause)
	}
}

// syncTimedOut removes those that never asked for their assignment, static or not.
func (g *classicGroup) syncTimedOut() {
	if len(g.unsynced) == 0 {
		return
	}
	cause, timeout := g.formed, g.members.rebalanceTimeout()
	for _, m := range g.members.all() {
		if g.unsynced[m.id] {
			cause = g.announceDrop(m, "ask for its assignment", timeout)
			g.remove(m, cause)
		}
	}
	g.prepareRebalance(cause, trace.Say("a member never asked for its assignment"))
}
