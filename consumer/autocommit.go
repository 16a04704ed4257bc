package consumer

import (
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// autoCommitter is enable.auto.commit. No thread watches its interval: only
// poll() looks at it, so it commits what earlier polls returned.
type autoCommitter struct {
	*shared
	committer *committer
	due       sim.Time
	// inFlight counts the commits that await a reply or a coordinator.
	inFlight int
}

func newAutoCommitter(c *committer) *autoCommitter {
	a := &autoCommitter{shared: c.shared, committer: c}
	a.restart()
	return a
}

func (a *autoCommitter) restart() { a.due = sim.Add(a.now(), a.cfg.AutoCommitInterval) }

// nextDue is when an idle poll() has to wake for it.
func (a *autoCommitter) nextDue() sim.Time {
	switch {
	case !a.cfg.AutoCommit:
		return sim.Never
	case a.due <= a.now():
		return a.now() + shortestWait
	}
	return a.due
}

func (a *autoCommitter) commitIfDue() {
	if !a.cfg.AutoCommit || a.now() < a.due {
		return
	}
	a.restart()
	// The KIP-848 client has one in flight at most; so has one with no coordinator.
	if a.inFlight > 0 && (a.cfg.Protocol == protocol.ConsumerProtocol || !a.committer.coordinator.known()) {
		return
	}
	a.commit(func(err protocol.ErrorCode) {
		if retriable(err) {
			a.due = a.soon()
		}
		// Success changes nothing that a sleeping poll() would act on.
		if err != protocol.None {
			a.membership.onReply()
		}
	})
}

// commit makes one attempt. A failure is only logged.
func (a *autoCommitter) commit(done func(protocol.ErrorCode)) {
	a.inFlight++
	a.committer.commitOnce(a.committer.held.consumed(), func(r commitResult) {
		a.inFlight--
		a.narrate.autoCommitFailed(r.failure)
		done(r.err)
	})
}
