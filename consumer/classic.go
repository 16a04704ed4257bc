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
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// classicState is AbstractCoordinator.MemberState.
type classicState uint8

const (
	unjoined classicState = iota
	preparingRebalance
	completingRebalance
	stable
)

// classic is a member of a classic group: Kafka's ConsumerCoordinator.
type classic struct {
	*Consumer
	cooperative bool

	state      classicState
	id         protocol.MemberID
	generation int32
	// removed is the event that last cost it its generation.
	removed sim.EventID

	// rejoin is the event that makes a rejoin necessary, or zero.
	rejoin sim.EventID
	// joinedTopics is the subscription of the last JoinGroup, once joined is set.
	joinedTopics []string
	joined       bool

	join   join
	leader leader
	beats  heartbeats
}

func newClassic(c *Consumer) *classic {
	m := &classic{Consumer: c, generation: protocol.NoGeneration, rejoin: c.env.Client.Started}
	// One eager assignor in the list makes the member eager, whichever wins the vote.
	m.cooperative = !slices.ContainsFunc(c.cfg.Strategies, func(name string) bool {
		a := c.env.Assignors[name]
		return a == nil || a.Protocol() != assignors.Cooperative
	})
	m.join.previousGeneration = protocol.NoGeneration
	m.join.syncTimer = c.env.Process.NewTimer(m.readReplies)
	m.initHeartbeats()
	return m
}

// advance is ConsumerCoordinator.poll, then updateFetchPositions.
func (m *classic) advance(bool) progress {
	m.matchPattern()
	m.runCommitCallbacks()
	if f := m.commits.fenced; f != nil {
		return m.throw(f)
	}
	if m.inGroup() {
		if f := m.beats.failure; f != nil {
			m.beats.failure = nil
			return m.throw(f)
		}
		m.restartPollTimer()
		m.commits.suspended = true
		if !m.coordinatorReady() {
			if m.notYet(m.beats.thawed) {
				return proceed
			}
			return blocked
		}
		if m.rejoinNeeded() {
			if state, finished := m.rebalance(); !finished {
				return state
			}
		}
		m.commits.suspended = false
	}
	m.autoCommitIfDue()
	waiting := m.updatePositions()
	if f := m.positions.failure; f != nil {
		m.positions.failure = nil
		return m.throw(f)
	}
	if waiting {
		return blocked
	}
	return proceed
}

// rejoinNeeded is rejoinNeededOrPending.
func (m *classic) rejoinNeeded() bool {
	if m.rejoin == 0 {
		if topic := m.changedTopic(); topic != nil {
			m.requestRejoin(topic.Changed, trace.Say("%s, the leader, learns from its metadata that %s has %s",
				m.name, topic.Name, wording.Count(len(topic.Leaders), "partition")), trace.Millis("metadata.max.age.ms", m.cfg.MetadataMaxAge))
		} else if m.joined && !slices.Equal(m.joinedTopics, m.subscribed.topics) {
			m.requestRejoin(m.subscribed.changed, trace.Say("%s has to rejoin, as its topics have changed", m.name), trace.Setting{})
		}
	}
	return m.rejoin != 0 || m.join.underWay
}

func (m *classic) requestRejoin(cause sim.EventID, text trace.Text, setting trace.Setting) {
	if m.rejoin == 0 {
		m.rejoin = m.emit(trace.Event{Kind: trace.RejoinNeeded, Cause: cause, Text: text, Setting: setting})
	}
}

// forget drops the generation, so that the next poll runs onPartitionsLost.
func (m *classic) forget(keepID bool, cause sim.EventID) {
	m.state, m.generation, m.join.prepared = unjoined, protocol.NoGeneration, false
	if !keepID {
		m.id = ""
	}
	m.removed, m.rejoin = cause, cause
}

// disowned handles UNKNOWN_MEMBER_ID, ILLEGAL_GENERATION and FENCED_INSTANCE_ID.
func (m *classic) disowned(req protocol.Request) {
	call := req.Header()
	m.forget(call.Err == protocol.IllegalGeneration, m.emit(trace.Event{
		Kind: trace.MembershipLost, Cause: cmp.Or(call.ReplyCause, m.env.Trace.Blame(m.env.Client)),
		Text: trace.Say("%s learns that it is out of the group: its %s gets %s", m.name, req.API(), call.Err),
	}))
}

// unchanged reports whether a reply is about the membership that the client still has.
func (m *classic) unchanged(sent protocol.Membership) bool {
	return sent.Member == m.id && sent.Generation == m.generation
}

func (m *classic) rebalancing() bool {
	return m.state == preparingRebalance || m.state == completingRebalance
}

func (m *classic) committer() (protocol.Membership, *client.Failure) {
	who := m.identity(m.id, m.generation)
	switch {
	case m.state == stable:
		return who, nil
	case m.rebalancing():
		return who, &client.Failure{
			Exception: protocol.RebalanceInProgress.Exception(), Cause: cmp.Or(m.rejoin, m.env.Client.Started),
			Reason: trace.Say("it is in the middle of joining the group"),
		}
	}
	return who, &client.Failure{
		Exception: protocol.CommitFailedException, Cause: cmp.Or(m.removed, m.env.Client.Started),
		Reason: trace.Say("it is no longer in the group"),
	}
}

// A commit makes the application thread read the network, even if it fails at once.
func (m *classic) committing() { m.readReplies() }

func (m *classic) commitRefused(req *protocol.OffsetCommit) protocol.Exception {
	overtaken := !m.unchanged(req.Membership)
	switch req.Err {
	case protocol.RebalanceInProgress:
		m.requestRejoin(req.ReplyCause, trace.Say("%s learns of the rebalance from a commit", m.name), trace.Setting{})
	case protocol.FencedInstanceID, protocol.UnknownMemberID, protocol.IllegalGeneration:
		switch {
		case overtaken && m.state == preparingRebalance:
			return protocol.RebalanceInProgress.Exception()
		case req.Err == protocol.FencedInstanceID && !overtaken:
			return req.Err.Exception()
		case req.Err != protocol.FencedInstanceID && m.inGroup() && m.state != unjoined:
			m.disowned(req)
		}
		return protocol.CommitFailedException
	}
	return req.Err.Exception()
}

func (m *classic) leave(cause sim.EventID, done func()) {
	m.beats.stopped = true
	kind := trace.Revoked
	if m.generation == protocol.NoGeneration || m.rebalancing() {
		kind = trace.Lost
	}
	m.releaseAny(kind, m.held.names, cause, func(sim.EventID) {
		m.leaveGroup(cause)
		done()
	})
}

// leaveGroup is maybeLeaveGroup. A static member says nothing, so that it can
// come back to the same partitions.
func (m *classic) leaveGroup(cause sim.EventID) {
	if m.coordinator.conn != nil && m.state != unjoined && m.id != "" && m.cfg.InstanceID == "" {
		req := &protocol.LeaveGroup{Membership: m.identity(m.id, m.generation)}
		req.Cause = cause
		m.askCoordinator(req, m.cfg.RequestTimeout, m.wake)
	}
	m.forget(false, cause)
}

func (m *classic) describe(v *view.Client) {
	v.Cooperative, v.Member, v.Generation, v.LastHeartbeat = m.cooperative, m.id, m.generation, m.beats.last
	v.State = [...]view.ClientState{view.Unjoined, view.Joining, view.Syncing, view.InGroup}[m.state]
	if m.state == unjoined && m.removed != 0 && m.closer == nil {
		v.State = view.Evicted
	}
	if m.beating() {
		v.PollDeadline = m.pollDeadline()
	}
}
