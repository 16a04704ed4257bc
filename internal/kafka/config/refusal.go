package config

import (
	"fmt"
	"strconv"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// shareOnly holds the properties of KafkaShareConsumer that a KafkaConsumer
// refuses, even at their defaults.
var shareOnly = []Setting{
	{Name: "share.acknowledgement.mode", Type: Choice, Default: "implicit", Choices: []string{"implicit", "explicit"}, AnyCase: true, Lenient: true},
	{Name: "share.acquire.mode", Type: Choice, Default: "batch_optimized", Choices: []string{"batch_optimized", "record_limit"}, AnyCase: true, Lenient: true},
}

// Refusal is what a client's constructor throws.
type Refusal struct {
	Exception protocol.Exception
	// Name and Value are the property to blame.
	Name, Value    string
	Reason, Advice string
}

// javaRefusal returns the first of the constructor's checks that fails, or nil. They
// are in Kafka's order: ConsumerConfig.postProcessParsedConfig, then Heartbeat.
func (c Consumer) javaRefusal() *Refusal {
	if c.GroupID == "" && c.AutoCommit {
		return &Refusal{protocol.InvalidConfigurationException, AutoCommit, "true",
			"enable.auto.commit is true, but there is no group.id to commit under", "Set group.id"}
	}
	if names := c.unsupported(); len(names) > 0 {
		return &Refusal{protocol.ConfigException, names[0], c.Explicit[names[0]],
			fmt.Sprintf("%s cannot be set when group.protocol is %s", wording.List(names, "and"), c.Protocol), "Remove " + wording.List(names, "and")}
	}
	if c.GroupID != "" && c.Protocol != protocol.ConsumerProtocol && c.HeartbeatInterval >= c.SessionTimeout {
		return &Refusal{protocol.IllegalArgumentException, "heartbeat.interval.ms", strconv.FormatInt(c.HeartbeatInterval.Milliseconds(), 10),
			fmt.Sprintf("heartbeat.interval.ms must be less than session.timeout.ms (%d)", c.SessionTimeout.Milliseconds()),
			"Keep heartbeat.interval.ms to a third of session.timeout.ms or less"}
	}
	return nil
}

// unsupported lists the properties that are set, and that the group protocol does not allow.
func (c Consumer) unsupported() (set []string) {
	names := []string{"group.remote.assignor"}
	if c.Protocol == protocol.ConsumerProtocol {
		names = []string{"partition.assignment.strategy", "heartbeat.interval.ms", "session.timeout.ms"}
	}
	for _, s := range shareOnly {
		names = append(names, s.Name)
	}
	for _, name := range names {
		if c.Explicit[name] != "" {
			set = append(set, name)
		}
	}
	return set
}
