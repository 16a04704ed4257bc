package consumer

import (
	"cmp"
	"encoding/base64"
	"encoding/binary"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// asyncState is the KIP-848 client's MemberState, less the passing ones.
type asyncState uint8

const (
	notJoined asyncState = iota
	joining
	inGroup
	// fenced waits for poll() to run onPartitionsLost, then joins again. It
	// stands for Kafka's STALE too.
	fenced
	// left is final: after close() or a fatal error.
	left
)

// async is a member of a KIP-848 group: AsyncKafkaConsumer's background thread.
// It cannot run callbacks, so it queues them for poll().
type async struct {
	*Consumer
	state asyncState
	id    protocol.MemberID
	epoch int32

	timer      *sim.Timer
	last, next sim.Time
	inFlight   bool
	failures   int
	// urgent is the event behind a heartbeat that must go out at once.
	urgent sim.EventID
	// told is the subscription change that the coordinator last heard of.
	told sim.EventID

	reconciler
	// checkedIn is set if the last poll() checked in with this thread.
	checkedIn bool
	// events wait for poll(). The first ready were there when its pass began.
	events []func() progress
	ready  int
}

func newAsync(c *Consumer) *async {
	var uuid []byte
	// Kafka's Uuid avoids ids that start with a dash.
	for len(uuid) == 0 || uuid[0]>>2 == 62 {
		uuid = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, c.env.Rand.Uint64()), c.env.Rand.Uint64())
	}
	m := &async{Consumer: c, id: protocol.MemberID(base64.RawURLEncoding.EncodeToString(uuid)), last: sim.Never}
	m.timer = c.env.Process.NewTimer(m.tick)
	m.timer.SetRank(c.env.Process.NewRank(sim.Heartbeats))
	return m
}

// advance checks in with the background thread and runs what it has queued.
func (m *async) advance(firstPass bool) progress {
	if !m.poll.resumed {
		m.ready = len(m.events)
	}
	// After a finished check-in, a poll that finds untouched records skips its own.
	if firstPass && m.checkedIn && m.buffer.hasUntouched() {
		m.checkedIn = false
	} else if !m.poll.resumed {
		m.checkIn()
	}
	m.runCommitCallbacks()
	if m.ready > 0 {
		event := m.events[0]
		m.events, m.ready = m.events[1:], m.ready-1
		return event()
	}
	// What this pass set off comes in the next: at once if poll() has no records
	// to return, and otherwise after the batch.
	if len(m.events) > 0 {
		m.poll.again = true
	}
	if m.checkedIn {
		m.updatePositions()
	}
	if f := m.positions.failure; f != nil {
		m.positions.failure = nil
		return m.throw(f)
	}
	if !m.checkedIn || m.reconciliationDue() {
		m.wakeAtTurnEnd()
	}
	return proceed
}

func (m *async) checkIn() {
	m.checkedIn = true
	m.reconcile(true)
	m.autoCommitIfDue()
	m.matchPattern()
	m.restartPollTimer()
	if m.inGroup() && m.state == notJoined {
		m.join(m.subscribed.changed)
	}
}

// enqueue hands work to the application thread, without waking it.
func (m *async) enqueue(event func() progress) {
	m.events = append(m.events, event)
	m.wakeAtTurnEnd()
}

func (m *async) join(cause sim.EventID) {
	m.state, m.epoch, m.urgent = joining, protocol.JoinEpoch, cause
	m.tick()
}

func (m *async) beating() bool { return m.state == joining || m.state == inGroup }

func (m *async) coordinatorChanged() { m.timer.Set(m.now()) }

func (m *async) thaw() { m.tick() }

// A commit wakes the background thread, which then notices a late poll.
func (m *async) committing() { m.tick() }

// tick is the background thread waking. It sets no timer for
// max.poll.interval.ms, so a stuck application leaves in place of a heartbeat.
func (m *async) tick() {
	switch {
	case !m.beating() || !m.coordinatorReady():
	case m.now() > m.pollDeadline() && m.closer == nil:
		cause := m.pollTimedOut("it leaves the group")
		m.sendLeave(cause)
		m.fence(cause)
	case m.inFlight:
	case m.now() >= m.next || m.urgent != 0 && m.failures == 0:
		m.sendHeartbeat()
	default:
		m.timer.Set(m.next)
	}
}

func (m *async) heartbeat(epoch int32, cause sim.EventID) *protocol.ConsumerGroupHeartbeat {
	req := &protocol.ConsumerGroupHeartbeat{
		Membership: m.identity(m.id, epoch), RebalanceTimeout: m.cfg.MaxPollInterval,
		Topics: m.subscribed.topics, Regex: m.subscribed.serverPattern, Assignor: m.cfg.RemoteAssignor, Owned: m.current,
	}
	req.Cause = cause
	return req
}

func (m *async) sendHeartbeat() {
	req, routine, round := m.heartbeat(m.epoch, m.urgent), m.urgent == 0, m.round
	if m.told != m.subscribed.changed {
		m.told, req.Cause = m.subscribed.changed, max(req.Cause, m.subscribed.changed)
	}
	req.Routine, req.OwnedOmitted, m.reported = routine, m.reported, true
	m.inFlight, m.urgent, m.last = true, 0, m.now()
	m.askCoordinator(req, m.cfg.RequestTimeout, func() {
		if m.inFlight = false; m.beating() && m.round == round {
			m.heartbeatAnswered(req)
		}
		m.tick()
		// poll() never waits past the time of the next heartbeat.
		if routine && req.Err == protocol.None {
			m.wake()
		}
	})
}

func (m *async) heartbeatAnswered(req *protocol.ConsumerGroupHeartbeat) {
	cause := cmp.Or(req.ReplyCause, req.Cause)
	switch {
	case req.Err == protocol.None:
		m.epoch, m.failures = req.Reply.Epoch, 0
		m.next = sim.Add(m.last, req.Reply.Interval+heartbeatSlack)
		m.subscribed.identity = m.identity(m.id, m.epoch)
		if m.state == joining || !slices.Equal(req.Reply.Assignment, m.target) {
			m.state = inGroup
			m.retarget(req.Reply.Assignment, cause)
		}
	case retriable(req.Err):
		m.next = sim.Add(m.now(), m.retryBackoff(m.failures))
		m.failures, m.reported = m.failures+1, false
		if m.state == joining {
			m.urgent = req.Cause
		}
	case req.Err == protocol.FencedMemberEpoch || req.Err == protocol.UnknownMemberID:
		m.fence(m.emit(trace.Event{Kind: trace.MembershipLost, Cause: cause,
			Text: trace.Say("%s learns that it is out of the group: its heartbeat gets %s", m.name, req.Err)}))
	default:
		failure := m.refusal(&req.Call)
		m.state, m.epoch = left, protocol.JoinEpoch
		m.enqueue(func() progress { return m.throw(failure) })
	}
}

// fence gives up everything. The next poll() runs onPartitionsLost, and the
// member joins again under the same id.
func (m *async) fence(cause sim.EventID) {
	m.state, m.epoch, m.failures = fenced, protocol.JoinEpoch, 0
	m.reconciler = reconciler{round: m.round + 1}
	m.stopFetching(m.held.names)
	if len(m.held.names) == 0 && m.now() <= m.pollDeadline() {
		m.join(cause)
		return
	}
	m.enqueue(func() progress {
		m.releaseAny(trace.Lost, m.held.names, cause, func(lost sim.EventID) {
			m.poll.last = m.now()
			m.join(lost)
			m.resumePass()
		})
		return suspended
	})
}

func (m *async) sendLeave(cause sim.EventID) {
	epoch := protocol.LeaveEpoch
	if m.cfg.InstanceID != "" {
		epoch = protocol.StaticLeaveEpoch
	}
	m.askCoordinator(m.heartbeat(epoch, cause), m.cfg.RequestTimeout, func() {})
}

func (m *async) leave(cause sim.EventID, done func()) {
	kind := trace.Revoked
	if m.epoch <= 0 {
		kind = trace.Lost
	}
	m.round++
	m.releaseAny(kind, m.held.names, cause, func(sim.EventID) {
		if m.beating() && m.coordinator.conn != nil {
			m.sendLeave(cause)
		}
		m.state = left
		done()
	})
}

// A member that has left commits with no epoch, which an empty group accepts.
func (m *async) committer() (protocol.Membership, *client.Failure) {
	if m.epoch <= 0 {
		return m.identity(m.id, protocol.NoGeneration), nil
	}
	return m.identity(m.id, m.epoch), nil
}

func (m *async) commitRefused(req *protocol.OffsetCommit) protocol.Exception {
	if req.Err == protocol.UnknownMemberID || req.Err == protocol.StaleMemberEpoch {
		return protocol.CommitFailedException
	}
	return req.Err.Exception()
}

func (m *async) describe(v *view.Client) {
	v.Cooperative, v.Member, v.Generation, v.LastHeartbeat = true, m.id, m.epoch, m.last
	v.State = [...]view.ClientState{view.Unjoined, view.Joining, view.InGroup, view.Evicted, view.Unjoined}[m.state]
	if m.state == inGroup && (m.busy || m.pending) {
		v.State = view.Reconciling
	}
	if m.beating() {
		v.PollDeadline = m.pollDeadline()
	}
}
