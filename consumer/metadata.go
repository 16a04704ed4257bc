package consumer

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// metadata is the client's copy of the cluster's topics and leaders. It is
// refreshed on demand, and otherwise only at metadata.max.age.ms.
type metadata struct {
	topics []protocol.TopicMetadata
	// version counts replies.
	version int
	// groupTopics is what the whole group subscribes to, known only to a leader.
	groupTopics []string

	wanted, inFlight bool
	// newTopics is set if the topics changed since the last request was sent.
	newTopics bool
	// allowed is the end of the back-off, which grows with fruitless refreshes.
	allowed   sim.Time
	fruitless int
	timer     *sim.Timer
}

func (c *Consumer) initMetadata() { c.metadata.timer = c.env.Process.NewTimer(c.refreshMetadata) }

// stale reports that an update was asked for and has not come.
func (m *metadata) stale() bool { return m.wanted || m.inFlight }

func (m *metadata) topic(name string) *protocol.TopicMetadata {
	i, found := slices.BinarySearchFunc(m.topics, name, func(t protocol.TopicMetadata, name string) int { return cmp.Compare(t.Name, name) })
	if !found {
		return nil
	}
	return &m.topics[i]
}

func (c *Consumer) requestMetadata() {
	m := &c.metadata
	if m.wanted = true; !m.inFlight {
		m.timer.SetEarlier(m.allowed)
	}
}

// requestNewTopics skips the back-off, as Metadata.requestUpdateForNewTopics does.
func (c *Consumer) requestNewTopics() {
	c.metadata.allowed, c.metadata.newTopics = 0, true
	c.requestMetadata()
}

func (c *Consumer) refreshMetadata() {
	m := &c.metadata
	n, next := c.leastLoaded()
	if n == nil {
		m.timer.Set(next)
		return
	}
	req := &protocol.Metadata{All: c.subscribed.kind == byPattern, AutoCreate: c.cfg.AutoCreateTopics}
	if !req.All {
		req.Topics = slices.Concat(c.subscribed.topics, m.groupTopics)
		for _, p := range c.held.names {
			req.Topics = append(req.Topics, p.Topic)
		}
		slices.Sort(req.Topics)
		req.Topics = slices.Compact(req.Topics)
	}
	m.inFlight, m.newTopics = true, false
	c.send(n, req, func() { c.metadataArrived(req) })
}

func (c *Consumer) metadataArrived(req *protocol.Metadata) {
	m, now := &c.metadata, c.now()
	m.inFlight = false
	complete := req.Err == protocol.None && c.absorb(req)
	if complete {
		m.fruitless = 0
	}
	m.allowed = sim.Add(now, c.retryBackoff(m.fruitless))
	m.wanted = req.Err != protocol.None || m.newTopics
	switch {
	case m.newTopics && req.Err == protocol.None:
		m.timer.Set(now)
	case complete:
		m.timer.Set(max(m.allowed, sim.Add(now, c.cfg.MetadataMaxAge)))
	default:
		m.fruitless++
		m.timer.Set(m.allowed)
	}
	c.replied()
}

// absorb takes in a reply, and reports whether it had all that the client needs.
func (c *Consumer) absorb(req *protocol.Metadata) bool {
	m := &c.metadata
	m.topics = req.Reply.Topics
	m.version++
	for _, n := range c.nodes {
		n.listed = slices.Contains(req.Reply.Brokers, n.id)
	}
	complete := len(m.topics) >= len(req.Topics)
	for _, p := range c.held.sorted {
		c.locate(p)
		complete = complete && p.leader != protocol.NoBroker && c.node(p.leader).failures == 0
	}
	return complete
}

// locate looks up a partition's leader. A position read from the old one has
// to be checked with the new.
func (c *Consumer) locate(p *partition) {
	leader := protocol.NoBroker
	if t := c.metadata.topic(p.Topic); t != nil && int(p.Partition) < len(t.Leaders) {
		p.topicID, leader = t.ID, t.Leaders[p.Partition]
	}
	if leader == p.leader {
		return
	}
	p.leader = leader
	c.held.changed()
	if p.state == fetching && p.hasEpoch && leader != protocol.NoBroker {
		c.held.move(p, awaitValidation)
	}
}

// replied lets poll() see a reply that is not a fetch's. The classic client
// reads the network in poll() and wakes at once; the KIP-848 client's
// background thread does not wake it.
func (c *Consumer) replied() {
	if c.cfg.Protocol == protocol.ConsumerProtocol {
		c.wakeAtTurnEnd()
	} else {
		c.wake()
	}
}
