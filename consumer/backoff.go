package consumer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// shortestWait keeps settings of zero from stopping the clock.
const shortestWait = time.Millisecond

// backoff doubles from initial up to limit, give or take 20%, as Kafka's
// ExponentialBackoff does.
func (s *shared) backoff(initial, limit time.Duration, attempts int) time.Duration {
	if limit <= initial {
		return max(limit, shortestWait)
	}
	d := initial
	for range min(attempts, 30) {
		d = min(d, limit/2) * 2
	}
	d = d / 1000 * time.Duration(800+s.env.Rand.IntN(401))
	return max(min(d, limit), shortestWait)
}

// retryAt is when to try again, if this many attempts have failed before the last.
func (s *shared) retryAt(attempts int) sim.Time {
	return sim.Add(s.now(), s.backoff(s.cfg.RetryBackoff, s.cfg.RetryBackoffMax, attempts))
}

// reconnectAt is the same for a connection.
func (s *shared) reconnectAt(failures int) sim.Time {
	return sim.Add(s.now(), s.backoff(s.cfg.ReconnectBackoff, s.cfg.ReconnectBackoffMax, failures))
}

// soon is one retry.backoff.ms from now.
func (s *shared) soon() sim.Time { return sim.Add(s.now(), max(s.cfg.RetryBackoff, shortestWait)) }

// retriable is whether the Java client would try again.
func retriable(err protocol.ErrorCode) bool {
	return err.CoordinatorLost() || err == protocol.CoordinatorLoadInProgress ||
		err == protocol.UnknownTopicOrPartition || err == protocol.UnstableOffsetCommit
}
