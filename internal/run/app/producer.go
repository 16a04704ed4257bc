package app

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// The KafkaProducer's defaults.
const (
	producerRequestTimeout = 30 * time.Second
	producerBackoff        = 100 * time.Millisecond
	deliveryTimeout        = 2 * time.Minute
)

// producer is a small idempotent KafkaProducer, with one request in flight.
type producer struct {
	*instance
	life *life
	id   protocol.ProducerID
	// conns has one connection for each broker, made on use.
	conns  []*network.Conn
	broker int

	// outbox holds results that are not in a request yet.
	outbox []protocol.Output
	// The first of queue is being sent, since the instant given, if sending is set.
	queue    []call
	sending  bool
	since    sim.Time
	timer    *sim.Timer
	sequence int64
	// timedOut is set once the open transaction is known to have timed out, and
	// timeout is the error that told of it.
	timedOut bool
	timeout  sim.EventID
	// unconfirmed holds the inputs whose results are in the open transaction.
	unconfirmed []protocol.Output
}

// call is a request that is sent until it gets a final answer. One without a request only waits its turn.
type call struct {
	// request makes the request anew for each try.
	request func() protocol.Request
	done    func(protocol.Request)
}

func newProducer(in *instance, l *life) *producer {
	p := &producer{instance: in, life: l, conns: make([]*network.Conn, in.world.env.Network.Brokers())}
	p.timer = p.process.NewTimer(p.send)
	return p
}

// output sends a record's result without waiting.
func (p *producer) output(r *client.Record) {
	if p.does.Idempotent && p.world.writtenBy(p.group, r.TopicPartition).Has(r.Offset) {
		return
	}
	p.outbox = append(p.outbox, protocol.Output{Key: r.Key, Origin: r.RecordID})
	p.start()
}

// seal turns the outbox into a request.
func (p *producer) seal() {
	records := p.outbox
	if len(records) == 0 {
		return
	}
	p.outbox = nil
	p.produce(p.does.Output, records, 0, func(ok bool) {
		if ok && p.does.Idempotent {
			p.unconfirmed = append(p.unconfirmed, records...)
			if !p.transactional() {
				p.confirm(true)
			}
		}
	})
}

// confirm lets an idempotent application remember which results exist.
func (p *producer) confirm(written bool) {
	for _, r := range p.unconfirmed {
		if written {
			p.world.writtenBy(p.group, r.Origin.TopicPartition).Add(r.Origin.Offset, r.Origin.Offset+1)
		}
	}
	p.unconfirmed = p.unconfirmed[:0]
}

func (p *producer) produce(topic string, records []protocol.Output, cause sim.EventID, done func(ok bool)) {
	p.seal()
	p.sequence++
	sequence := p.sequence
	p.enqueue(call{
		request: func() protocol.Request {
			return &protocol.Produce{Call: protocol.Call{Cause: cause}, Producer: p.id, Sequence: sequence, Topic: topic, Records: records}
		},
		done: func(r protocol.Request) {
			reply := r.Header()
			if reply.Err != protocol.None {
				p.refused(reply)
			}
			done(reply.Err == protocol.None)
		},
	})
}

func (p *producer) enqueue(c call) {
	p.seal()
	p.queue = append(p.queue, c)
	p.start()
}

// start lets the sender thread run, after whatever else ends in this instant.
func (p *producer) start() {
	if !p.sending {
		p.sending = true
		p.since = p.process.Now()
		p.timer.SetAfter(0)
	}
}

func (p *producer) send() {
	if len(p.queue) == 0 {
		p.seal()
	}
	if p.queue[0].request == nil {
		p.answered(nil)
		return
	}
	if p.conns[p.broker] == nil {
		p.conns[p.broker] = p.world.env.Network.Dial(p.process, p.client, protocol.BrokerID(p.broker+1))
	}
	r := p.queue[0].request()
	r.Header().OnReply = func() { p.replied(r) }
	p.conns[p.broker].Send(r, producerRequestTimeout)
}

func (p *producer) replied(r protocol.Request) {
	reply := r.Header()
	switch err := reply.Err; {
	case !err.CoordinatorLost() && err != protocol.CoordinatorLoadInProgress && err != protocol.UnknownTopicOrPartition:
		p.answered(r)
	case p.process.Now()-p.since >= deliveryTimeout:
		p.life.die(&client.Failure{
			Exception: protocol.TimeoutException, Cause: reply.ReplyCause, Setting: trace.Millis("delivery.timeout.ms", deliveryTimeout),
			Reason: trace.Say("its producer's %s request still met %v after %v", r.API(), err, sim.Span(deliveryTimeout)),
		})
	default:
		if err == protocol.NetworkException {
			p.broker = (p.broker + 1) % len(p.conns)
		}
		p.timer.SetAfter(producerBackoff)
	}
}

func (p *producer) answered(r protocol.Request) {
	done := p.queue[0].done
	p.queue = p.queue[1:]
	p.sending = false
	if len(p.queue) > 0 || len(p.outbox) > 0 {
		p.start()
	}
	done(r)
}

// flush waits until all that was sent has been written.
func (p *producer) flush(then func()) {
	if !p.sending {
		then()
		return
	}
	p.enqueue(call{done: func(protocol.Request) { then() }})
}
