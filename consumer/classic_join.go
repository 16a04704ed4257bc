package consumer

import (
	"cmp"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// joinGrace is how much longer than the rebalance timeout a JoinGroup may wait.
const joinGrace = 5 * time.Second

// join is a classic member's way through a rebalance: commit, revoke,
// JoinGroup, SyncGroup, assign. poll() never waits for a step of it.
type join struct {
	// prepared is set once the commit and the revocation are behind it.
	prepared bool
	commit   prepareCommit
	// commitBy limits the retries of that commit; zero before the first.
	commitBy sim.Time

	underWay, awaitingMetadata bool
	// unread is a reply that no thread has read yet.
	unreadJoin *protocol.JoinGroup
	unreadSync *protocol.SyncGroup
	syncTimer  *sim.Timer
	// ended is the request whose reply ended the attempt, well or badly.
	ended   protocol.Request
	allowed sim.Time

	previous           []protocol.TopicPartition
	previousGeneration int32
}

type prepareCommit uint8

const (
	commitNotSent prepareCommit = iota
	commitInFlight
	commitDone
)

// rebalance is joinGroupIfNeeded. It reports whether there is nothing left to do.
func (m *classic) rebalance() (state progress, finished bool) {
	j := &m.join
	if m.subscribed.kind == byPattern && !m.poll.resumed && !m.freshMetadata() {
		m.readReplies()
		return blocked, false
	}
	for m.rejoinNeeded() {
		switch {
		case !m.coordinatorReady():
			return blocked, false
		case !j.prepared:
			return m.prepare(), false
		case !j.underWay && m.notYet(j.allowed):
			return proceed, false
		case !j.underWay:
			m.sendJoin()
		}
		if m.readReplies(); m.leader.waiting != nil {
			return blocked, false
		}
		if j.ended == nil {
			return proceed, false
		}
		ended := j.ended
		j.underWay, j.ended = false, nil
		if state := m.attemptEnded(ended); state != proceed {
			return state, false
		}
	}
	return proceed, true
}

// freshMetadata keeps a pattern matched against new metadata throughout a
// rebalance. The pass that finds a reply goes on, however late it comes.
func (m *classic) freshMetadata() bool {
	j := &m.join
	if !j.awaitingMetadata && !m.metadata.stale() && !m.notYet(m.metadata.allowed) {
		m.requestMetadata()
	}
	j.awaitingMetadata = m.metadata.stale()
	return !j.awaitingMetadata
}

// prepare is onJoinPrepare.
func (m *classic) prepare() progress {
	j := &m.join
	if m.cfg.AutoCommit && !m.commitBeforeJoin() {
		return proceed
	}
	j.prepared, j.commit, j.commitBy = true, commitNotSent, 0
	m.leader.leading, m.metadata.groupTopics = false, nil
	resume, cause := func(sim.EventID) { m.resumePass() }, cmp.Or(m.rejoin, m.env.Client.Started)
	switch {
	case m.generation == protocol.NoGeneration:
		m.releaseAny(trace.Lost, m.held.names, cause, resume)
	case m.cooperative:
		unwanted := slices.DeleteFunc(slices.Clone(m.held.names), func(p protocol.TopicPartition) bool { return m.subscribes(p.Topic) })
		m.releaseAny(trace.Revoked, unwanted, cause, resume)
	default:
		m.release(trace.Revoked, m.held.names, cause, resume)
	}
	return suspended
}

// commitBeforeJoin reports whether the auto-commit ahead of a rejoin is over.
func (m *classic) commitBeforeJoin() bool {
	j := &m.join
	if j.commitBy == 0 {
		j.commitBy = sim.Add(m.now(), m.cfg.MaxPollInterval)
	}
	if j.commit == commitNotSent && !m.notYet(j.allowed) {
		if !m.cooperative {
			m.stopFetching(m.held.names)
		}
		j.commit = commitInFlight
		round := j.commitBy
		m.autoCommit(func(err protocol.ErrorCode) {
			if j.commitBy != round {
				return
			}
			if j.commit = commitDone; retriable(err) {
				j.commit, j.allowed = commitNotSent, m.soon()
			}
			m.wake()
		})
	}
	return j.commit == commitDone || !m.notYet(j.commitBy)
}

func (m *classic) sendJoin() {
	j := &m.join
	m.state, j.underWay = preparingRebalance, true
	m.joined, m.joinedTopics = true, m.subscribed.topics
	req := &protocol.JoinGroup{
		Membership:       m.identity(m.id, m.generation),
		SessionTimeout:   m.cfg.SessionTimeout,
		RebalanceTimeout: m.cfg.MaxPollInterval,
		Assignors:        m.cfg.Strategies,
		Subscription: protocol.Subscription{
			Topics: m.joinedTopics, Owned: m.held.names, Generation: m.generation,
			Previous: j.previous, PreviousGeneration: j.previousGeneration,
		},
	}
	req.Cause = m.rejoin
	m.askCoordinator(req, max(m.cfg.RequestTimeout, sim.Add(m.cfg.MaxPollInterval, joinGrace)), func() {
		j.unreadJoin = req
		m.readIfPolling()
	})
}

func (m *classic) readIfPolling() {
	if m.poll.waiting {
		m.readReplies()
		m.wake()
	}
}

func (m *classic) readReplies() {
	j := &m.join
	if req := j.unreadJoin; req != nil {
		j.unreadJoin = nil
		m.joinAnswered(req)
	}
	if m.leader.waiting != nil {
		m.lead()
	}
	if req := j.unreadSync; req != nil {
		j.unreadSync = nil
		m.syncAnswered(req)
	}
}

func (m *classic) joinAnswered(req *protocol.JoinGroup) {
	switch {
	case req.Err == protocol.MemberIDRequired:
		m.id, m.generation = req.Reply.Member, protocol.NoGeneration
	case req.Err == protocol.UnknownMemberID && m.unchanged(req.Membership):
		m.disowned(req)
	case req.Err == protocol.None && m.state == preparingRebalance:
		m.state, m.id, m.generation = completingRebalance, req.Reply.Member, req.Reply.Generation
		m.startHeartbeats()
		if req.Reply.Leader == m.id {
			m.elected(req)
		} else {
			m.sendSync(req, nil)
		}
		return
	}
	m.join.ended = req
}

func (m *classic) sendSync(joined *protocol.JoinGroup, assignments map[protocol.MemberID][]protocol.TopicPartition) {
	j := &m.join
	req := &protocol.SyncGroup{Membership: m.identity(joined.Reply.Member, joined.Reply.Generation), Assignments: assignments}
	req.Cause = cmp.Or(joined.ReplyCause, joined.Cause)
	if m.coordinator.conn == nil {
		req.Err, j.ended = protocol.CoordinatorNotAvailable, req
		return
	}
	m.askCoordinator(req, m.cfg.RequestTimeout, func() {
		// The heartbeat thread reads it on its next look, unless poll() does first.
		j.unreadSync = req
		j.syncTimer.Set(m.soon())
		m.readIfPolling()
	})
}

func (m *classic) syncAnswered(req *protocol.SyncGroup) {
	switch {
	case req.Err == protocol.None && m.state == completingRebalance:
		m.state, m.rejoin = stable, 0
	case (req.Err == protocol.UnknownMemberID || req.Err == protocol.IllegalGeneration) && m.unchanged(req.Membership):
		m.disowned(req)
	case req.Err == protocol.RebalanceInProgress:
		m.rejoin = m.emit(trace.Event{Kind: trace.RejoinNeeded, Cause: cmp.Or(req.ReplyCause, req.Cause),
			Text: trace.Say("%s misses generation %d: another rebalance began before it had its assignment", m.name, req.Generation)})
	}
	m.join.ended = req
}

func (m *classic) attemptEnded(req protocol.Request) progress {
	call := req.Header()
	if sync, ok := req.(*protocol.SyncGroup); ok && call.Err == protocol.None && m.state == stable {
		return m.complete(sync)
	}
	m.rejoin = cmp.Or(m.rejoin, call.Cause)
	switch call.Err {
	case protocol.None, protocol.MemberIDRequired, protocol.UnknownMemberID, protocol.IllegalGeneration, protocol.RebalanceInProgress:
		return proceed
	}
	if !retriable(call.Err) {
		return m.throw(m.refusal(call))
	}
	m.join.allowed = m.soon()
	return proceed
}

// complete is onJoinComplete.
func (m *classic) complete(sync *protocol.SyncGroup) progress {
	j, parts, cause := &m.join, sync.Reply, cmp.Or(sync.ReplyCause, sync.Cause)
	j.prepared, m.subscribed.identity = false, sync.Membership
	if !m.leader.leading {
		m.leader.assignedFrom = nil
	}
	if slices.ContainsFunc(parts, func(p protocol.TopicPartition) bool { return !m.subscribes(p.Topic) }) {
		m.requestRejoin(cause, trace.Say("%s has to rejoin, as it was assigned a topic that it no longer reads", m.name), trace.Setting{})
		return proceed
	}
	m.learnTopics(parts)
	var taken []protocol.TopicPartition
	if m.cooperative {
		taken = protocol.Without(m.held.names, parts)
	}
	m.releaseAny(trace.Revoked, taken, cause, func(revoked sim.EventID) {
		if len(taken) > 0 {
			m.requestRejoin(revoked, trace.Say("%s rejoins at once, so that what it gave up can be handed out", m.name), trace.Setting{})
		}
		j.previous, j.previousGeneration = parts, sync.Generation
		m.restartAutoCommit(m.cfg.AutoCommitInterval)
		m.acquire(parts, sync.Generation, cause, func(sim.EventID) { m.resumePass() })
	})
	return suspended
}

// learnTopics accepts topics that match the pattern and that only the leader
// had heard of, so that they cause no second rebalance.
func (m *classic) learnTopics(parts []protocol.TopicPartition) {
	if m.subscribed.kind != byPattern {
		return
	}
	for _, p := range parts {
		if i, found := slices.BinarySearch(m.joinedTopics, p.Topic); !found {
			m.joinedTopics = slices.Insert(slices.Clone(m.joinedTopics), i, p.Topic)
			m.subscribed.topics = m.joinedTopics
			m.requestNewTopics()
		}
	}
}
