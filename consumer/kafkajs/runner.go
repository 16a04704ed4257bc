package kafkajs

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// runner consumes from one start to a stop or a crash.
type runner struct {
	*shared
	cluster *cluster
	group   *group
	workers *workers
	state   runnerState
	// eachMessage is the application's handler, and crash hears of the error that ends the runner.
	eachMessage func([]client.Record, *client.Failure)
	crash       callback
	// stopped runs once a runner that is stopping has nothing left to wait for.
	stopped func()

	fetchers []*fetcher
	// seeks wait for their partition's next fetch. They and the pauses outlast a rebalance.
	seeks     map[protocol.TopicPartition]seek
	paused    map[protocol.TopicPartition]bool
	allPaused bool
}

type runnerState uint8

const (
	// starting lasts until the first join has succeeded.
	starting runnerState = iota
	running
	stopping
)

type seek struct {
	offset int64
	cause  sim.EventID
}

func (r *runner) start(cause sim.EventID) {
	r.cluster.refreshIfOld(func(err *Error) {
		if err != nil {
			r.crash(err)
			return
		}
		r.group.joinAndSync(cause, func(err *Error) {
			if err == nil {
				r.state = running
			}
			r.consume(err)
		})
	})
}

// consume fetches until the next rejoin. All errors in that time share one
// count of retries, however many messages succeed between them.
func (r *runner) consume(last *Error) {
	switch {
	case r.state == stopping:
		r.stopped()
	case last != nil:
		r.crash(last)
	default:
		r.retry(r.options.Retry, func(settle, bail callback) {
			r.fetchAll(func(err *Error) { r.recover(err, settle, bail) })
		}, r.consume)
	}
}

// recover rejoins if the error asks for it, even on the way to a stop.
func (r *runner) recover(err *Error, settle, bail callback) {
	rejoined := func(err *Error) {
		r.group.noteStray(err)
		settle(err)
	}
	switch {
	case err.rebalancing():
		r.group.joinAndSync(r.group.giveUp(err.Cause), rejoined)
	case err.has(protocol.UnknownMemberID):
		r.group.joinAfresh(err.Cause, rejoined)
	case err.named(protocol.KafkaJSNoBrokerAvailableError):
		bail(err)
	default:
		settle(err)
	}
}

// fetchAll runs a fetcher for each broker. When one ends the others are
// stopped, which waits for their fetches. If there was no error, they start again.
func (r *runner) fetchAll(done callback) {
	brokers := r.cluster.brokers
	switch {
	case r.state == stopping:
		done(nil)
		return
	case len(brokers) == 0:
		done(transient(protocol.KafkaJSNoBrokerAvailableError, trace.Say("it has no broker left to fetch from"), r.cluster.lastLoss))
		return
	}
	var first *Error
	left := len(brokers)
	ended := func(err *Error) {
		first = cmp.Or(first, err)
		r.stopFetchers()
		left--
		if left == 0 && first == nil {
			r.fetchAll(done)
		} else if left == 0 {
			done(first)
		}
	}
	r.fetchers = nil
	for _, id := range brokers {
		r.fetchers = append(r.fetchers, newFetcher(r, id, brokers, ended))
	}
	for _, f := range slices.Clone(r.fetchers) {
		f.turn()
	}
}

func (r *runner) stopFetchers() {
	for _, f := range r.fetchers {
		f.stopping = true
	}
}

// stop waits for the messages in hand, the fetches in flight, and any join or back-off.
func (r *runner) stop(stopped func()) {
	r.state = stopping
	r.stopped = stopped
	r.stopFetchers()
}

// heartbeat sends one if it is due. On news of a rebalance it commits before it passes the error on.
func (r *runner) heartbeat(done callback) {
	if !r.group.heartbeatIsDue() {
		done(nil)
		return
	}
	r.group.heartbeat(func(err *Error) {
		if err.rebalancing() {
			r.commitAndThrow(err, done)
		} else {
			done(err)
		}
	})
}

// commitAndThrow lets an error of the commit take the place of the one in hand.
func (r *runner) commitAndThrow(err *Error, done callback) {
	r.group.offsets.autoCommit(func(worse *Error) { done(cmp.Or(worse, err)) })
}

func (r *runner) isPaused(tp protocol.TopicPartition) bool { return r.allPaused || r.paused[tp] }

func (r *runner) isSought(tp protocol.TopicPartition) bool {
	_, sought := r.seeks[tp]
	return sought
}
