package librdkafka

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// lose gives up everything as lost, unless a rebalance is already under way.
func (g *group) lose(cause sim.EventID) {
	if g.rebalancing() {
		return
	}
	g.loseAnyway(cause)
}

func (g *group) loseAnyway(cause sim.EventID) {
	g.cause = cause
	if g.holdsAssignment() {
		g.lost = trace.RaisedBy(cause)
	}
	g.revokeAll()
}

// holdsAssignment reports whether there is anything to revoke. An eager member revokes even an empty assignment.
func (g *group) holdsAssignment() bool {
	return len(g.owned) > 0 || g.owned != nil && !g.member.cooperative()
}

func (g *group) revokeAll() {
	switch {
	case g.holdsAssignment():
		g.thenRejoin = true
		g.revoke(g.owned)
	case g.mustLeave:
	case g.member.cooperative():
		g.member.rejoin()
	default:
		g.member.rejoinAtOnce()
	}
}

// receive takes the member's whole new assignment, which is sorted.
func (g *group) receive(parts []protocol.TopicPartition) {
	added := append([]protocol.TopicPartition{}, protocol.Without(parts, g.owned)...)
	if revoked := protocol.Without(g.owned, parts); len(revoked) > 0 {
		g.toAssign = added
		g.revoke(revoked)
	} else {
		g.assign(added)
	}
}

func (g *group) assign(parts []protocol.TopicPartition) {
	g.state = waitAssignCall
	g.owned = append(append([]protocol.TopicPartition{}, g.owned...), parts...)
	slices.SortFunc(g.owned, protocol.TopicPartition.Compare)
	g.held.pause()
	generation := g.generation
	g.queue.addCallback(func(next func()) {
		g.cause = g.tell.Assigned(parts, g.owned, generation, g.cause)
		g.held.add(parts, g.cause)
		g.listener.Assigned(parts, g.cause, func() {
			g.state = steady
			g.pollChecks = g.now()
			g.callbackReturned(next)
		})
	})
}

func (g *group) revoke(parts []protocol.TopicPartition) {
	g.state = waitUnassignCall
	g.owned = protocol.Without(g.owned, parts)
	g.held.pause()
	g.queue.addCallback(func(next func()) {
		unassign := func() {
			// Unassigning clears the mark, so even lost partitions get a commit, which the coordinator refuses.
			g.lost = trace.Flag{}
			g.state = waitUnassignToComplete
			g.held.remove(parts)
			g.callbackReturned(next)
		}
		if g.lost.Raised {
			g.cause = g.tell.Lost(parts, g.lost.Cause)
			g.listener.Lost(parts, g.cause, unassign)
		} else {
			g.cause = g.tell.Revoked(parts, g.cause)
			g.listener.Revoked(parts, g.cause, unassign)
		}
	})
}

func (g *group) callbackReturned(next func()) {
	g.held.resume()
	g.held.serve()
	g.serveSoon()
	next()
}

// assignmentDone is told when no commit or offset lookup is under way.
func (g *group) assignmentDone() {
	switch {
	case g.state == waitUnassignToComplete && g.toAssign != nil:
		parts := g.toAssign
		g.toAssign = nil
		g.thenRejoin = g.cfg.Protocol != protocol.ConsumerProtocol
		g.assign(parts)
	case g.state != waitUnassignToComplete && g.state != steady:
	case g.mustLeave:
		g.thenRejoin = false
		g.state = initial
	case g.thenRejoin:
		g.thenRejoin = false
		g.member.rejoinAtOnce()
	default:
		g.member.onReconciled()
	}
	g.serveSoon()
}
