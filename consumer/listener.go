package consumer

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// listener calls the application's ConsumerRebalanceListener. Each method ends
// by calling done with the event that stands for the callback.
type listener struct {
	*shared
	held     *assignment
	metadata *metadata
	app      client.Listener
}

// assign takes on a whole new assignment, and tells the application what was added.
func (l *listener) assign(parts, added []protocol.TopicPartition, generation int32, cause sim.EventID, done func(sim.EventID)) {
	l.held.replace(parts, cause)
	l.metadata.locateAll()
	assigned := l.narrate.assigned(added, l.held, generation, cause)
	l.app.Assigned(added, assigned, func() { done(assigned) })
}

// revoke lets the application finish with partitions, which are still held.
func (l *listener) revoke(parts []protocol.TopicPartition, cause sim.EventID, done func(sim.EventID)) {
	revoked := l.narrate.Revoked(parts, cause)
	l.app.Revoked(parts, revoked, func() { done(revoked) })
}

// revokeAny is revoke, with no callback if there is nothing to give up.
func (l *listener) revokeAny(parts []protocol.TopicPartition, cause sim.EventID, done func(sim.EventID)) {
	if len(parts) == 0 {
		done(cause)
		return
	}
	l.revoke(parts, cause, done)
}

// loseAny tells the application of partitions that may be someone else's by now.
func (l *listener) loseAny(parts []protocol.TopicPartition, cause sim.EventID, done func(sim.EventID)) {
	if len(parts) == 0 {
		done(cause)
		return
	}
	lost := l.narrate.Lost(parts, cause)
	l.app.Lost(parts, lost, func() { done(lost) })
}
