package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// listener sees to the work in flight when partitions come and go.
type listener struct {
	*instance
	life       *life
	monitor    *monitor
	assignment *assignment
	executor   executor
	commits    *committer
	// inClose is set once close() is called, by when the commits owed have been made.
	inClose bool
}

func (l *listener) Assigned(tps []protocol.TopicPartition, _ sim.EventID, done func()) {
	for i, tp := range tps {
		if i == 0 || tp.Topic != tps[i-1].Topic {
			l.world.env.Ledger.Follow(l.group, tp.Topic)
		}
	}
	l.assignment.add(tps...)
	l.assignment.throttle()
	done()
}

func (l *listener) Revoked(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	partitions, before := l.assignment.heldAmong(tps), l.monitor.activity
	finish := func() {
		l.monitor.stopWatch()
		l.monitor.activity = before
		l.assignment.release(partitions)
		l.assignment.throttle()
		done()
	}
	// After a failed transaction the positions are ahead of what took effect.
	aborted := l.transactional() && l.life.state == failing
	l.settle(partitions, cause, func() {
		switch {
		case l.does.CommitOnRevoke && !aborted:
			l.commits.commitFinished(partitions, finish)
		case l.does.OnRevoke == spec.Drain && !l.inClose:
			l.commits.commitOwed(partitions, finish)
		default:
			finish()
		}
	})
}

// Lost cannot drain or commit: the partitions may have a new owner already.
func (l *listener) Lost(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	partitions := l.assignment.heldAmong(tps)
	if l.does.OnRevoke != spec.Ignore {
		l.executor.abandon(partitions, cause)
	}
	l.assignment.release(partitions)
	l.assignment.throttle()
	done()
}

// assignedManually follows assign(), for which the client calls no listener.
func (l *listener) assignedManually(tps []protocol.TopicPartition, cause sim.EventID) {
	kept := slices.SortedFunc(slices.Values(tps), protocol.TopicPartition.Compare)
	gone := l.assignment.heldAmong(protocol.Without(names(l.assignment.held), kept))
	l.executor.abandon(gone, cause)
	l.assignment.release(gone)
	l.assignment.add(tps...)
}

// beforeClose treats all partitions as revoked, or after a failure as lost,
// and waits for the results to be written.
func (l *listener) beforeClose(closeConsumer func()) {
	flush := func() {
		l.commits.producer.flush(func() {
			l.inClose = true
			l.monitor.stopWatch()
			closeConsumer()
		})
	}
	partitions := slices.Concat(l.assignment.held, l.assignment.unfinished)
	if l.life.state == failing {
		l.executor.abandon(partitions, l.life.cause)
		flush()
		return
	}
	l.settle(partitions, l.life.cause, func() { l.commits.commitOwed(partitions, flush) })
}

// settle applies on-revoke to the work in flight on some partitions.
func (l *listener) settle(partitions []*partition, cause sim.EventID, then func()) {
	switch l.does.OnRevoke {
	case spec.Drain:
		l.executor.drain(partitions, cause, then)
	case spec.Abandon:
		l.executor.abandon(partitions, cause)
		then()
	case spec.Ignore:
		then()
	}
}
