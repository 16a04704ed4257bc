package consumer

import (
	"regexp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// subscriptionKind is SubscriptionState.SubscriptionType.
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

// subscription is what the application wants to read.
type subscription struct {
	kind subscriptionKind
	// topics is sorted, and replaced rather than changed.
	topics        []string
	pattern       *regexp.Regexp
	serverPattern string
	// matched is the version of the metadata that pattern was last run against.
	matched int
	// cause is the event behind the present topics.
	cause sim.EventID
}

func (s *subscription) inGroup() bool { return s.kind != unsubscribed && s.kind != byAssign }

func (s *subscription) change(to client.Subscription, cfg *config.Consumer, cause sim.EventID) *client.Failure {
	kind := kindOf(to)
	if f := s.refuse(kind, cfg, cause); f != nil {
		return f
	}
	if kind == byPattern {
		pattern, err := protocol.CompilePattern(to.Pattern)
		if err != nil {
			return &client.Failure{Exception: protocol.IllegalArgumentException, Reason: trace.Say("%v", err), Cause: cause}
		}
		s.pattern = pattern
		s.matched = -1
	}
	if kind == byTopics {
		s.topics = slices.Compact(slices.Sorted(slices.Values(to.Topics)))
	}
	s.kind = kind
	s.serverPattern = to.ServerPattern
	s.cause = cause
	return nil
}

func (s *subscription) refuse(kind subscriptionKind, cfg *config.Consumer, cause sim.EventID) *client.Failure {
	classic := cfg.Protocol != protocol.ConsumerProtocol
	switch {
	case s.kind != unsubscribed && s.kind != kind:
		return illegalState("topics, a pattern and assign() cannot be mixed in one consumer", cause)
	case kind == byAssign:
	case cfg.GroupID == "":
		return noGroupID("subscribe()", cause)
	case classic && len(cfg.Strategies) == 0:
		return illegalState("partition.assignment.strategy lists no assignor", cause)
	case classic && kind == byServerPattern:
		return &client.Failure{
			Exception: protocol.UnsupportedOperationException,
			Reason:    trace.Say("only group.protocol=consumer lets the broker match a pattern"),
			Cause:     cause,
		}
	}
	return nil
}

func (s *subscription) includes(topic string) bool {
	if s.kind == byPattern {
		return s.pattern.MatchString(topic)
	}
	_, found := slices.BinarySearch(s.topics, topic)
	return found
}

// matchPattern runs the client's pattern against metadata that it has not seen.
func (s *subscription) matchPattern(m *metadata) {
	if s.kind != byPattern || s.matched == m.version {
		return
	}
	s.matched = m.version
	var topics []string
	for _, t := range m.topics {
		if s.pattern.MatchString(t.Name) {
			topics = append(topics, t.Name)
			s.cause = max(s.cause, t.Changed)
		}
	}
	if !slices.Equal(topics, s.topics) {
		// Kafka refreshes again for a new match, and a rejoin waits for that.
		s.topics = topics
		m.requestForNewTopics()
	}
}
