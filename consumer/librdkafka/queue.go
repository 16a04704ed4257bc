package librdkafka

import (
	"time"

	"github.com/kafkasim/kafkasim/consumer/internal/link"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// queue is all that waits for the application, and the poll() that serves it.
type queue struct {
	*Consumer
	items  []item
	urgent []func(next func())
	// messages counts the offsets in items that are still good.
	messages int64
	serve    *sim.Loop
	// wake serves the queue once the thread that added to it has finished its own step.
	wake *sim.Timer

	state pollState
	done  func([]client.Record, *client.Failure)
	// began and timeout tell when each poll() of the present Poll ends.
	began   sim.Time
	timeout time.Duration
	expiry  *sim.Timer
	// returned is when the application last came out of poll().
	returned sim.Time
	record   [1]client.Record
}

type pollState uint8

const (
	away pollState = iota
	waiting
	inCallback
	// closing serves only callbacks.
	closing
)

// item is one of three things: a partition's messages, an error or a callback.
type item struct {
	fetched   protocol.Fetched
	partition *partition
	version   int

	failure  *client.Failure
	callback func(next func())
}

func newQueue(c *Consumer) *queue {
	q := &queue{Consumer: c, returned: c.now()}
	q.serve = sim.NewLoop(q.takeNext)
	q.wake = c.env.Process.NewTimer(q.serve.Run)
	q.expiry = c.env.Process.NewTimer(func() {
		q.timeout = 0
		q.serve.Run()
	})
	return q
}

// addMessages leaves it to the caller to wake poll(), once a whole reply is in.
func (q *queue) addMessages(p *partition, got protocol.Fetched) {
	q.items = append(q.items, item{fetched: got, partition: p, version: p.version})
	q.messages += got.To - got.From
}

func (q *queue) addError(f *client.Failure) { q.add(item{failure: f}) }

func (q *queue) addCallback(callback func(next func())) { q.add(item{callback: callback}) }

// addUrgentCallback goes ahead of all but other urgent ones.
func (q *queue) addUrgentCallback(callback func(next func())) {
	q.urgent = append(q.urgent, callback)
	q.wake.SetEarlier(q.now())
}

func (q *queue) add(it item) {
	q.items = append(q.items, it)
	q.wake.SetEarlier(q.now())
}

func (q *queue) poll(timeout time.Duration, done func([]client.Record, *client.Failure)) {
	q.state = waiting
	q.done = done
	q.began = q.now()
	q.timeout = timeout
	q.group.onPoll()
	q.serve.Run()
}

func (q *queue) stopPolling() {
	if q.state != away && q.timeout > 0 {
		q.expiry.SetEarlier(q.began + sim.NextTick(max(q.now()-q.began, 1), q.timeout))
	}
}

func (q *queue) serveClose() {
	q.state = closing
	q.serve.Run()
}

// deadline is when the application will have been away for max.poll.interval.ms.
func (q *queue) deadline() sim.Time {
	if q.state != away {
		return sim.Never
	}
	return sim.Add(q.returned, q.cfg.MaxPollInterval)
}

func (q *queue) takeNext() {
	for (q.state == waiting || q.state == closing) && len(q.urgent)+len(q.items) > 0 && !q.env.Process.Dead() {
		if len(q.urgent) > 0 {
			first := q.urgent[0]
			q.urgent = q.urgent[1:]
			q.runCallback(first)
			continue
		}
		it := &q.items[0]
		switch {
		case it.callback != nil:
			q.runCallback(q.pop().callback)
		case q.state == closing:
			q.pop()
		case it.failure != nil:
			q.finish(nil, q.pop().failure)
			return
		case it.version != it.partition.version || it.fetched.From == it.fetched.To:
			q.pop()
		default:
			if records := q.takeMessage(it); records != nil {
				q.finish(records, nil)
				return
			}
		}
	}
	if q.state == waiting && q.timeout == 0 {
		q.finish(nil, nil)
	}
}

func (q *queue) pop() item {
	first := q.items[0]
	q.items[0] = item{}
	q.items = q.items[1:]
	return first
}

func (q *queue) runCallback(callback func(next func())) {
	before := q.state
	q.state = inCallback
	callback(func() {
		q.state = before
		q.serve.Run()
	})
}

// takeMessage moves the position, and stores it before the application has seen
// the message. It returns nil for a transaction's marker or an aborted record.
func (q *queue) takeMessage(it *item) []client.Record {
	p, offset := it.partition, it.fetched.From
	it.fetched.From++
	q.messages--
	p.position = offset + 1
	if q.options.AutoStore {
		p.stored = p.position
	}
	r := it.fetched.Records.Record(offset)
	if link.Hidden(r, q.cfg.ReadCommitted) {
		return nil
	}
	q.record[0] = client.Record{RecordID: protocol.RecordID{TopicPartition: p.TopicPartition, Offset: offset}, Key: r.Key, Timestamp: r.Timestamp}
	return q.record[:]
}

func (q *queue) finish(records []client.Record, f *client.Failure) {
	q.state = away
	q.returned = q.now()
	q.expiry.Stop()
	q.group.watchPolls()
	q.done(records, f)
}
