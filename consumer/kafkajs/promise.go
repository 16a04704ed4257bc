package kafkajs

import (
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/consumer/internal/link"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// sharedCall lets all who ask while something is under way wait for that one outcome.
type sharedCall struct{ waiters []callback }

func (s *sharedCall) underWay() bool { return len(s.waiters) > 0 }

func (s *sharedCall) await(start func(callback), done callback) {
	s.waiters = append(s.waiters, done)
	if len(s.waiters) == 1 {
		start(s.settle)
	}
}

func (s *sharedCall) settle(err *Error) {
	waiters := s.waiters
	s.waiters = nil
	for _, done := range waiters {
		done(err)
	}
}

// attempt is one try of a retrier. It ends with settle, or with bail for an error that is to go out as it is.
type attempt func(settle, bail callback)

// retry tries until there is no error, or one that is not retriable, or too many.
func (s *shared) retry(options config.KafkaJSRetry, try attempt, done callback) {
	wait := s.vary(options.Initial, options.Factor)
	retries := 0
	var settle callback
	settle = func(err *Error) {
		switch {
		case err == nil:
			done(nil)
		case !err.retriable:
			done(err.wrapped(protocol.KafkaJSNonRetriableError))
		case retries == options.Retries:
			done(exhausted(err, retries, wait))
		default:
			retries++
			s.sleep(wait, func() { try(settle, done) })
			wait = min(s.vary(wait, options.Factor)*time.Duration(options.Multiplier), options.Max)
		}
	}
	try(settle, done)
}

func exhausted(last *Error, retries int, wait time.Duration) *Error {
	e := last.wrapped(protocol.KafkaJSNumberOfRetriesExceeded)
	e.retryTime = wait
	e.Reason = trace.Say("%v, and its retries are used up", last.Reason)
	if e.Setting.Name == "" {
		e.Setting = trace.Setting{Name: config.KafkaJSRetries, Value: strconv.Itoa(retries)}
	}
	return e
}

// vary moves a wait at random, by up to a share of it either way.
func (s *shared) vary(d time.Duration, share float64) time.Duration {
	spread := int64(share * float64(d.Milliseconds()))
	return d + time.Duration(s.env.Rand.Int64N(2*spread+1)-spread)*time.Millisecond
}

// sleep is setTimeout, which never takes less than a millisecond.
func (s *shared) sleep(d time.Duration, then func()) {
	s.env.Process.After(max(d, link.ShortestWait), then)
}
