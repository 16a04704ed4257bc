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
	app *App
	id  protocol.ProducerID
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
	// timedOut is the error that told of the open transaction's timeout, if one has.
	timedOut sim.EventID
	// unconfirmed holds the inputs whose results are in the open transaction.
	unconfirmed []protocol.Output
}

// call is a request that is sent until it gets a final answer. One without a request only waits its turn.
type call struct {
	// request makes the request anew for each try.
	request func() protocol.Request
	done    func(protocol.Request)
}

func newProducer(a *App) *producer {
	p := &producer{app: a, conns: make([]*network.Conn, a.world.env.Network.Brokers())}
	p.timer = a.process.NewTimer(p.send)
	return p
}

// output sends a record's result without waiting.
func (p *producer) output(r *client.Record) {
	a := p.app
	if a.does.Idempotent && a.world.writtenBy(a.group, r.TopicPartition).Has(r.Offset) {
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
	p.produce(p.app.does.Output, records, 0, func(ok bool) {
		if ok && p.app.does.Idempotent {
			p.unconfirmed = append(p.unconfirmed, records...)
			if !p.app.transactional() {
				p.confirm(true)
			}
		}
	})
}

// confirm lets an idempotent application remember which results exist.
func (p *producer) confirm(written bool) {
	for _, r := range p.unconfirmed {
		if written {
			p.app.world.writtenBy(p.app.group, r.Origin.TopicPartition).Add(r.Origin.Offset, r.Origin.Offset+1)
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
				p.app.producerRefused(reply)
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
		p.sending, p.since = true, p.app.process.Now()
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
		a := p.app
		p.conns[p.broker] = a.world.env.Network.Dial(a.process, a.client, protocol.BrokerID(p.broker+1))
	}
	r := p.queue[0].request()
	r.Header().OnReply = func() { p.replied(r) }
	p.conns[p.broker].Send(r, producerRequestTimeout)
}

func (p *producer) replied(r protocol.Request) {
	a, reply := p.app, r.Header()
	switch err := reply.Err; {
	case !err.CoordinatorLost() && err != protocol.CoordinatorLoadInProgress && err != protocol.UnknownTopicOrPartition:
		p.answered(r)
	case a.process.Now()-p.since >= deliveryTimeout:
		a.die(&client.Failure{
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
	p.queue, p.sending = p.queue[1:], false
	if len(p.queue) > 0 || len(p.outbox) > 0 {
		p.start()
	}
	done(r)
}

// flush waits until all that was sent has been written.
func (a *App) flush(then func()) {
	if a.producer == nil || !a.producer.sending {
		then()
		return
	}
	a.producer.enqueue(call{done: func(protocol.Request) { then() }})
}
