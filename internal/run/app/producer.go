package app

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// producer is a small idempotent KafkaProducer: it writes results and dead
// letters in the background, one request at a time.
type producer struct {
	*instance
	sender *sender
	// id is the zero value unless there are transactions.
	id       protocol.ProducerID
	state    producerState
	sequence int64
	// onFailure hears of a write that has failed for good.
	onFailure func(*client.Failure)

	// queue holds the writes that are not done. The first is with the sender, if that is busy.
	queue []write
	// wakeup lets the sender thread run, and expiry is delivery.timeout.ms.
	wakeup, expiry *sim.Timer
	// unconfirmed holds the inputs whose results are in the open transaction.
	unconfirmed []protocol.Output
}

type producerState uint8

const (
	writing producerState = iota
	// holding keeps writes back while a request about the transaction goes first.
	holding
	// refusing fails every write, since the transaction has met an error.
	refusing
)

// write is records for one topic. One with no records only waits its turn.
type write struct {
	topic   string
	records []protocol.Output
	cause   sim.EventID
	// done is nil for results, which nobody waits for.
	done func(ok bool)
}

func newProducer(in *instance, onFailure func(*client.Failure)) *producer {
	p := &producer{instance: in, sender: newSender(in), onFailure: onFailure}
	p.wakeup = in.process.NewTimer(p.sendNext)
	p.expiry = in.process.NewTimer(func() {
		p.onFailure(p.sender.timeout("its write to "+p.queue[0].topic, "delivery.timeout.ms", deliveryTimeout))
	})
	return p
}

// output sends a record's result without waiting.
func (p *producer) output(r *client.Record) {
	if p.does.Idempotent && p.world.writtenBy(p.group, r.TopicPartition).Has(r.Offset) {
		return
	}
	result := protocol.Output{Key: r.Key, Origin: r.RecordID}
	last := len(p.queue) - 1
	if last < 0 || p.queue[last].done != nil || last == 0 && p.sender.busy() {
		p.enqueue(write{topic: p.does.Output, records: []protocol.Output{result}})
	} else {
		p.queue[last].records = append(p.queue[last].records, result)
	}
}

// flush waits until all that was sent has been written, or has failed.
func (p *producer) flush(then func()) {
	if len(p.queue) == 0 {
		then()
	} else {
		p.enqueue(write{done: func(bool) { then() }})
	}
}

// enqueue has a write sent after whatever else ends in this instant.
func (p *producer) enqueue(w write) {
	if p.state == refusing {
		p.finish(w, false)
		return
	}
	p.queue = append(p.queue, w)
	p.wakeup.SetEarlier(p.process.Now())
}

func (p *producer) sendNext() {
	if len(p.queue) == 0 || p.sender.busy() || p.state != writing {
		return
	}
	w := p.queue[0]
	if len(w.records) == 0 {
		p.written()
		return
	}
	p.sequence++
	p.expiry.SetAfter(deliveryTimeout)
	p.sender.send(0, call{
		request: func() protocol.Request {
			return &protocol.Produce{Call: protocol.Call{Cause: w.cause}, Producer: p.id, Sequence: p.sequence, Topic: w.topic, Records: w.records}
		},
		answered: func(r protocol.Request) {
			if reply := r.Header(); reply.Err != protocol.None {
				p.onFailure(refusal(reply))
			} else {
				p.written()
			}
		},
	})
}

func refusal(reply *protocol.Call) *client.Failure {
	return &client.Failure{Exception: reply.Err.Exception(), Cause: reply.ReplyCause, Reason: trace.Say("the broker answered its producer with %v", reply.Err)}
}

func (p *producer) written() {
	w := p.queue[0]
	p.queue[0] = write{}
	p.queue = p.queue[1:]
	p.expiry.Stop()
	p.wakeup.SetEarlier(p.process.Now())
	p.finish(w, true)
}

func (p *producer) finish(w write, ok bool) {
	switch {
	case w.done != nil:
		w.done(ok)
	case ok && p.does.Idempotent:
		p.unconfirmed = append(p.unconfirmed, w.records...)
		if !p.transactional() {
			p.confirm(true)
		}
	}
}

// confirm lets an idempotent application remember which results exist.
func (p *producer) confirm(written bool) {
	if written {
		for _, r := range p.unconfirmed {
			p.world.writtenBy(p.group, r.Origin.TopicPartition).Add(r.Origin.Offset, r.Origin.Offset+1)
		}
	}
	p.unconfirmed = p.unconfirmed[:0]
}

func (p *producer) hold() { p.state = holding }

func (p *producer) resume() {
	p.state = writing
	p.wakeup.SetEarlier(p.process.Now())
}

// refuse fails the writes that are waiting, and any more until resume.
func (p *producer) refuse() {
	p.state = refusing
	p.expiry.Stop()
	if p.sender.busy() {
		p.sender.cancel()
	}
	waiting := p.queue
	p.queue = nil
	for _, w := range waiting {
		p.finish(w, false)
	}
}
