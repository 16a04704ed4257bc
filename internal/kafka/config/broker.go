package config

import (
	"fmt"
	"time"
)

// minSegmentBytes is the smallest log segment that Kafka allows.
const minSegmentBytes = 1 << 20

// BrokerTable holds the broker's properties.
var BrokerTable = &Table{Noun: "broker property", unmodelled: unmodelledBroker, Settings: []Setting{
	millis("group.initial.rebalance.delay.ms", "3000", 0, maxInt, "How long an empty classic group waits for more members before its first rebalance."),
	millis("group.min.session.timeout.ms", "6000", 0, maxInt, "The shortest session.timeout.ms that a classic member may ask for."),
	millis("group.max.session.timeout.ms", "1800000", 0, maxInt, "The longest session.timeout.ms that a classic member may ask for."),
	number("group.max.size", "2147483647", 1, maxInt, "The most members in a classic group."),
	number("group.consumer.max.size", "2147483647", 1, maxInt, "The most members in a KIP-848 group."),
	millis("group.consumer.session.timeout.ms", "45000", 1, maxInt, "How long the coordinator waits for a KIP-848 member's heartbeat before it removes the member."),
	millis("group.consumer.min.session.timeout.ms", "45000", 1, maxInt, "The shortest session timeout for a KIP-848 group."),
	millis("group.consumer.max.session.timeout.ms", "60000", 1, maxInt, "The longest session timeout for a KIP-848 group."),
	millis("group.consumer.heartbeat.interval.ms", "5000", 1, maxInt, "The time between a KIP-848 member's heartbeats."),
	millis("group.consumer.min.heartbeat.interval.ms", "5000", 1, maxInt, "The shortest heartbeat interval for a KIP-848 group."),
	millis("group.consumer.max.heartbeat.interval.ms", "15000", 1, maxInt, "The longest heartbeat interval for a KIP-848 group."),
	millis("group.consumer.assignment.interval.ms", "1000", 0, maxInt, "The least time between two target assignments of a KIP-848 group."),
	millis("group.consumer.min.assignment.interval.ms", "0", 0, maxInt, "The shortest assignment interval for a KIP-848 group."),
	millis("group.consumer.max.assignment.interval.ms", "15000", 0, maxInt, "The longest assignment interval for a KIP-848 group."),
	{Name: "group.consumer.assignors", Type: ServerAssignors, Default: "uniform,range", Choices: assignorNames(serverAssignors),
		Help: "The assignors that KIP-848 members may ask for. The first is the default."},
	{Name: "group.consumer.migration.policy", Type: Choice, Default: "bidirectional", Choices: []string{"bidirectional", "upgrade", "downgrade", "disabled"}, AnyCase: true,
		Help: "Which way a group with members may change between the classic protocol and KIP-848."},
	number("offsets.topic.num.partitions", "50", 1, 10_000, "The partitions of __consumer_offsets. A group's id picks one, and its leader is the coordinator."),
	number("offsets.retention.minutes", "10080", 1, maxInt, "How long committed offsets are kept once the group no longer uses them.").in(time.Minute),
	millis("offsets.retention.check.interval.ms", "600000", 1, maxLong, "How often the coordinator looks for expired offsets."),
	number("offsets.topic.segment.bytes", "104857600", 1, maxInt, "The size of a segment of __consumer_offsets. The newest segment is never compacted."),
	number("offset.metadata.max.bytes", "4096", 0, maxInt, "The most metadata that a commit may store with an offset."),
	onByDefault("log.cleaner.enable", "Whether __consumer_offsets is compacted. Without compaction it grows, and takes ever longer to load."),
	millis("log.cleaner.backoff.ms", "15000", 0, maxLong, "How long the cleaner sleeps when it has nothing to compact."),
	millis("log.cleaner.delete.retention.ms", "86400000", 0, maxLong, "How long a tombstone outlives the compaction that met it."),
	number("fetch.max.bytes", "57671680", 1024, maxInt, "The most data in one fetch, whatever the client asks for."),
	onByDefault("auto.create.topics.enable", "Whether asking about a missing topic creates it."),
	number("num.partitions", "1", 1, 100_000, "The partitions of a topic that is created that way."),
	millis("log.retention.ms", "", -1, maxLong, "How long topics keep records; -1 is for ever. It outranks the next two."),
	number("log.retention.minutes", "", -1, maxInt, "The same in minutes.").in(time.Minute),
	number("log.retention.hours", "168", -1, maxInt, "The same in hours.").in(time.Hour),
	number("log.retention.bytes", "-1", -1, maxLong, "How much a partition keeps; -1 is no limit."),
	millis("log.roll.ms", "", 1, maxLong, "How old a segment gets before a new one starts. It outranks log.roll.hours."),
	number("log.roll.hours", "168", 1, maxInt, "The same in hours.").in(time.Hour),
	number("log.segment.bytes", "1073741824", minSegmentBytes, maxInt, "How large a segment gets before a new one starts."),
	millis("log.retention.check.interval.ms", "300000", 1, maxLong, "How often the broker looks for segments to delete."),
	millis("broker.session.timeout.ms", "9000", 0, maxInt, "How long the controller takes to notice that a broker has crashed."),
	onByDefault("auto.leader.rebalance.enable", "Whether a broker that comes back is given its partitions again."),
	number("leader.imbalance.check.interval.seconds", "300", 1, maxLong, "How often the controller checks for that.").in(time.Second),
	millis("transaction.max.timeout.ms", "900000", 1, maxInt, "The longest transaction timeout that a producer may ask for."),
	millis("transaction.abort.timed.out.transaction.cleanup.interval.ms", "10000", 1, maxInt, "How often the broker looks for transactions that have timed out."),
}}

// GroupTable holds what the broker can set for one KIP-848 group (GroupConfig).
var GroupTable = &Table{Noun: "group property", unmodelled: unmodelledGroup, Settings: []Setting{
	millis("consumer.session.timeout.ms", "", 1, maxInt, "Replaces the broker's group.consumer.session.timeout.ms for this group."),
	millis("consumer.heartbeat.interval.ms", "", 1, maxInt, "Replaces the broker's group.consumer.heartbeat.interval.ms for this group."),
	millis("consumer.assignment.interval.ms", "", 0, maxInt, "Replaces the broker's group.consumer.assignment.interval.ms for this group."),
}}

// TopicTable holds a topic's properties (TopicConfig).
var TopicTable = &Table{Noun: "topic property", unmodelled: unmodelledTopic, Settings: []Setting{
	millis("retention.ms", "604800000", -1, maxLong, "How long records are kept; -1 is for ever. A segment goes once its newest record is this old."),
	number("retention.bytes", "-1", -1, maxLong, "How much each partition keeps; -1 is no limit. Only whole segments are deleted."),
	millis("segment.ms", "604800000", 1, maxLong, "How old a segment gets before a new one starts."),
	number("segment.bytes", "1073741824", minSegmentBytes, maxInt, "How large a segment gets before a new one starts."),
}}

// NewBroker applies the defaults.
func NewBroker(p Properties) Broker {
	v := Values{BrokerTable, p}
	firstGiven := func(names ...string) time.Duration {
		for len(names) > 1 && !v.Has(names[0]) {
			names = names[1:]
		}
		return v.Duration(names[0])
	}
	return Broker{
		InitialRebalanceDelay: v.Duration("group.initial.rebalance.delay.ms"),
		MinSessionTimeout:     v.Duration("group.min.session.timeout.ms"),
		MaxSessionTimeout:     v.Duration("group.max.session.timeout.ms"),
		GroupMaxSize:          v.Int("group.max.size"),
		ConsumerGroupMaxSize:  v.Int("group.consumer.max.size"),
		Group: Group{
			SessionTimeout:     v.Duration("group.consumer.session.timeout.ms"),
			HeartbeatInterval:  v.Duration("group.consumer.heartbeat.interval.ms"),
			AssignmentInterval: v.Duration("group.consumer.assignment.interval.ms"),
		},
		ConsumerAssignors:         v.List("group.consumer.assignors"),
		MigrationPolicy:           MigrationPolicy(v.Text("group.consumer.migration.policy")),
		OffsetsPartitions:         v.Int("offsets.topic.num.partitions"),
		OffsetsRetention:          v.Duration("offsets.retention.minutes"),
		OffsetsRetentionCheck:     v.Duration("offsets.retention.check.interval.ms"),
		OffsetsSegmentBytes:       v.Int64("offsets.topic.segment.bytes"),
		OffsetMetadataMaxBytes:    v.Int("offset.metadata.max.bytes"),
		LogCleanerEnable:          v.Bool("log.cleaner.enable"),
		LogCleanerBackoff:         v.Duration("log.cleaner.backoff.ms"),
		LogCleanerDeleteRetention: v.Duration("log.cleaner.delete.retention.ms"),
		FetchMaxBytes:             v.Int("fetch.max.bytes"),
		AutoCreateTopics:          v.Bool("auto.create.topics.enable"),
		NumPartitions:             v.Int("num.partitions"),
		Topic: Topic{
			Retention:      firstGiven("log.retention.ms", "log.retention.minutes", "log.retention.hours"),
			RetentionBytes: v.Int64("log.retention.bytes"),
			SegmentAge:     firstGiven("log.roll.ms", "log.roll.hours"),
			SegmentBytes:   v.Int64("log.segment.bytes"),
		},
		LogRetentionCheck:     v.Duration("log.retention.check.interval.ms"),
		BrokerSessionTimeout:  v.Duration("broker.session.timeout.ms"),
		AutoLeaderRebalance:   v.Bool("auto.leader.rebalance.enable"),
		LeaderImbalanceCheck:  v.Duration("leader.imbalance.check.interval.seconds"),
		TransactionMaxTimeout: v.Duration("transaction.max.timeout.ms"),
		TransactionAbortCheck: v.Duration("transaction.abort.timed.out.transaction.cleanup.interval.ms"),
	}
}

// ForGroup lays one group's properties over the broker's defaults.
func (b Broker) ForGroup(p Properties) Group {
	v, g := Values{GroupTable, p}, b.Group
	replace(&g.SessionTimeout, v, "consumer.session.timeout.ms", v.Duration)
	replace(&g.HeartbeatInterval, v, "consumer.heartbeat.interval.ms", v.Duration)
	replace(&g.AssignmentInterval, v, "consumer.assignment.interval.ms", v.Duration)
	return g
}

// ForTopic lays one topic's properties over the broker's defaults.
func (b Broker) ForTopic(p Properties) Topic {
	v, t := Values{TopicTable, p}, b.Topic
	replace(&t.Retention, v, "retention.ms", v.Duration)
	replace(&t.RetentionBytes, v, "retention.bytes", v.Int64)
	replace(&t.SegmentAge, v, "segment.ms", v.Duration)
	replace(&t.SegmentBytes, v, "segment.bytes", v.Int64)
	return t
}

func replace[T any](field *T, v Values, name string, read func(string) T) {
	if v.Has(name) {
		*field = read(name)
	}
}

// Conflict is a combination of properties that a broker refuses.
type Conflict struct {
	// Names holds the properties involved.
	Names []string
	Text  string
}

// BrokerConflicts returns the reasons why a broker would not start with these
// properties, or would not take these for a group (GroupCoordinatorConfig and
// GroupConfig). Group may be nil.
func BrokerConflicts(broker, group Properties) []Conflict {
	b, g := Values{BrokerTable, broker}, Values{GroupTable, group}
	effective := func(timer string) (string, int64) {
		if name := "consumer." + timer; g.Has(name) {
			return name, g.Int64(name)
		}
		return "group.consumer." + timer, b.Int64("group.consumer." + timer)
	}
	var found []Conflict
	for _, timer := range []string{"session.timeout.ms", "heartbeat.interval.ms", "assignment.interval.ms"} {
		name, value := effective(timer)
		outside := func(bound, side, mend string) {
			found = append(found, Conflict{[]string{name, bound}, fmt.Sprintf(
				"Kafka refuses %s=%d, which is %s %s=%d; %s that under broker too", name, value, side, bound, b.Int64(bound), mend)})
		}
		if least := "group.consumer.min." + timer; value < b.Int64(least) {
			outside(least, "below", "lower")
		}
		if most := "group.consumer.max." + timer; value > b.Int64(most) {
			outside(most, "above", "raise")
		}
	}
	sessionName, session := effective("session.timeout.ms")
	if name, beat := effective("heartbeat.interval.ms"); beat >= session {
		found = append(found, Conflict{[]string{name, sessionName}, fmt.Sprintf(
			"Kafka refuses %s=%d, which is not below %s=%d; lower it", name, beat, sessionName, session)})
	}
	return found
}
