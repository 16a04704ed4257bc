package random

import "fmt"

const listener = "spring.kafka.listener."

// springConfig adds a container's settings to the group's.
func (d *drawing) springConfig() fields {
	config := d.groupConfig()
	batch := d.chance(30)
	mode := pick(d, "batch", "batch", "batch", "record", "time", "count", "count_time", "manual", "manual_immediate")
	if batch {
		config[listener+"type"] = "batch"
	}
	if mode != "batch" && (mode != "record" || !batch) {
		config[listener+"ack-mode"] = mode
		config[listener+"ack-count"] = pick(d, "7", "25")
		config[listener+"ack-time"] = pick(d, "1700", "5000")
	} else if d.chance(10) {
		config["enable.auto.commit"] = "true"
	}
	config[listener+"concurrency"] = pick(d, "1", "1", "1", "2", "2", "3")
	if d.chance(15) {
		config[listener+"immediate-stop"] = "true"
	}
	if d.chance(60) {
		config["value.deserializer"] = "ErrorHandlingDeserializer"
	}
	return config
}

// springProcess is a listener, which has a bad record more often than not.
func (d *drawing) springProcess() fields {
	process := fields{"time": pick(d, "0ms", "0ms", "7ms", "60ms", "130ms", "430ms")}
	if d.chance(15) {
		process["restart-after"] = d.span(500, 6000)
	}
	if d.chance(8) {
		process["commit"] = pick(d, "async", "never")
	}
	record := d.someRecord()
	switch {
	case d.chance(45):
		process["records"] = fmt.Sprintf("[{%s, fails: %s}]", pick(d, record, record, "every: 13"), pick(d, "always", "always", "2"))
	case d.chance(15):
		process["records"] = fmt.Sprintf("[{%s, poison: true}]", record)
	case d.chance(25):
		process["records"] = fmt.Sprintf("[{%s, time: %s}]", record, d.span(3000, 14000))
	}
	if d.chance(60) {
		process["on-error"] = pick(d, "retry", "retry", "retry", "retry", "pause-retry", "skip", "crash")
	}
	if process["on-error"] == "retry" || process["on-error"] == "pause-retry" {
		process["retries"] = pick(d, "1", "2", "4")
		process["backoff"] = pick(d, "300ms", "1700ms", "4100ms", "9300ms")
		if d.chance(40) {
			d.partitions["dead"] = 1
			process["dead-letter"] = "dead"
		}
	}
	if d.chance(50) {
		process["batch-error"] = "one-record"
	}
	return process
}
