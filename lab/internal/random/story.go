package random

import (
	"fmt"
	"slices"
)

// story draws the steps: traffic, the first starts, and then a mishap every few seconds.
func (d *drawing) story() {
	for _, topic := range d.topics {
		if d.chance(60) {
			d.burst(topic)
		}
		if d.chance(85) {
			d.stream(topic)
		}
	}
	d.now = 300
	for i, m := range d.members {
		if i == 0 || d.chance(60) {
			d.start(m)
			d.now += 10 * d.between(15, 140)
		}
	}
	pace := pick(d, 4000, 7000, 7000, 11_000)
	for {
		d.now += 10 * d.between(30, pace/10)
		if d.now > d.duration-3000 {
			return
		}
		m := pick(d, d.members...)
		switch {
		case d.chance(18):
			d.administer(m)
		case m.running:
			d.disturb(m)
		default:
			d.start(m)
		}
	}
}

func (d *drawing) step(verb, argument string) {
	if slices.Contains(d.dialect.lacks, verb) {
		return
	}
	d.steps = append(d.steps, fmt.Sprintf("  - {at: %dms, %s: %s}\n", d.now, verb, argument))
}

func (d *drawing) stepOn(m *member, verb string, with fields) {
	with["consumer"] = m.name
	d.step(verb, with.String())
}

func (d *drawing) start(m *member) {
	m.running = true
	d.step("start", m.name)
}

func (d *drawing) burst(topic string) {
	count := d.partitions[topic] * pick(d, 10, 20, 30)
	d.step("produce", fields{"topic": topic, "count": fmt.Sprint(count), "partition": "round-robin"}.String())
}

func (d *drawing) stream(topic string) {
	produce := fields{"topic": topic, "rate": pick(d, "0.7", "1.3", "2.3", "4.7"), "partition": "round-robin"}
	if d.chance(50) {
		delete(produce, "partition")
		produce["keys"] = pick(d, "3", "17", "50")
	}
	d.step("produce", produce.String())
}

// disturb does something to a consumer that is running.
func (d *drawing) disturb(m *member) {
	switch verb := pick(d, "stop", "stop", "stop", "crash", "crash", "crash", "freeze", "freeze", "freeze", "stall", "stall", "stall",
		"disconnect", "disconnect", "delay", "pause", "resume", "subscribe", "subscribe", "seek", "configure", "restart"); verb {
	case "stop", "crash":
		m.running = false
		d.step(verb, m.name)
	case "freeze", "stall", "disconnect":
		d.stepOn(m, verb, fields{"for": d.span(1000, 15_000)})
	case "delay":
		d.stepOn(m, verb, fields{"by": pick(d, "40ms", "130ms", "370ms"), "for": d.span(3000, 15_000)})
	case "subscribe":
		d.stepOn(m, verb, fields{"topics": d.someTopics()})
	case "seek":
		if !d.pool {
			d.stepOn(m, verb, fields{"to": pick(d, "earliest", "latest", "5")})
		}
	case "configure":
		d.reconfigure(m)
		d.restart(m)
	case "restart":
		d.restart(m)
	default:
		d.step(verb, m.name)
	}
}

func (d *drawing) reconfigure(m *member) {
	if d.mix == mixed {
		m.kip848 = !m.kip848
	}
	d.stepOn(m, "configure", fields{"config": d.dialect.memberConfig(d, m).String()})
}

func (d *drawing) restart(m *member) {
	d.step(pick(d, "stop", "stop", "crash"), m.name)
	d.now += 10 * d.between(30, 250)
	d.start(m)
}

// administer does something to the topics or to the whole group.
func (d *drawing) administer(m *member) {
	topic := pick(d, d.topics...)
	switch verb := pick(d, "produce", "produce", "add-partitions", "add-partitions", "create-topic", "delete-records",
		"reset-offsets", "delete-group", "remove-member", "roll"); verb {
	case "produce":
		d.burst(topic)
	case "add-partitions":
		d.partitions[topic] += d.between(1, 3)
		d.step(verb, fields{"topic": topic, "to": fmt.Sprint(d.partitions[topic])}.String())
	case "create-topic":
		d.createTopic()
	case "delete-records":
		// The burst makes sure that every partition has that many.
		d.burst(topic)
		d.now += 10 * d.between(20, 100)
		d.step(verb, fields{"topic": topic, "before": fmt.Sprint(d.between(3, 10))}.String())
	case "reset-offsets":
		d.step(verb, fields{"group": "billing", "topic": topic, "to": pick(d, "earliest", "latest")}.String())
	case "delete-group":
		d.step(verb, "billing")
	case "remove-member":
		if m.instance != "" {
			d.step(verb, fields{"group": "billing", "instance": m.instance + d.dialect.instanceSuffix}.String())
		}
	default:
		d.step(verb, fields{"consumer": "billing", "down": d.span(500, 4000), "wait": d.span(1000, 6000), "kill": pick(d, "false", "false", "true")}.String())
	}
}

func (d *drawing) createTopic() {
	const topic = "late"
	if slices.Contains(d.topics, topic) {
		return
	}
	d.topics = append(slices.Clone(d.topics), topic)
	d.partitions[topic] = d.between(1, 4)
	d.step("create-topic", fields{"topic": topic, "partitions": fmt.Sprint(d.partitions[topic])}.String())
	d.now += 10 * d.between(50, 100)
	d.stream(topic)
}
