package app

import (
	"time"

	"github.com/kafkasim/kafkasim/consumer/librdkafka"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// librdkafkaApp is what an application does around librdkafka's consumer: it
// looks at the errors that poll() returns, deserializes, and may store offsets by hand.
type librdkafkaApp struct {
	*librdkafka.Consumer
	app    *App
	poison func(protocol.RecordID, protocol.Key) bool
	// last is the partition of the last message.
	last protocol.TopicPartition
	// done is the loop's, and onPolled is polled, made into a value once.
	done, onPolled func([]client.Record, *client.Failure)
}

func fitLibrdkafka(a *App) {
	r := &librdkafkaApp{app: a}
	r.onPolled = r.polled
	a.construct = r.construct
	a.rebalances = &lastingPause{listener: a.listener, paused: map[protocol.TopicPartition]bool{}}
	if a.does.Commit == spec.CommitAuto && !config.LibrdkafkaOptionsOf(a.config).AutoStore {
		a.assignment.onFinish = r.storeFinished
	}
}

func (r *librdkafkaApp) construct(env client.Env, cfg config.Consumer) (client.Consumer, *client.Failure) {
	consumer, failure := librdkafka.New(env, cfg)
	if failure != nil {
		return nil, failure
	}
	r.Consumer = consumer
	r.poison = env.Poison
	return r, nil
}

// storeFinished stores the lowest offset that is not finished.
func (r *librdkafkaApp) storeFinished(p *partition) {
	switch {
	case p.state == revoked:
	case p.first != nil:
		r.Store(p.tp, p.first.record.Offset)
	default:
		r.Store(p.tp, p.next)
	}
}

func (r *librdkafkaApp) Poll(timeout time.Duration, done func([]client.Record, *client.Failure)) {
	r.done = done
	r.Consumer.Poll(timeout, r.onPolled)
}

func (r *librdkafkaApp) polled(records []client.Record, failure *client.Failure) {
	if failure != nil && failure.Exception != protocol.RdFatal && r.app.does.OnPollError == spec.ContinuePolling {
		r.app.report(failure)
		failure = nil
	}
	if len(records) == 0 {
		r.done(nil, failure)
		return
	}
	message := records[0]
	r.last = message.TopicPartition
	if r.poison != nil && r.poison(message.RecordID, message.Key) {
		r.done(nil, r.undecodable(message))
		return
	}
	r.done(records, nil)
}

// undecodable deals with a message that the application cannot deserialize. The
// consumer is already past it, so to try again the application has to seek back.
func (r *librdkafkaApp) undecodable(message client.Record) *client.Failure {
	if policy := r.app.does.OnError; policy == spec.OnErrorRetry || policy == spec.OnErrorPauseRetry {
		r.Seek(message.TopicPartition, message.Offset, 0)
	}
	return &client.Failure{
		Exception: protocol.RdValueDeserialization, Record: &message.RecordID, Key: message.Key, Cause: r.Position(message.TopicPartition).Cause,
		Reason: trace.Say("%s cannot be deserialized, and poll() has already moved past it", message.RecordID), Advice: setItAside,
	}
}

// Seek spares a new fetch where the consumer is already past a bad message.
func (r *librdkafkaApp) Seek(tp protocol.TopicPartition, offset int64, cause sim.EventID) {
	if cause != 0 || r.Position(tp).Offset != offset {
		r.Consumer.Seek(tp, offset, cause)
	}
}

func (r *librdkafkaApp) CommitSync(offsets []protocol.Offset, done func(*client.Failure)) {
	r.Consumer.CommitSync(r.orLastMessage(offsets), done)
}

func (r *librdkafkaApp) CommitAsync(offsets []protocol.Offset, done func(*client.Failure)) {
	r.Consumer.CommitAsync(r.orLastMessage(offsets), done)
}

// orLastMessage is commit(message=...), which stops short of a message that has been put back.
func (r *librdkafkaApp) orLastMessage(offsets []protocol.Offset) []protocol.Offset {
	if offsets != nil {
		return offsets
	}
	position := r.Position(r.last).Offset
	if position == protocol.NoOffset {
		return nil
	}
	return []protocol.Offset{{TopicPartition: r.last, Offset: position}}
}

// lastingPause keeps a pause step in force for a partition that goes and comes
// back, as librdkafka does. The application's own pauses end with the work that they are for.
type lastingPause struct {
	*listener
	paused map[protocol.TopicPartition]bool
}

func (l *lastingPause) Assigned(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	l.listener.Assigned(tps, cause, func() {
		for _, p := range l.assignment.heldAmong(tps) {
			l.assignment.pause(p, byStep, l.paused[p.tp])
		}
		done()
	})
}

func (l *lastingPause) Revoked(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	l.remember(tps)
	l.listener.Revoked(tps, cause, done)
}

func (l *lastingPause) Lost(tps []protocol.TopicPartition, cause sim.EventID, done func()) {
	l.remember(tps)
	l.listener.Lost(tps, cause, done)
}

func (l *lastingPause) remember(tps []protocol.TopicPartition) {
	for _, p := range l.assignment.heldAmong(tps) {
		l.paused[p.tp] = p.paused&byStep != 0
	}
}
