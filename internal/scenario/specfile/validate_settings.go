package specfile

import (
	"reflect"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// claim takes a name for a group or a consumer, since a step can name either.
func (v *validator) claim(name string) bool {
	if name != "" && v.names[whoName][name] {
		v.failOn(name, "the name %s is taken; each group and consumer needs its own", spelling.Quote(name))
		return false
	}
	v.add(whoName, name)
	return name != ""
}

func (v *validator) declareGroup(g *spec.Group) {
	v.lookAt(g.Pos)
	if !v.claim(g.Name) {
		return
	}
	v.groups[g.Name] = &groupState{settings: &g.Settings}
	v.add(groupName, g.Name)
	v.add(groupID, g.Name)
	if len(v.groups)-v.consoles == spec.MaxGroups+1 {
		v.failOn(g.Name, "the scenario is past the limit of %s groups", wording.Number(spec.MaxGroups))
	}
	if len(g.BrokerConfig) > 0 && len(config.BrokerConflicts(v.s.Broker, nil)) == 0 {
		for _, c := range config.BrokerConflicts(v.s.Broker, g.BrokerConfig) {
			v.failAt(c.Names, "%s", c.Text)
		}
	}
	if len(g.BrokerConfig) > 0 {
		v.configured = append(v.configured, g)
	}
	for _, o := range g.Offsets {
		v.checkPartition(o.TopicPartition)
	}
	checked := false
	for i := range g.Consumers {
		c := &g.Consumers[i]
		v.lookAt(c.Pos, g.Pos)
		settings := &c.Settings
		if reflect.DeepEqual(c.Settings, g.Settings) {
			settings = &g.Settings
		}
		if settings != &g.Settings || !checked {
			v.checkSettings(settings)
		}
		checked = checked || settings == &g.Settings
		v.declareConsumer(c.Name, g.Name, settings)
	}
}

func (v *validator) declareConsumer(name, group string, s *spec.Settings) {
	if !v.claim(name) {
		return
	}
	if !subscribes(s.Subscription) && !v.misspeltSubscription() {
		v.at = v.at[len(v.at)-1:]
		v.failOn(group, "group %s has a consumer with nothing to read; give it topics, pattern or assign", group)
	}
	v.addConsumer(name, group, s)
	v.checkIdentity(name, group, s)
}

// misspeltSubscription reports whether the file tries to give a subscription,
// so that what is wrong with it has been reported already.
func (v *validator) misspeltSubscription() bool {
	for _, pos := range v.at {
		for key, value := range v.declared.at(pos).value.pairs() {
			if _, near := spelling.Closest(key.text, subscriptionKeys); near && (value.length() > 0 || !slices.Contains(subscriptionKeys, key.text)) {
				return true
			}
		}
	}
	return false
}

func (v *validator) addConsumer(name, group string, s *spec.Settings) {
	c, g := &consumerState{name: name, group: group, identity: s}, v.groups[group]
	v.consumers[name], g.members = c, append(g.members, c)
	if last := len(g.cohorts) - 1; last >= 0 && checkedAlike(g.cohorts[last].settings, s) {
		c.cohort = g.cohorts[last]
		c.cohort.size++
	} else if s != nil {
		c.cohort = g.newCohort(s)
	}
	v.add(consumerName, name)
	// The decoder has reported a file whose groups alone have too many.
	if len(v.consumers) == spec.MaxConsumers+1 && v.decoder.consumers >= 0 {
		v.failOn(name, tooManyConsumers, wording.Number(spec.MaxConsumers))
	}
}

// checkIdentity looks at which group a consumer joins, how, and as whom.
func (v *validator) checkIdentity(name, group string, s *spec.Settings) {
	if id, ok := s.Config[config.GroupID]; ok {
		group = strings.ReplaceAll(id, config.NamePlaceholder, name)
		v.add(groupID, group)
	}
	if s.Config["group.protocol"] == string(protocol.ConsumerProtocol) {
		v.modern[group] = true
	}
	if id, ok := s.Config["group.instance.id"]; ok {
		if err := config.CheckName(strings.ReplaceAll(id, config.NamePlaceholder, name)); err != nil {
			v.failOn("group.instance.id", "group.instance.id: %v", err)
		}
	}
}

// checkGroupConfig waits for the last step, since any may bring a KIP-848 consumer.
func (v *validator) checkGroupConfig() {
	defer v.markCurable(len(v.notices))
	for _, g := range v.configured {
		if v.lookAt(g.Pos); !v.modern[g.Name] {
			v.noticeOn("group-config", "group-config has no effect on %s without a consumer that has group.protocol=consumer; "+
				"for the classic protocol, set session.timeout.ms and heartbeat.interval.ms under config", g.Name)
		}
	}
}

func (v *validator) markCurable(from int) {
	for i := from; i < len(v.notices); i++ {
		v.notices[i].curable = true
	}
}

// checkSettings refuses process keys that cannot be honoured together. What
// Kafka itself rejects in combination is left for the run to show.
func (v *validator) checkSettings(s *spec.Settings) {
	defer v.markCurable(len(v.notices))
	for _, tp := range s.Subscription.Assign {
		v.checkPartition(tp)
	}
	p := spec.NewProcess(*s, "")
	v.checkName(serviceName, p.Service)
	v.checkName(topicName, p.Output)
	v.checkName(topicName, p.DeadLetter)
	v.checkFeedback(s.Subscription, "output", p.Output)
	v.checkFeedback(s.Subscription, "dead-letter", p.DeadLetter)
	for _, rule := range p.Records {
		if rule.Record != nil {
			v.checkPartition(rule.Record.TopicPartition)
		}
	}
	for _, rule := range processRules {
		if _, given := s.Process[rule.key]; given && rule.broken(p) {
			if rule.fatal {
				v.failOn(rule.key, "%s", rule.text)
			} else {
				v.noticeOn(rule.key, "%s", rule.text)
			}
		}
	}
	switch auto := s.Config[config.AutoCommit]; {
	case auto == "true" && p.Commit != spec.CommitAuto:
		v.noticeOn(config.AutoCommit, "the application commits in the mode %s, which turns enable.auto.commit off; set commit: auto under process to keep it on", p.Commit)
	case auto == "false" && p.Commit == spec.CommitAuto:
		v.noticeOn(config.AutoCommit, "with commit: auto and enable.auto.commit=false, nothing is ever committed")
	}
}

// checkFeedback looks at a topic that a consumer writes to. A pattern that takes
// it in too is a slip that happens in production, so that one may run.
func (v *validator) checkFeedback(s spec.Subscription, key, topic string) {
	if topic == "" {
		return
	}
	if slices.Contains(s.Topics, topic) {
		v.failOn(key, "the consumer would read its own output in %s for ever; write to another topic", topic)
	} else if pattern := s.Pattern + s.ServerPattern; pattern != "" {
		if re, err := protocol.CompilePattern(pattern); err == nil && re.MatchString(topic) {
			v.noticeOn(key, "the pattern %s matches %s too, so the consumer reads back what it writes there", spelling.Quote(pattern), topic)
		}
	}
}

// processRule is about a key that is given. One that is not fatal is about a
// key with no effect, which may be there for a variant that changes the others.
type processRule struct {
	key    string
	fatal  bool
	text   string
	broken func(spec.Process) bool
}

const keepsPolling = "a model that keeps polling (partitions, partition-keys, keys or unordered)"

func retries(p spec.Process) bool {
	return p.OnError == spec.OnErrorRetry || p.OnError == spec.OnErrorPauseRetry
}

var processRules = []processRule{
	{"outliers", true, "outliers needs outlier-time, to say how long they take", func(p spec.Process) bool { return p.Outliers > 0 && p.OutlierTime == 0 }},
	{"on-error", true, "on-error: dead-letter needs dead-letter, the topic to write to", func(p spec.Process) bool {
		return p.OnError == spec.OnErrorDeadLetter && p.DeadLetter == ""
	}},
	{"commit", true, "commit: transaction covers one whole poll, so it needs the model sequential or poll-partitions", func(p spec.Process) bool {
		return p.Commit == spec.CommitTransaction && p.Model.KeepsPolling()
	}},
	{"cores", true, "cores cannot go with service, where the time is spent in the service; remove one of them", func(p spec.Process) bool { return p.Service != "" }},
	{"debounce", true, "debounce holds records across polls, so it needs " + keepsPolling, func(p spec.Process) bool { return p.Debounce > 0 && !p.Model.KeepsPolling() }},

	{"outlier-time", false, "outlier-time has no effect without outliers", func(p spec.Process) bool { return p.Outliers == 0 }},
	{"workers", false, "workers has no effect with the model sequential", func(p spec.Process) bool { return p.Model == spec.Sequential && p.Workers > 1 }},
	{"max-in-flight", false, "max-in-flight has no effect without " + keepsPolling, func(p spec.Process) bool { return !p.Model.KeepsPolling() }},
	{"on-revoke", false, "on-revoke has no effect without " + keepsPolling, func(p spec.Process) bool { return !p.Model.KeepsPolling() }},
	{"poll-timeout", false, "poll-timeout has no effect with poll-every, which calls poll(0)", func(p spec.Process) bool { return p.PollEvery > 0 }},
	{"commit-interval", false, "commit-interval has no effect without commit: completed", func(p spec.Process) bool { return p.Commit != spec.CommitCompleted }},
	{"commit-metadata", false, "commit-metadata has no effect without " + keepsPolling, func(p spec.Process) bool { return p.CommitMetadata && !p.Model.KeepsPolling() }},
	{"commit-metadata", false, "commit-metadata has no effect without commit: completed or commit-on-revoke", func(p spec.Process) bool {
		return p.CommitMetadata && p.Model.KeepsPolling() && p.Commit != spec.CommitCompleted && !p.CommitOnRevoke
	}},
	{"dead-letter", false, "dead-letter has no effect while retries is forever", func(p spec.Process) bool { return retries(p) && p.Retries < 0 }},
	{"transactional-id", false, "transactional-id has no effect without commit: transaction", func(p spec.Process) bool { return p.Commit != spec.CommitTransaction }},
	{"transaction-timeout", false, "transaction-timeout has no effect without commit: transaction", func(p spec.Process) bool { return p.Commit != spec.CommitTransaction }},
	{"retries", false, "retries has no effect unless on-error is retry or pause-retry", func(p spec.Process) bool { return !retries(p) }},
	{"backoff", false, "backoff has no effect unless on-error is retry or pause-retry", func(p spec.Process) bool { return !retries(p) }},
	{"dead-letter", false, "dead-letter has no effect unless on-error is dead-letter, retry or pause-retry", func(p spec.Process) bool {
		return !retries(p) && p.OnError != spec.OnErrorDeadLetter
	}},
}
