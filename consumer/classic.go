package consumer

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// classicState is AbstractCoordinator.MemberState.
type classicState uint8

const (
	unjoined classicState = iota
	preparingRebalance
	completingRebalance
	stable
)

// classic is a member of a classic group: Kafka's ConsumerCoordinator. It holds
// the state that the rebalance and the heartbeat thread share.
type classic struct {
	memberParts
	cooperative bool

	state      classicState
	id         protocol.MemberID
	generation int32
	// completed is who it was when its last rebalance ended.
	completed protocol.Membership
	// rejoin is raised from outside poll() too, but only poll() acts on it.
	rejoin trace.Flag
	// dropped is raised once it has lost a generation.
	dropped trace.Flag

	rebalance  *rebalance
	leader     *leader
	heartbeats *heartbeatThread
}

func newClassic(parts memberParts) *classic {
	m := &classic{memberParts: parts, generation: protocol.NoGeneration, completed: parts.outsider()}
	m.rejoin = trace.RaisedBy(m.env.Client.Started)
	// One eager assignor in the list makes the member eager, whichever wins the vote.
	m.cooperative = !slices.ContainsFunc(m.cfg.Strategies, func(name string) bool {
		a := m.env.Assignors[name]
		return a == nil || a.Protocol() != assignors.Cooperative
	})
	m.rebalance = newRebalance(m)
	m.leader = &leader{shared: m.shared, metadata: m.metadata, cooperative: m.cooperative}
	m.heartbeats = newHeartbeatThread(m)
	return m
}

// advance is ConsumerCoordinator.poll, then updateFetchPositions.
func (m *classic) advance(pass passKind) progress {
	m.subscription.matchPattern(m.metadata)
	m.leader.takeSnapshot()
	m.committer.runCallbacks()
	if m.committer.fenced != nil {
		return m.poll.throw(m.committer.fenced)
	}
	if m.subscription.inGroup() {
		if got := m.ensureActiveGroup(pass); got != proceed {
			return got
		}
	}
	if m.autoCommit.isDue() {
		m.autoCommit.commitNow()
	}
	got := m.positions.update()
	if f := m.positions.takeFailure(); f != nil {
		return m.poll.throw(f)
	}
	return got
}

func (m *classic) ensureActiveGroup(pass passKind) progress {
	if f := m.heartbeats.takeFailure(); f != nil {
		return m.poll.throw(f)
	}
	if pass != resumedPass {
		m.poll.restartPollTimer()
	}
	if m.coordinator.known() {
		return m.rebalance.advance(pass)
	}
	m.coordinator.find()
	if m.now() < m.heartbeats.thawed {
		m.poll.wakeAt(m.heartbeats.thawed)
		return rebalancing
	}
	return blocked
}

// requestRejoin tells of the reason, unless there was one already.
func (m *classic) requestRejoin(why rejoinReason, cause sim.EventID) {
	if !m.rejoin.Raised {
		m.rejoin = trace.RaisedBy(m.narrate.rejoinNeeded(why, cause))
	}
}

// resetGeneration makes the next poll run onPartitionsLost and join again.
func (m *classic) resetGeneration(cause sim.EventID) {
	m.state = unjoined
	m.generation = protocol.NoGeneration
	m.rebalance.prepared = false
	m.dropped = trace.RaisedBy(cause)
	m.rejoin = trace.RaisedBy(cause)
}

// onDisowned handles UNKNOWN_MEMBER_ID, ILLEGAL_GENERATION and FENCED_INSTANCE_ID.
func (m *classic) onDisowned(req protocol.Request) {
	if req.Header().Err != protocol.IllegalGeneration {
		m.id = ""
	}
	m.resetGeneration(m.narrate.Disowned(req))
}

func (m *classic) current() protocol.Membership { return m.identity(m.id, m.generation) }

// unchanged reports whether a reply is about the membership that the client still has.
func (m *classic) unchanged(sent protocol.Membership) bool { return sent == m.current() }

func (m *classic) rebalanceInProgress() bool {
	return m.state == preparingRebalance || m.state == completingRebalance
}

func (m *classic) commitAs() (protocol.Membership, *client.Failure) {
	switch {
	case m.state == stable:
		return m.current(), nil
	case m.rebalanceInProgress():
		return m.current(), stillJoining(cmp.Or(m.rejoin.Cause, m.env.Client.Started))
	}
	return m.current(), notInGroup(cmp.Or(m.dropped.Cause, m.env.Client.Started))
}

func (m *classic) readOffsetsAs() protocol.Membership { return m.outsider() }

func (m *classic) groupMetadata() protocol.Membership { return m.completed }

// A commit makes the application thread read the network, even if it fails at once.
func (m *classic) onCommit() { m.rebalance.readReplies() }

func (m *classic) onCommitRefused(req *protocol.OffsetCommit) protocol.Exception {
	overtaken := !m.unchanged(req.Membership)
	fenced := req.Err == protocol.FencedInstanceID
	switch {
	case req.Err == protocol.RebalanceInProgress:
		m.requestRejoin(heardFromCommit, req.ReplyCause)
		return req.Err.Exception()
	case !disowns(req.Err), fenced && !overtaken:
		return req.Err.Exception()
	case overtaken && m.state == preparingRebalance:
		return protocol.RebalanceInProgress.Exception()
	case !fenced && m.state != unjoined:
		m.onDisowned(req)
	}
	return protocol.CommitFailedException
}

// disowns reports whether an error says that the sender is not the member that it claims to be.
func disowns(err protocol.ErrorCode) bool {
	return err == protocol.UnknownMemberID || err == protocol.IllegalGeneration || err == protocol.FencedInstanceID
}

// The classic client reads the network in poll(), so any reply wakes it.
func (m *classic) onReply()     { m.poll.wake() }
func (m *classic) onPositions() { m.poll.wake() }

func (m *classic) onCoordinatorChange() { m.heartbeats.onCoordinatorChange() }

func (m *classic) onThaw() { m.heartbeats.onThaw() }

func (m *classic) leave(cause sim.EventID, done func()) {
	m.heartbeats.closed = true
	if m.subscription.inGroup() {
		m.unsubscribe(cause, done)
	} else {
		done()
	}
}

// unsubscribe is onLeavePrepare, then maybeLeaveGroup.
func (m *classic) unsubscribe(cause sim.EventID, done func()) {
	then := func(sim.EventID) {
		m.held.drop(m.held.names)
		m.leaveGroup(cause)
		done()
	}
	if m.generation == protocol.NoGeneration || m.rebalanceInProgress() {
		m.listener.loseAny(m.held.names, cause, then)
	} else {
		m.listener.revokeAny(m.held.names, cause, then)
	}
}

// leaveGroup is maybeLeaveGroup. A static member says nothing, so that it can
// come back to the same partitions.
func (m *classic) leaveGroup(cause sim.EventID) {
	if m.coordinator.known() && m.state != unjoined && m.id != "" && m.cfg.InstanceID == "" {
		req := &protocol.LeaveGroup{Membership: m.current()}
		req.Cause = cause
		m.coordinator.ask(req, m.poll.wake)
	}
	m.id = ""
	m.resetGeneration(cause)
}

var classicStates = [...]view.ClientState{
	unjoined: view.Unjoined, preparingRebalance: view.Joining, completingRebalance: view.Syncing, stable: view.InGroup,
}

func (m *classic) describe(v *view.Client) {
	v.Cooperative = m.cooperative
	v.Member = m.id
	v.Generation = m.generation
	v.LastHeartbeat = m.heartbeats.last
	v.State = classicStates[m.state]
	if m.state == unjoined && m.dropped.Raised && !m.closer.closing {
		v.State = view.Evicted
	}
	if m.heartbeats.enabled() {
		v.PollDeadline = m.poll.deadline()
	}
}
