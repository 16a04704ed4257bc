package consumer

import (
	"regexp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

type subscriptionKind uint8

const (
	unsubscribed subscriptionKind = iota
	byAssign
	byTopics
	byPattern
	byServerPattern
)

func kindOf(s client.Subscription) subscriptionKind {
	switch {
	case len(s.Assign) > 0:
		return byAssign
	case s.Pattern != "":
		return byPattern
	case s.ServerPattern != "":
		return byServerPattern
	case len(s.Topics) > 0:
		return byTopics
	}
	return unsubscribed
}

type subscription struct {
	kind subscriptionKind
	// topics is sorted, and replaced rather than changed.
	topics        []string
	pattern       *regexp.Regexp
	serverPattern string
	// matched is the metadata version that pattern was last run against.
	matched  int
	listener client.Listener
	// changed is the event behind the present topics.
	changed  sim.EventID
	identity protocol.Membership
}

func (c *Consumer) inGroup() bool { return c.subscribed.kind > byAssign }

// Subscribe is subscribe() or assign(). Nothing is joined until the next poll.
func (c *Consumer) Subscribe(s client.Subscription, l client.Listener, cause sim.EventID) *client.Failure {
	sub, kind := &c.subscribed, kindOf(s)
	illegal := func(reason string) *client.Failure {
		return &client.Failure{Exception: protocol.IllegalStateException, Reason: trace.Say("%s", reason), Cause: cause}
	}
	classic := c.cfg.Protocol != protocol.ConsumerProtocol
	switch {
	case kind == unsubscribed:
		return illegal("it is not subscribed to any topic")
	case sub.kind != unsubscribed && sub.kind != kind:
		return illegal("topics, a pattern and assign() cannot be mixed in one consumer")
	case kind != byAssign && c.cfg.GroupID == "":
		return c.noGroupID("subscribe()")
	case kind != byAssign && classic && len(c.cfg.Strategies) == 0:
		return illegal("partition.assignment.strategy lists no assignor")
	case kind == byServerPattern && classic:
		return &client.Failure{Exception: protocol.UnsupportedOperationException, Cause: cause,
			Reason: trace.Say("only group.protocol=consumer lets the broker match a pattern")}
	}
	if kind == byPattern {
		pattern, err := protocol.CompilePattern(s.Pattern)
		if err != nil {
			return &client.Failure{Exception: protocol.IllegalArgumentException, Reason: trace.Say("%v", err), Cause: cause}
		}
		sub.pattern, sub.matched = pattern, -1
	}
	sub.kind, sub.listener, sub.serverPattern, sub.changed = kind, l, s.ServerPattern, cause
	switch kind {
	case byAssign:
		c.hold(slices.Compact(slices.SortedFunc(slices.Values(s.Assign), protocol.TopicPartition.Compare)), cause)
	case byTopics:
		sub.topics = slices.Compact(slices.Sorted(slices.Values(s.Topics)))
		for _, p := range c.held.sorted {
			p.unsubscribed = !c.subscribes(p.Topic)
		}
		c.held.changed()
	}
	c.requestNewTopics()
	return nil
}

func (c *Consumer) subscribes(topic string) bool {
	if c.subscribed.kind == byPattern {
		return c.subscribed.pattern.MatchString(topic)
	}
	_, found := slices.BinarySearch(c.subscribed.topics, topic)
	return found
}

// matchPattern runs the client's pattern against metadata that it has not seen.
func (c *Consumer) matchPattern() {
	sub := &c.subscribed
	if sub.kind != byPattern || sub.matched == c.metadata.version {
		return
	}
	sub.matched = c.metadata.version
	var topics []string
	for _, t := range c.metadata.topics {
		if sub.pattern.MatchString(t.Name) {
			topics = append(topics, t.Name)
			sub.changed = max(sub.changed, t.Changed)
		}
	}
	if !slices.Equal(topics, sub.topics) {
		// Kafka refreshes again for a new match, and a rejoin waits for that.
		sub.topics = topics
		c.requestNewTopics()
	}
}

// callListener runs a rebalance callback on the application thread.
func (c *Consumer) callListener(e trace.Event, done func(callback sim.EventID)) {
	listener, parts := c.subscribed.listener, trace.Partitions(e.Partitions)
	call := client.Listener.Lost
	switch {
	case e.Kind == trace.Lost:
		e.Text = trace.Say("%s finds that it has lost %s", c.name, parts)
	case e.Kind == trace.Revoked && len(parts) == 0:
		e.Text, call = trace.Say("%s has nothing to give up", c.name), client.Listener.Revoked
	case e.Kind == trace.Revoked:
		e.Text, call = trace.Say("%s gives up %s", c.name, parts), client.Listener.Revoked
	case len(parts) == 0 && len(c.held.sorted) > 0:
		e.Text, call = trace.Say("%s is assigned nothing new, and keeps %s", c.name, trace.Partitions(c.held.names)), client.Listener.Assigned
	default:
		e.Text, call = trace.Say("%s is assigned %s", c.name, parts), client.Listener.Assigned
	}
	id := c.emit(e)
	if e.Kind == trace.Assigned {
		for _, name := range parts {
			c.held.byName[name].cause = id
		}
	}
	if listener == nil {
		done(id)
		return
	}
	call(listener, e.Partitions, id, func() { done(id) })
}

// release calls the listener about partitions that are going, then drops them.
func (c *Consumer) release(kind trace.Kind, parts []protocol.TopicPartition, cause sim.EventID, done func(callback sim.EventID)) {
	c.callListener(trace.Event{Kind: kind, Partitions: parts, Cause: cause}, func(id sim.EventID) {
		c.hold(protocol.Without(c.held.names, parts), id)
		done(id)
	})
}

// releaseAny is release, with no callback if there is nothing to give up.
func (c *Consumer) releaseAny(kind trace.Kind, parts []protocol.TopicPartition, cause sim.EventID, done func(sim.EventID)) {
	if len(parts) == 0 {
		done(cause)
		return
	}
	c.release(kind, parts, cause, done)
}

// acquire takes on a whole new assignment and tells the listener what was added.
func (c *Consumer) acquire(parts []protocol.TopicPartition, generation int32, cause sim.EventID, done func(callback sim.EventID)) {
	added := protocol.Without(parts, c.held.names)
	c.hold(parts, cause)
	c.callListener(trace.Event{Kind: trace.Assigned, Partitions: added, Generation: generation, Cause: cause}, done)
}
