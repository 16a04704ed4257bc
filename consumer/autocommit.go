package consumer

import (
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// autoCommitter is enable.auto.commit. No thread watches its interval: only
// poll() looks at it.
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

// The KIP-848 client has one in flight at most; so has one with no coordinator.
func (a *autoCommitter) oneAtATime() bool {
	return a.cfg.Protocol == protocol.ConsumerProtocol || !a.committer.coordinator.known()
}

func (a *autoCommitter) off() bool { return !a.cfg.AutoCommit || a.oneAtATime() && a.inFlight > 0 }

func (a *autoCommitter) isDue() bool { return !a.off() && a.now() >= a.due }

// nextDue is when an idle poll() has to wake for it.
func (a *autoCommitter) nextDue() sim.Time {
	switch {
	case !a.cfg.AutoCommit || a.off() && a.due <= a.now():
		return sim.Never
	case a.due <= a.now():
		return a.now() + shortestWait
	}
	return a.due
}

// commitNow makes the periodic commit. Only the classic client hurries to repeat one that fails.
func (a *autoCommitter) commitNow() {
	a.restart()
	a.commit(func(err protocol.ErrorCode) {
		if retriable(err) && a.cfg.Protocol == protocol.ClassicProtocol {
			a.due = a.soon()
		}
		// A success in good time changes nothing that a sleeping poll() would act on.
		if err != protocol.None || a.oneAtATime() && a.isDue() {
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
