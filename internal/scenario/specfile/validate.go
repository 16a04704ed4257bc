package specfile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// validator checks what ties the parts of one scenario together. It works on
// the scenario and not on its file, so that overrides and typed steps meet the
// same rules.
type validator struct {
	*decoder
	s *spec.Scenario
	// at holds where the thing being checked is declared, and then what it inherits from.
	at []spec.Position
	// changes holds the overrides in the file that made this scenario, if any.
	changes node
	// asWritten is set where no override has changed the number of partitions.
	asWritten bool
	// lenient is set while checking names that an override may have left behind.
	lenient bool
	visitor *visitor

	// partitions holds the most that each topic ever has.
	partitions map[string]int
	names      map[nameKind]map[string]bool
	groups     map[string]*groupState
	consumers  map[string]*consumerState
	missing    map[missingName]bool
	consoles   int
	// configured holds the groups that have group-config, and modern the ids of those with a KIP-848 consumer.
	configured []*spec.Group
	modern     map[string]bool
}

type missingName struct {
	kind nameKind
	name string
	in   spec.Position
}

type groupState struct {
	settings *spec.Settings
	members  []*consumerState
	cohorts  []*cohort
}

type consumerState struct {
	name, group string
	// identity is up to date for what checkIdentity looks at, and shared by
	// consumers that are alike. It and cohort are nil for a console consumer.
	identity *spec.Settings
	cohort   *cohort
}

func (d *decoder) validate(s *spec.Scenario, changes node, asWritten bool) *validator {
	v := &validator{decoder: d, s: s, changes: changes, asWritten: asWritten, partitions: map[string]int{},
		names: map[nameKind]map[string]bool{}, groups: map[string]*groupState{}, consumers: map[string]*consumerState{},
		modern: map[string]bool{}, missing: map[missingName]bool{}}
	v.visitor = &visitor{name: v.checkName, partition: v.checkPartition, who: v.checkWho}
	conflicts := config.BrokerConflicts(s.Broker, nil)
	if len(conflicts) > 0 && d.root.exists() {
		v.lookAt(d.declare(d.root.getOr("broker"), node{}))
	}
	for _, c := range conflicts {
		v.failAt(c.Names, "%s", c.Text)
	}
	for _, service := range s.Services {
		v.add(serviceName, service.Name)
	}
	for id := range s.Brokers {
		v.add(brokerName, strconv.Itoa(id+1))
	}
	v.collectTopics()
	for i := range s.Groups {
		v.declareGroup(&s.Groups[i])
	}
	for _, step := range s.Steps {
		if v.lookAt(step.Pos); step.Action != nil && !d.full() && !v.crowded() {
			v.step(step)
		}
	}
	v.checkGroupConfig()
	v.countRecords()
	return v
}

func (v *validator) lookAt(at ...spec.Position) { v.at = append(v.at[:0], at...) }

// crowded reports whether the steps have gone so far past a limit that the rest are not worth following.
func (v *validator) crowded() bool {
	return len(v.consumers) > 2*spec.MaxConsumers || len(v.groups)-v.consoles > 2*spec.MaxGroups
}

// where returns the position of the first of some words in what is being checked.
func (v *validator) where(words []string) spec.Position {
	places := []declaration{{head: v.changes}}
	for _, pos := range v.at {
		places = append(places, v.declared.at(pos))
	}
	for _, place := range places {
		for _, word := range words {
			if n := place.find(word); n.exists() {
				return v.position(n)
			}
		}
	}
	if len(v.at) == 0 {
		return spec.Position{}
	}
	return v.at[0]
}

func (v *validator) failAt(words []string, format string, args ...any) {
	if !v.full() {
		v.problem(v.where(words), fmt.Sprintf(format, args...))
	}
}

func (v *validator) failOn(word, format string, args ...any) {
	v.failAt([]string{word}, format, args...)
}

func (v *validator) noticeOn(word, format string, args ...any) {
	if len(v.notices) == maxProblems {
		return
	}
	if text := fmt.Sprintf(format, args...); !v.noticed(text) {
		v.notice(v.where([]string{word}), text)
	}
}

func (v *validator) add(kind nameKind, name string) {
	if names := v.names[kind]; names == nil {
		v.names[kind] = map[string]bool{name: true}
	} else if !names[name] {
		names[name] = true
	}
}

func (v *validator) known(kind nameKind) []string { return slices.Sorted(maps.Keys(v.names[kind])) }

// checkName passes over an empty name, which is absent or has been reported.
func (v *validator) checkName(kind nameKind, name string) {
	if name == "" || v.names[kind][name] || v.full() || v.cutShort {
		return
	}
	// An alias can repeat one slip a million times, and the hint is costly.
	slip := missingName{kind, name, v.at[0]}
	if v.missing[slip] {
		return
	}
	v.missing[slip] = true
	hint := spelling.Hint(name, v.known(kind), "declare it first")
	switch {
	case kind == brokerName:
		hint = fmt.Sprintf("; the scenario has %d, and brokers: %s gives it more", v.s.Brokers, name)
	case kind == topicName && !strings.HasSuffix(hint, "?"):
		hint = "; declare it under topics, or with create-topic"
	case v.declaredLater(name):
		hint = " yet; the step that adds it comes later"
	}
	v.failOn(name, "there is no %s %s%s", kind, spelling.Quote(name), hint)
}

func (v *validator) declaredLater(name string) bool {
	return !v.names[whoName][name] && slices.ContainsFunc(v.s.Steps, func(step spec.Step) bool {
		switch a := step.Action.(type) {
		case spec.AddConsumer:
			return a.Name == name
		case spec.ConsoleConsumer:
			return a.Name == name
		case spec.AddGroup:
			return a.Group.Name == name || slices.ContainsFunc(a.Group.Consumers, func(c spec.Consumer) bool { return c.Name == name })
		}
		return false
	})
}

func (v *validator) checkPartition(tp protocol.TopicPartition) {
	v.checkName(topicName, tp.Topic)
	if n := v.partitions[tp.Topic]; n > 0 && int(tp.Partition) >= n && !v.lenient {
		v.failAt([]string{tp.String(), "partition", "partitions"}, "there is no partition %s; those of %s are numbered 0 to %d", tp, tp.Topic, n-1)
	}
}

// collectTopics finds every topic that the run can have.
func (v *validator) collectTopics() {
	total := 0
	grow := func(topic string, to int) {
		if len(v.partitions) > spec.MaxPartitions {
			v.cutShort = true
			return
		}
		before := total
		total += max(to-v.partitions[topic], 0)
		v.partitions[topic] = max(v.partitions[topic], to)
		if v.add(topicName, topic); before <= spec.MaxPartitions && total > spec.MaxPartitions {
			v.failAt([]string{"partitions", "to"}, "the scenario is past the limit of %s partitions", wording.Number(spec.MaxPartitions))
		}
	}
	for _, t := range v.s.Topics {
		v.lookAt(t.Pos)
		grow(t.Name, t.Partitions)
	}
	for _, step := range v.s.Steps {
		if a, ok := step.Action.(spec.CreateTopic); ok {
			v.lookAt(step.Pos)
			grow(a.Topic.Name, a.Topic.Partitions)
		}
	}
	declared := sync.OnceValue(func() []string { return v.known(topicName) })
	broker := config.NewBroker(v.s.Broker)
	_, onPurpose := v.s.Broker["auto.create.topics.enable"]
	v.eachSubscription(func(topics []string) {
		for _, topic := range topics {
			if topic == "" || v.names[topicName][topic] || v.full() {
				continue
			}
			if !onPurpose && !v.cutShort {
				v.checkUndeclared(topic, declared())
			}
			grow(topic, broker.NumPartitions)
		}
	})
	for _, step := range v.s.Steps {
		if a, ok := step.Action.(spec.AddPartitions); ok && v.names[topicName][a.Topic] {
			v.lookAt(step.Pos)
			grow(a.Topic, a.To)
		}
	}
}

func (v *validator) checkUndeclared(topic string, declared []string) {
	if near, slip := spelling.Closest(topic, declared); slip {
		v.failOn(topic, "there is no topic %s; did you mean %s?", spelling.Quote(topic), near)
	} else {
		v.noticeOn(topic, "topic %s is not declared, so Kafka creates it on first use, if the consumer allows that", topic)
	}
}

func (v *validator) eachSubscription(visit func(topics []string)) {
	group := func(g spec.Group) {
		v.lookAt(g.Pos)
		visit(g.Subscription.Topics)
		for _, c := range g.Consumers {
			if !slices.Equal(c.Subscription.Topics, g.Subscription.Topics) {
				v.lookAt(c.Pos)
				visit(c.Subscription.Topics)
			}
		}
	}
	for _, g := range v.s.Groups {
		group(g)
	}
	for _, step := range v.s.Steps {
		v.lookAt(step.Pos)
		switch a := step.Action.(type) {
		case spec.AddGroup:
			group(a.Group)
		case spec.Subscribe:
			visit(a.Subscription.Topics)
		case spec.ConsoleConsumer:
			visit([]string{a.Topic})
		}
	}
}
