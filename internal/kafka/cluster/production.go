package cluster

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// load is a running produce step. Its records always reach the log: while a
// leader is down they stand for those that a producer would be retrying.
type load struct {
	cluster  *Cluster
	step     spec.Produce
	topic    *broker.Topic
	producer *broker.Producer
	timer    *sim.Timer
	named    []protocol.Key

	// burstAt is when the present burst began; a step without Every has only one.
	burstAt, until sim.Time
	// sent counts all records, inBurst those of this burst, and hot those that
	// took the hot key.
	sent, inBurst, hot int64
}

func (c *Cluster) startLoad(step spec.Produce, cause sim.EventID) {
	t := c.topicOrAutoCreate(step.Topic, "a producer", cause)
	if t == nil {
		c.ignore(cause, "there is no topic %s, and auto.create.topics.enable is false", step.Topic)
		return
	}
	if int(step.Partition) >= len(t.Logs) {
		c.ignore(cause, "%s has %s, so there is no partition %d", t.Name, wording.Count(len(t.Logs), "partition"), step.Partition)
		return
	}
	if step.Name != "" {
		c.stopLoads(func(l *load) bool { return l.step.Name == step.Name })
	}
	l := &load{cluster: c, step: step, topic: t, producer: c.newProducer(t, cause), burstAt: c.env.Clock.Now(), until: sim.Never}
	if step.For > 0 {
		l.until = sim.Add(l.burstAt, step.For)
	}
	for _, name := range step.NamedKeys {
		l.named = append(l.named, c.env.Keys.Intern(name))
	}
	l.timer = c.env.Clock.NewTimer(l.send)
	if l.send(); !l.ended() {
		c.loads = append(c.loads, l)
	}
}

func (c *Cluster) newProducer(t *broker.Topic, cause sim.EventID) *broker.Producer {
	c.producers++
	return t.NewProducer(sim.NewRand(c.env.Scenario.Seed, "producer "+strconv.Itoa(c.producers)), cause)
}

// stopLoads ends the running steps that match, and reports whether any did.
func (c *Cluster) stopLoads(match func(*load) bool) (stopped bool) {
	for _, l := range c.loads {
		if !l.ended() && match(l) {
			l.timer.Stop()
			stopped = true
		}
	}
	c.loads = slices.DeleteFunc(c.loads, (*load).ended)
	return stopped
}

func (l *load) ended() bool { return l.timer.Due() == sim.Never }

// send writes the records that are due, and waits for the next.
func (l *load) send() {
	now := l.cluster.env.Clock.Now()
	next := now
	for next <= now && !l.cluster.env.Clock.Halted() {
		l.producer.Send(broker.Message{Key: l.nextKey(), ValueBytes: l.step.Size, Partition: l.nextPartition()})
		l.sent++
		next = l.advance(now)
	}
	l.cluster.store.Flush()
	if next < l.until {
		l.timer.Set(next)
	}
}

// advance returns when the next record is due.
func (l *load) advance(now sim.Time) sim.Time {
	paced := l.step.Rate > 0 || l.step.RampTo > 0
	switch l.inBurst++; {
	case l.inBurst < l.step.Count && !paced:
		return now
	case l.inBurst < l.step.Count || l.step.Count == 0 && paced:
		return sim.Add(l.burstAt, dueAfter(&l.step, l.inBurst))
	case l.step.Every > 0:
		l.burstAt, l.inBurst = max(sim.Add(l.burstAt, l.step.Every), now+1), 0
		return l.burstAt
	}
	return sim.Never
}

// dueAfter returns how long a step takes to reach record n, counting from 0.
// The conversions stop the compiler from fusing a multiply with an add, which
// would round differently on some processors.
func dueAfter(step *spec.Produce, n int64) time.Duration {
	records, rate, ramp := float64(n), step.Rate, step.RampOver.Seconds()
	var seconds float64
	if ramp == 0 {
		seconds = records / rate
	} else if inRamp := float64((rate + step.RampTo) / 2 * ramp); records > inRamp {
		seconds = ramp + (records-inRamp)/step.RampTo
	} else {
		// The records so far are the area under a straight line.
		slope := (step.RampTo - rate) / ramp
		rateThen := math.Sqrt(max(float64(rate*rate)+float64(2*slope*records), 0))
		seconds = 2 * records / (rate + rateThen)
	}
	nanos := math.Round(seconds * float64(time.Second))
	if nanos >= math.MaxInt64 {
		return sim.Never
	}
	return time.Duration(nanos)
}

// nextKey spreads the hot key's share evenly, and cycles the other keys between.
func (l *load) nextKey() protocol.Key {
	keys := int64(l.step.Keys)
	if len(l.named) > 0 {
		keys = int64(len(l.named))
	}
	var i int64
	switch {
	case l.step.Hot > 0 && (keys == 1 || float64(l.hot) < l.step.Hot*float64(l.sent+1)):
		l.hot++
	case keys == 0:
		return protocol.NoKey
	case l.step.Hot > 0:
		i = 1 + (l.sent-l.hot)%(keys-1)
	default:
		i = l.sent % keys
	}
	if len(l.named) > 0 {
		return l.named[i]
	}
	return protocol.Key(i)
}

func (l *load) nextPartition() int32 {
	switch l.step.Partition {
	case spec.ByPartitioner:
		return broker.ByPartitioner
	case spec.RoundRobin:
		return int32(l.sent % int64(len(l.topic.Logs)))
	}
	return l.step.Partition
}

// Producing reports whether a produce step has more to write to a topic.
func (c *Cluster) Producing(topic string) bool {
	return slices.ContainsFunc(c.loads, func(l *load) bool { return l.step.Topic == topic && !l.ended() })
}
