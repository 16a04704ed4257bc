package random

import (
	"fmt"
	"maps"
	"strings"
)

func (d *drawing) mainGroup() string {
	d.static = d.chance(25) && !d.dialect.classicOnly
	d.remoteAssignor = pick(d, "", "", "range", "uniform")
	// Most groups have an assignor in common, whether or not each member puts it first.
	shared := pick(d, d.dialect.assignors...)
	d.strategies = []string{list([]string{shared})}
	for _, other := range []string{"range", "roundrobin", "sticky", "cooperative-sticky"} {
		if other != shared && d.chance(25) {
			d.strategies = append(d.strategies, list([]string{other, shared}), list([]string{shared, other}))
		}
	}
	if d.chance(4) {
		d.strategies = append(d.strategies, pick(d, "[range]", "[sticky]"))
	}

	subscription := "topics: " + list(d.topics)
	if d.chance(8) {
		subscription = "pattern: '(orders|refunds|users|late).*'"
	}
	var text strings.Builder
	text.WriteString("  billing:\n")
	if d.client != "java" {
		fmt.Fprintf(&text, "    client: %s\n", d.client)
	}
	fmt.Fprintf(&text, "    %s\n    config: %s\n    process: %s\n    consumers:\n", subscription, d.dialect.groupConfig(d), d.dialect.process(d))
	for _, name := range []string{"a", "b", "c", "d", "e"}[:pick(d, 1, 2, 2, 2, 3, 3, 3, 4, 5)] {
		m := &member{name: name, kip848: d.mix == consumer || d.mix == mixed && d.chance(50)}
		d.members = append(d.members, m)
		fmt.Fprintf(&text, "      %s: %s\n", name, d.ownSettings(m))
	}
	return text.String()
}

func (d *drawing) groupConfig() fields {
	config := fields{
		"auto.offset.reset":       pick(d, "earliest", "earliest", "earliest", "latest"),
		"max.poll.interval.ms":    pick(d, "6500", "8000", "12000", "300000"),
		"max.poll.records":        pick(d, "1", "5", "20", "500"),
		"metadata.max.age.ms":     pick(d, "4100", "9000", "300000"),
		"auto.commit.interval.ms": pick(d, "1300", "5000"),
	}
	if d.chance(2) {
		config["auto.offset.reset"] = "none"
	}
	if d.chance(6) {
		config["fetch.min.bytes"] = pick(d, "400", "5000")
		config["fetch.max.wait.ms"] = pick(d, "500", "1700")
	}
	if d.chance(8) {
		config["request.timeout.ms"] = pick(d, "4300", "7700")
		config["default.api.timeout.ms"] = pick(d, "5900", "11000")
	}
	return config
}

func (d *drawing) process() fields {
	process := fields{
		"time": pick(d, "0ms", "0ms", "7ms", "60ms", "130ms", "430ms"),
		"commit": pick(d, "auto", "auto", "auto", "auto", "after-batch", "after-batch", "before-batch", "after-record",
			"async", "off-by-one", "never", "transaction", "transaction"),
	}
	if d.chance(15) {
		process["restart-after"] = d.span(500, 6000)
	}
	switch {
	case process["commit"] == "transaction":
		d.partitions["results"] = d.between(1, 2)
		process["output"] = "results"
		process["transaction-timeout"] = pick(d, "60s", "60s", "4700ms", "9300ms")
		if d.chance(10) {
			process["transactional-id"] = "shared"
		}
	case d.chance(8):
		d.pool = true
		process["model"] = pick(d, "partitions", "partition-keys", "keys", "unordered")
		process["workers"] = pick(d, "2", "8")
		process["max-in-flight"] = pick(d, "30", "10000")
		process["commit"] = pick(d, "completed", "completed", "auto", "after-batch")
		process["commit-interval"] = pick(d, "1300ms", "5s")
	case d.chance(7):
		process["records"] = fmt.Sprintf("[{record: orders-0@%d, poison: true}]", d.between(2, 20))
		process["on-error"] = pick(d, "crash", "retry", "pause-retry", "skip")
		process["backoff"] = pick(d, "1700ms", "4100ms")
	case d.chance(7):
		process["records"] = fmt.Sprintf("[{record: orders-0@%d, time: %s}]", d.between(2, 20), d.span(3000, 14000))
	case d.chance(5):
		d.partitions["results"] = d.between(1, 2)
		process["output"] = "results"
	}
	return process
}

func (d *drawing) ownSettings(m *member) fields {
	config := d.dialect.memberConfig(d, m)
	maps.DeleteFunc(config, func(_, value string) bool { return value == "null" })
	if d.static && d.chance(85) {
		m.instance = m.name
		if d.chance(8) {
			m.instance = "a"
		}
		config["group.instance.id"] = m.instance
	}
	own := fields{"config": config.String()}
	if d.chance(15) {
		own["topics"] = d.someTopics()
	}
	if d.chance(15) {
		own["process"] = fields{"time": pick(d, "170ms", "430ms", "900ms")}.String()
	}
	return own
}

// protocolConfig sets what belongs to the member's protocol, and removes what belongs to the other.
func (d *drawing) protocolConfig(m *member) fields {
	config := fields{
		"group.protocol": "null", "group.remote.assignor": "null",
		"session.timeout.ms": "null", "heartbeat.interval.ms": "null", "partition.assignment.strategy": "null",
	}
	if !m.kip848 {
		config["session.timeout.ms"] = pick(d, "6000", "7300", "10000")
		config["heartbeat.interval.ms"] = pick(d, "700", "1000", "1900", "3000")
		config["partition.assignment.strategy"] = pick(d, d.strategies...)
		return config
	}
	config["group.protocol"] = "consumer"
	if d.remoteAssignor != "" {
		config["group.remote.assignor"] = d.remoteAssignor
	}
	return config
}

// secondGroup is one steady consumer, of the main group's results if there are any.
func (d *drawing) secondGroup() string {
	topic := "orders"
	if d.partitions["results"] > 0 {
		topic = "results"
	}
	config := fields{"auto.offset.reset": "earliest", "isolation.level": pick(d, "read_committed", "read_committed", "read_uncommitted")}
	if d.mix == consumer {
		config["group.protocol"] = "consumer"
	}
	d.step("start", "r")
	return fmt.Sprintf("  audit:\n    topics: [%s]\n    config: %s\n    process: {commit: after-batch}\n    consumers: [r]\n", topic, config)
}
