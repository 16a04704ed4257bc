// Package consumer behaves as Kafka's Java consumer does, on either group
// protocol. It shares nothing with the brokers but requests and replies.
//
// An application uses it through client.Consumer.
//
// The package is a part of the simulator, not an API: its types cannot be
// built from outside this module.
package consumer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Consumer is one KafkaConsumer. The fields that every pass of poll() reads are
// kept together, which matters with thousands of consumers.
type Consumer struct {
	poll   poller
	member membership
	nodes  []*node
	closer *closer // nil until Close
	held   assignment
	buffer buffer

	commits     commits
	positions   positions
	coordinator coordinator
	env         client.Env
	cfg         config.Consumer
	subscribed  subscription
	metadata    metadata
	name        string
}

// membership is the part of the client that differs between the protocols.
type membership interface {
	// advance is what each pass of poll() does before it looks for records.
	advance(firstPass bool) progress
	// committer returns who the client would commit as, or why it cannot.
	committer() (protocol.Membership, *client.Failure)
	// committing is told once the application has handed over a commit.
	committing()
	// commitRefused acts on a refused commit and names its exception.
	commitRefused(*protocol.OffsetCommit) protocol.Exception
	// coordinatorChanged is told when the coordinator is found or lost.
	coordinatorChanged()
	// thaw lets the background thread act first after a freeze.
	thaw()
	// leave runs the last callback and tells the coordinator.
	leave(cause sim.EventID, done func())
	describe(*view.Client)
}

// New constructs a consumer. Like Kafka's, it fails on settings that are wrong
// only in combination.
func New(env client.Env, cfg config.Consumer) (*Consumer, *client.Failure) {
	if f := validate(cfg); f != nil {
		f.Cause = env.Client.Started
		return nil, f
	}
	c := &Consumer{env: env, cfg: cfg, name: env.Client.Name}
	c.initNodes()
	c.initMetadata()
	c.initCoordinator()
	c.initPoll()
	c.restartAutoCommit(cfg.AutoCommitInterval)
	if cfg.Protocol == protocol.ConsumerProtocol {
		c.member = newAsync(c)
	} else {
		c.member = newClassic(c)
	}
	env.Process.OnThaw(func(frozenAt sim.Time) {
		c.thawPoll(frozenAt)
		c.member.thaw()
	})
	return c, nil
}

// GroupMetadata is the identity that goes with offsets sent to a transaction:
// the one from the last completed rebalance, which is how zombies are caught.
func (c *Consumer) GroupMetadata() protocol.Membership {
	if c.subscribed.identity.Member == "" {
		return c.outsider()
	}
	return c.subscribed.identity
}

func (c *Consumer) outsider() protocol.Membership {
	return protocol.Membership{Group: c.cfg.GroupID, Generation: protocol.NoGeneration}
}

func (c *Consumer) identity(id protocol.MemberID, generation int32) protocol.Membership {
	return protocol.Membership{Group: c.cfg.GroupID, Member: id, Instance: c.cfg.InstanceID, Generation: generation}
}

// View copies out the client's state.
func (c *Consumer) View() view.Client {
	v := view.Client{
		Protocol:        c.cfg.Protocol,
		State:           view.Standalone,
		Generation:      protocol.NoGeneration,
		LastHeartbeat:   sim.Never,
		MaxPollInterval: c.cfg.MaxPollInterval,
		PollDeadline:    sim.Never,
		Partitions:      make([]view.Position, len(c.held.sorted)),
	}
	if c.inGroup() {
		c.member.describe(&v)
	}
	buffered := map[protocol.TopicPartition]int64{}
	for _, ch := range c.buffer.chunks {
		buffered[ch.partition.TopicPartition] += ch.To - ch.From
	}
	for i, p := range c.held.sorted {
		v.Partitions[i] = view.Position{TopicPartition: p.TopicPartition, Offset: p.position(), Paused: p.paused, Buffered: buffered[p.TopicPartition]}
	}
	return v
}

func (c *Consumer) now() sim.Time { return c.env.Process.Now() }

func (c *Consumer) emit(e trace.Event) sim.EventID {
	e.Group, e.Consumer = c.env.Group, c.name
	if e.Cause == 0 {
		e.Cause = c.env.Client.Started
	}
	return c.env.Trace.Emit(e)
}

// shortestWait keeps settings of zero from stopping the clock.
const shortestWait = time.Millisecond

// backoff doubles from initial up to limit, give or take 20%, as Kafka's
// ExponentialBackoff does.
func (c *Consumer) backoff(initial, limit time.Duration, attempts int) time.Duration {
	if limit <= initial {
		return max(limit, shortestWait)
	}
	d := initial
	for range min(attempts, 30) {
		d = min(d, limit/2) * 2
	}
	d = d / 1000 * time.Duration(800+c.env.Rand.IntN(401))
	return max(min(d, limit), shortestWait)
}

func (c *Consumer) retryBackoff(attempts int) time.Duration {
	return c.backoff(c.cfg.RetryBackoff, c.cfg.RetryBackoffMax, attempts)
}

// soon is one retry.backoff.ms from now.
func (c *Consumer) soon() sim.Time { return sim.Add(c.now(), max(c.cfg.RetryBackoff, shortestWait)) }
