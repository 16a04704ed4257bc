package consumer

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// listener changes the assignment, and calls the application's
// ConsumerRebalanceListener about it. Each method ends by calling done with
// the event that stands for the callback.
type listener struct {
	*shared
	held     *assignment
	metadata *metadata
	app      client.Listener
}

// assign takes on a whole new assignment, and tells the application what was added.
func (l *listener) assign(parts []protocol.TopicPartition, generation int32, cause sim.EventID, done func(sim.EventID)) {
	added := protocol.Without(parts, l.held.names)
	l.held.replace(parts, cause)
	for _, name := range added {
		l.metadata.locate(l.held.byName[name])
	}
	assigned := l.narrate.assigned(added, l.held, generation, cause)
	l.app.Assigned(added, assigned, func() { done(assigned) })
}

// revoke lets the application finish with partitions, and then drops them.
func (l *listener) revoke(parts []protocol.TopicPartition, cause sim.EventID, done func(sim.EventID)) {
	revoked := l.narrate.revoked(parts, cause)
	l.app.Revoked(parts, revoked, func() { l.drop(parts, revoked, done) })
}

// revokeAny is revoke, with no callback if there is nothing to give up.
func (l *listener) revokeAny(parts []protocol.TopicPartition, cause sim.EventID, done func(sim.EventID)) {
	if len(parts) == 0 {
		done(cause)
		return
	}
	l.revoke(parts, cause, done)
}

// loseAll tells the application that whatever it holds may be someone else's by now.
func (l *listener) loseAll(cause sim.EventID, done func(sim.EventID)) {
	parts := l.held.names
	if len(parts) == 0 {
		done(cause)
		return
	}
	lost := l.narrate.lost(parts, cause)
	l.app.Lost(parts, lost, func() { l.drop(parts, lost, done) })
}

func (l *listener) drop(parts []protocol.TopicPartition, callback sim.EventID, done func(sim.EventID)) {
	l.held.replace(protocol.Without(l.held.names, parts), callback)
	done(callback)
}
