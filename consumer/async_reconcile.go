package consumer

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// reconciler moves a KIP-848 member from what it has to what it was told to
// have: stop fetching, auto-commit, revoked, assigned, acknowledge.
type reconciler struct {
	// current is what it last acknowledged, and target what it last heard.
	current, target []protocol.TopicPartition
	heard           sim.EventID
	// pending is set while target has not been acted on, busy while one is.
	pending, busy bool
	// acknowledged is set once any assignment has been, even an empty one.
	acknowledged bool
	// reported is set while heartbeats need not repeat current.
	reported bool
	// round rises when the member is fenced, which voids work under way.
	round int
}

func (m *async) retarget(parts []protocol.TopicPartition, cause sim.EventID) {
	m.target = parts
	m.pending = true
	m.heard = m.narrate.newTarget(parts, m.epoch, cause)
	m.reconcile(false)
	m.poll.wakeAtTurnEnd()
}

func (m *async) reconciliationDue() bool { return m.pending && !m.busy && m.state == inGroup }

// reconcile starts on the target. Anything that involves a commit or a
// revocation waits for poll(), when the last batch is known to be finished.
func (m *async) reconcile(inPoll bool) {
	if !m.reconciliationDue() || m.closer.closing {
		return
	}
	if m.acknowledged && slices.Equal(m.target, m.current) {
		m.pending = false
		m.reported = false
		m.heartbeatNow = raisedBy(m.heard)
		m.timer.Set(m.now())
		return
	}
	target, cause, round := m.target, m.heard, m.round
	taken := protocol.Without(m.held.names, target)
	if !inPoll && (m.cfg.AutoCommit || len(taken) > 0) {
		return
	}
	m.pending = false
	m.busy = true
	m.held.markPendingRevocation(taken)
	m.commitBeforeHandOver(sim.Add(m.now(), m.cfg.MaxPollInterval), func() {
		if len(taken) == 0 {
			m.assign(round, target, cause)
			return
		}
		m.onApplicationThread(round, func() {
			m.listener.revoke(taken, cause, func(sim.EventID) {
				m.assign(round, target, cause)
				m.poll.resume()
			})
		})
	})
}

func (m *async) commitBeforeHandOver(deadline sim.Time, done func()) {
	if !m.cfg.AutoCommit {
		done()
		return
	}
	round := m.round
	m.autoCommit.commit(func(err protocol.ErrorCode) {
		if again := retriable(err) || err == protocol.StaleMemberEpoch; again && m.round == round && m.now() < deadline {
			m.env.Process.NewTimer(func() { m.commitBeforeHandOver(deadline, done) }).Set(m.retryAt(0))
			return
		}
		done()
	})
}

// assign has poll() take on the target, and then acknowledges it.
func (m *async) assign(round int, target []protocol.TopicPartition, cause sim.EventID) {
	m.onApplicationThread(round, func() {
		m.listener.assign(target, m.epoch, cause, func(assigned sim.EventID) {
			if m.round == round {
				m.current = target
				m.busy = false
				m.heartbeatNow = raisedBy(assigned)
				m.acknowledged = true
				m.reported = false
				m.autoCommit.restart()
				m.tick()
			}
			m.poll.resume()
		})
	})
}

// onApplicationThread queues a callback, which resumes the pass when it is done.
// It is dropped if the member is fenced first.
func (m *async) onApplicationThread(round int, callback func()) {
	m.enqueue(func() progress {
		if m.round == round {
			callback()
		} else {
			m.poll.resume()
		}
		return suspended
	})
}
