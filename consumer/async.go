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
	memberParts
	state asyncState
	id    protocol.MemberID
	epoch int32
	// known is who it was at its last successful heartbeat.
	known protocol.Membership

	timer      *sim.Timer
	last, next sim.Time
	inFlight   bool
	failures   int
	// heartbeatNow is raised for a heartbeat that must go out at once.
	heartbeatNow flag
	// told is the subscription change that the coordinator last heard of.
	told sim.EventID

	reconciler
	// checkedIn is set if the last poll() checked in with this thread.
	checkedIn bool
	// events wait for poll(). The first ready were there when its pass began.
	events []func() progress
	ready  int
}

func newAsync(parts memberParts) *async {
	var uuid []byte
	// Kafka's Uuid avoids ids that start with a dash.
	for len(uuid) == 0 || uuid[0]>>2 == 62 {
		uuid = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, parts.env.Rand.Uint64()), parts.env.Rand.Uint64())
	}
	m := &async{memberParts: parts, id: protocol.MemberID(base64.RawURLEncoding.EncodeToString(uuid)), last: sim.Never, known: parts.outsider()}
	m.timer = m.env.Process.NewTimer(m.tick)
	m.timer.SetRank(m.env.Process.NewRank(sim.Heartbeats))
	return m
}

// advance checks in with the background thread and runs what it has queued.
func (m *async) advance(pass passKind) progress {
	if pass != resumedPass {
		m.ready = len(m.events)
	}
	// After a finished check-in, a poll that finds untouched records skips its own.
	if pass == firstPass && m.checkedIn && m.buffer.hasUntouched() {
		m.checkedIn = false
	} else if pass != resumedPass {
		m.checkIn()
	}
	m.committer.runCallbacks()
	if m.ready > 0 {
		event := m.events[0]
		m.events = m.events[1:]
		m.ready--
		return event()
	}
	// What this pass set off comes in the next: at once if poll() has no records
	// to return, and otherwise after the batch.
	got := proceed
	if len(m.events) > 0 {
		got = moreToDo
	}
	if m.checkedIn {
		m.positions.update()
	}
	if f := m.positions.takeFailure(); f != nil {
		return m.poll.throw(f)
	}
	if !m.checkedIn || m.reconciliationDue() {
		m.poll.wakeAtTurnEnd()
	}
	return got
}

func (m *async) checkIn() {
	m.checkedIn = true
	m.reconcile(true)
	m.autoCommit.commitIfDue()
	m.subscription.matchPattern(m.metadata)
	m.poll.restartPollTimer()
	if m.subscription.inGroup() && m.state == notJoined {
		m.join(m.subscription.cause)
	}
}

// enqueue hands work to the application thread, without waking it.
func (m *async) enqueue(event func() progress) {
	m.events = append(m.events, event)
	m.poll.wakeAtTurnEnd()
}

func (m *async) join(cause sim.EventID) {
	m.state = joining
	m.epoch = protocol.JoinEpoch
	m.heartbeatNow = raisedBy(cause)
	m.tick()
}

func (m *async) beating() bool { return m.state == joining || m.state == inGroup }

func (m *async) onCoordinatorChange() { m.timer.Set(m.now()) }

func (m *async) onThaw() { m.tick() }

// A commit wakes the background thread, which then notices a late poll.
func (m *async) onCommit() { m.tick() }

// The background thread reads replies, and does not wake poll() for them.
func (m *async) onReply() { m.poll.wakeAtTurnEnd() }

// It goes from committed offsets to resets to fetching by itself.
func (m *async) onPositions() {
	if !m.closer.closing {
		m.positions.resetIfNeeded()
		m.fetcher.sendFetches()
	}
	m.onReply()
}

// tick is the background thread waking. It sets no timer for
// max.poll.interval.ms, so a stuck application leaves in place of a heartbeat.
func (m *async) tick() {
	switch {
	case !m.beating():
	case !m.coordinator.known():
		m.coordinator.find()
	case m.now() > m.poll.deadline() && !m.closer.closing:
		cause := m.narrate.pollTimeout(m.now() - m.poll.lastPoll)
		m.sendLeave(cause)
		m.fence(cause)
	case m.inFlight:
	case m.now() >= m.next || m.heartbeatNow.raised && m.failures == 0:
		m.sendHeartbeat()
	default:
		m.timer.Set(m.next)
	}
}

func (m *async) heartbeat(epoch int32, cause sim.EventID) *protocol.ConsumerGroupHeartbeat {
	req := &protocol.ConsumerGroupHeartbeat{
		Membership: m.identity(m.id, epoch), RebalanceTimeout: m.cfg.MaxPollInterval,
		Topics: m.subscription.topics, Regex: m.subscription.serverPattern, Assignor: m.cfg.RemoteAssignor, Owned: m.current,
	}
	req.Cause = cause
	return req
}

func (m *async) sendHeartbeat() {
	req, routine, round := m.heartbeat(m.epoch, m.heartbeatNow.cause), !m.heartbeatNow.raised, m.round
	if m.told != m.subscription.cause {
		m.told = m.subscription.cause
		req.Cause = max(req.Cause, m.told)
	}
	req.Routine = routine
	req.OwnedOmitted = m.reported
	m.reported = true
	m.inFlight = true
	m.heartbeatNow = flag{}
	m.last = m.now()
	m.coordinator.ask(req, func() {
		m.inFlight = false
		if m.beating() && m.round == round {
			m.heartbeatAnswered(req)
		}
		m.tick()
		// poll() never waits past the time of the next heartbeat.
		if routine && req.Err == protocol.None {
			m.poll.wake()
		}
	})
}

func (m *async) heartbeatAnswered(req *protocol.ConsumerGroupHeartbeat) {
	cause := cmp.Or(req.ReplyCause, req.Cause)
	switch {
	case req.Err == protocol.None:
		m.epoch = req.Reply.Epoch
		m.failures = 0
		m.next = sim.Add(m.last, req.Reply.Interval+heartbeatSlack)
		m.known = m.identity(m.id, m.epoch)
		if m.state == joining || !slices.Equal(req.Reply.Assignment, m.target) {
			m.state = inGroup
			m.retarget(req.Reply.Assignment, cause)
		}
	case retriable(req.Err):
		m.next = m.retryAt(m.failures)
		m.failures++
		m.reported = false
		if m.state == joining {
			m.heartbeatNow = raisedBy(req.Cause)
		}
	case req.Err == protocol.FencedMemberEpoch || req.Err == protocol.UnknownMemberID:
		m.fence(m.narrate.outOfGroup("heartbeat", req.Err, cause))
	default:
		failure := refusal(&m.cfg, &req.Call)
		m.state = left
		m.epoch = protocol.JoinEpoch
		m.enqueue(func() progress { return m.poll.throw(failure) })
	}
}

// fence gives up everything. The next poll() runs onPartitionsLost, and the
// member joins again under the same id.
func (m *async) fence(cause sim.EventID) {
	m.state = fenced
	m.epoch = protocol.JoinEpoch
	m.failures = 0
	m.reconciler = reconciler{round: m.round + 1}
	m.held.markPendingRevocation(m.held.names)
	if len(m.held.names) == 0 && m.now() <= m.poll.deadline() {
		m.join(cause)
		return
	}
	m.enqueue(func() progress {
		m.listener.loseAll(cause, func(lost sim.EventID) {
			m.poll.restartPollTimer()
			m.join(lost)
			m.poll.resume()
		})
		return suspended
	})
}

func (m *async) sendLeave(cause sim.EventID) {
	epoch := protocol.LeaveEpoch
	if m.cfg.InstanceID != "" {
		epoch = protocol.StaticLeaveEpoch
	}
	m.coordinator.ask(m.heartbeat(epoch, cause), func() {})
}

func (m *async) leave(cause sim.EventID, done func()) {
	m.round++
	then := func(sim.EventID) {
		if m.beating() && m.coordinator.known() {
			m.sendLeave(cause)
		}
		m.state = left
		done()
	}
	if m.epoch <= 0 {
		m.listener.loseAll(cause, then)
	} else {
		m.listener.revokeAny(m.held.names, cause, then)
	}
}

// A member that has left commits with no epoch, which an empty group accepts.
func (m *async) commitAs() (protocol.Membership, *client.Failure) {
	if m.epoch <= 0 {
		return m.identity(m.id, protocol.NoGeneration), nil
	}
	return m.identity(m.id, m.epoch), nil
}

func (m *async) readOffsetsAs() protocol.Membership {
	if m.epoch <= 0 {
		return m.outsider()
	}
	return m.identity(m.id, m.epoch)
}

func (m *async) groupMetadata() protocol.Membership { return m.known }

func (m *async) onCommitRefused(req *protocol.OffsetCommit) protocol.Exception {
	if req.Err == protocol.UnknownMemberID || req.Err == protocol.StaleMemberEpoch {
		return protocol.CommitFailedException
	}
	return req.Err.Exception()
}

func (m *async) describe(v *view.Client) {
	v.Cooperative = true
	v.Member = m.id
	v.Generation = m.epoch
	v.LastHeartbeat = m.last
	v.State = [...]view.ClientState{view.Unjoined, view.Joining, view.InGroup, view.Evicted, view.Unjoined}[m.state]
	if m.state == inGroup && (m.busy || m.pending) {
		v.State = view.Reconciling
	}
	if m.beating() {
		v.PollDeadline = m.poll.deadline()
	}
}
