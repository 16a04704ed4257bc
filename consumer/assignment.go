package consumer

import (
	"cmp"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/javahash"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// fetchState is SubscriptionState.FetchStates.
type fetchState uint8

const (
	initializing fetchState = iota
	awaitReset
	awaitValidation
	fetching
)

// partition is the client's state for one partition that it holds. What every
// record and commit needs comes first, to share a cache line.
type partition struct {
	protocol.TopicPartition
	offset int64
	// rank is its place in the order of fetching.
	rank  int64
	cause sim.EventID
	// chunks counts its entries in the buffer.
	chunks   int32
	hash     int32
	state    fetchState
	hasEpoch bool

	paused, revoking, unsubscribed, gone bool

	topicID protocol.TopicID
	leader  protocol.BrokerID
	reset   config.OffsetReset
	// why completes "because ..." for a reset that the application did not ask for.
	why string
	// askAgain holds back the next lookup of the position.
	askAgain    sim.Time
	startedFrom protocol.Offset
}

func (p *partition) fetchable() bool {
	return p.state == fetching && !p.paused && !p.revoking && !p.unsubscribed && !p.gone
}

func (p *partition) at(offset int64) protocol.RecordID {
	return protocol.RecordID{TopicPartition: p.TopicPartition, Offset: offset}
}

func (p *partition) position() int64 {
	if p.state != fetching {
		return protocol.NoOffset
	}
	return p.offset
}

// assignment is the partitions that the client believes it holds.
type assignment struct {
	// names is sorted, and replaced rather than changed.
	names  []protocol.TopicPartition
	sorted []*partition
	byName map[protocol.TopicPartition]*partition
	// lastRead saves a look-up when the application asks about its batch.
	lastRead *partition
	lastRank int64
	// version rises with anything that changes what a fetch would ask for,
	// other than reading the records of the last.
	version int
	// settled is set once every partition is known to have a position.
	settled bool
}

func (a *assignment) changed() { a.version++ }

func (a *assignment) moveToBack(p *partition) {
	a.lastRank++
	p.rank = a.lastRank
}

func (a *assignment) find(name protocol.TopicPartition) *partition {
	if p := a.lastRead; p != nil && !p.gone && p.TopicPartition == name {
		return p
	}
	return a.byName[name]
}

func (a *assignment) move(p *partition, state fetchState) {
	p.state, p.askAgain, a.settled = state, 0, false
	a.changed()
}

// hold replaces the assignment. Kept partitions keep their position and pause flag.
func (c *Consumer) hold(names []protocol.TopicPartition, cause sim.EventID) {
	a, old, before := &c.held, c.held.byName, c.held.sorted
	a.names, a.sorted = names, make([]*partition, len(names))
	a.byName = make(map[protocol.TopicPartition]*partition, len(names))
	for i, name := range names {
		p := old[name]
		if p == nil {
			p = &partition{TopicPartition: name, cause: cause, hash: 31*(31+name.Partition) + javahash.String(name.Topic)}
			p.startedFrom = protocol.Offset{TopicPartition: name, Offset: protocol.NoOffset}
			c.locate(p)
		}
		p.revoking = false
		a.moveToBack(p)
		a.sorted[i], a.byName[name] = p, p
	}
	for _, p := range before {
		p.gone = a.byName[p.TopicPartition] == nil
	}
	a.settled = false
	a.changed()
}

// stopFetching marks partitions that are about to be revoked, so that the
// commit made for them is not overtaken.
func (c *Consumer) stopFetching(names []protocol.TopicPartition) {
	c.each(names, func(p *partition) { p.revoking = true })
}

func (c *Consumer) each(names []protocol.TopicPartition, change func(*partition)) {
	for _, name := range names {
		if p := c.held.byName[name]; p != nil {
			change(p)
		}
	}
	c.held.changed()
}

// SetPaused is pause() or resume().
func (c *Consumer) SetPaused(name protocol.TopicPartition, paused bool) {
	c.each([]protocol.TopicPartition{name}, func(p *partition) { p.paused = paused })
}

// Seek is seek(), seekToBeginning() or seekToEnd(). The last two look up their
// offset in the next poll.
func (c *Consumer) Seek(name protocol.TopicPartition, offset int64, cause sim.EventID) {
	c.each([]protocol.TopicPartition{name}, func(p *partition) {
		p.cause = cmp.Or(cause, p.cause)
		switch offset {
		case client.Beginning:
			c.seekToEdge(p, config.Earliest)
		case client.End:
			c.seekToEdge(p, config.Latest)
		default:
			p.offset, p.hasEpoch = offset, false
			c.held.move(p, fetching)
			if cause != 0 {
				c.announce(trace.Event{Kind: trace.Seek}, "%s seeks to %s", []*partition{p})
			}
		}
	})
}

func (c *Consumer) seekToEdge(p *partition, edge config.ResetStrategy) {
	p.reset, p.why = config.OffsetReset{Strategy: edge}, ""
	c.held.move(p, awaitReset)
}

// Position tells where the consumer is in a partition.
func (c *Consumer) Position(name protocol.TopicPartition) client.Position {
	if p := c.held.find(name); p != nil {
		return client.Position{Offset: p.position(), StartedFrom: p.startedFrom, Cause: p.cause}
	}
	none := protocol.Offset{TopicPartition: name, Offset: protocol.NoOffset}
	return client.Position{Offset: protocol.NoOffset, StartedFrom: none, Cause: c.env.Client.Started}
}

func namesOf(parts []*partition) []protocol.TopicPartition {
	names := make([]protocol.TopicPartition, len(parts))
	for i, p := range parts {
		names[i] = p.TopicPartition
	}
	return names
}
