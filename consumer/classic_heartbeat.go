package consumer

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// heartbeats is the classic client's heartbeat thread. It keeps the session
// alive whatever the application does, and it is also what enforces
// max.poll.interval.ms. It is off from JoinGroup until the reply is read.
type heartbeats struct {
	timer *sim.Timer
	// spare is an answered request, to be sent again.
	spare *protocol.Heartbeat

	last, next, sessionEnds sim.Time
	failures                int
	stopped                 bool
	// thawed is the end of the instant in which a long freeze ended.
	thawed sim.Time
	// failure has ended the thread, and waits to be thrown by poll().
	failure *client.Failure
}

func (m *classic) initHeartbeats() {
	m.beats.timer, m.beats.last = m.env.Process.NewTimer(m.tick), sim.Never
	m.beats.timer.SetRank(m.env.Process.NewRank(sim.Heartbeats))
}

func (m *classic) beating() bool {
	return !m.beats.stopped && (m.state == completingRebalance || m.state == stable)
}

// startHeartbeats restarts all three timers, so members beat in step after a rebalance.
func (m *classic) startHeartbeats() {
	m.beats.next = sim.Add(m.now(), m.cfg.HeartbeatInterval+heartbeatSlack)
	m.beats.sessionEnds = sim.Add(m.now(), m.cfg.SessionTimeout)
	m.poll.last = m.now()
	m.tick()
}

func (m *classic) coordinatorChanged() {
	m.beats.sessionEnds = sim.Add(m.now(), m.cfg.SessionTimeout)
	m.beats.timer.Set(max(m.now(), m.beats.thawed))
}

func (m *classic) thaw() {
	if m.beating() && m.now() >= m.beats.sessionEnds {
		// Both threads wake together, and an idle poll() gets its next fetch out
		// before the lookup, which then waits behind it.
		m.beats.thawed = m.now() + heartbeatSlack
		m.coordinator.allowed = m.beats.thawed
	}
	m.tick()
}

// tick is one round of the thread's loop.
func (m *classic) tick() {
	b, now := &m.beats, m.now()
	switch {
	case !m.beating() || !m.coordinatorReady():
		return
	case now >= b.sessionEnds:
		// The client does not give up its partitions for this.
		m.loseCoordinator("it has had no heartbeat reply for a session timeout", m.env.Trace.Blame(m.env.Client))
		return
	case now > m.pollDeadline():
		outcome := "it leaves the group"
		if m.cfg.InstanceID != "" {
			outcome = "it stops heartbeating; being static, it does not leave"
		}
		m.leaveGroup(m.pollTimedOut(outcome))
		m.wakeAtTurnEnd()
		return
	case now >= b.next:
		m.sendHeartbeat()
	}
	b.timer.Set(min(b.next, b.sessionEnds, sim.Add(m.pollDeadline(), heartbeatSlack)))
}

func (m *classic) sendHeartbeat() {
	b := &m.beats
	req := b.spare
	if b.spare = nil; req == nil {
		req = &protocol.Heartbeat{Call: protocol.Call{Routine: true}}
		req.OnReply = func() { m.heartbeatAnswered(req) }
	}
	req.Membership = m.identity(m.id, m.generation)
	b.last, b.next = m.now(), sim.Add(m.now(), m.cfg.HeartbeatInterval+heartbeatSlack)
	m.coordinator.conn.Send(req, m.cfg.RequestTimeout)
}

func (m *classic) heartbeatAnswered(req *protocol.Heartbeat) {
	b := &m.beats
	m.noteCoordinatorReply(&req.Call)
	switch req.Err {
	case protocol.None, protocol.RebalanceInProgress:
		b.sessionEnds, b.failures, b.spare = sim.Add(m.now(), m.cfg.SessionTimeout), 0, req
		if req.Err != protocol.None && m.state == stable {
			m.requestRejoin(req.ReplyCause, trace.Say("%s learns of the rebalance from its heartbeat", m.name),
				trace.Millis("heartbeat.interval.ms", m.cfg.HeartbeatInterval))
		}
	case protocol.UnknownMemberID, protocol.IllegalGeneration, protocol.FencedInstanceID:
		if !m.unchanged(req.Membership) {
			break
		}
		if m.disowned(req); req.Err == protocol.FencedInstanceID {
			b.failure = m.refusal(&req.Call)
		}
	default:
		b.next = sim.Add(m.now(), m.retryBackoff(b.failures))
		b.failures++
		b.timer.SetEarlier(b.next)
	}
	m.wake()
}
