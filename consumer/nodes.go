package consumer

import (
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
)

// node is the client's connection to one broker, for everything but the
// coordinator's requests. Lookups therefore queue behind a waiting fetch.
type node struct {
	id   protocol.BrokerID
	conn *network.Conn
	// listed is whether the last metadata named the broker.
	listed bool
	// failures counts lost connections in a row, and reconnect ends their back-off.
	failures  int
	reconnect sim.Time
	fetcher   fetcher
}

func (c *Consumer) initNodes() {
	for i := range c.env.Network.Brokers() {
		id := protocol.BrokerID(i + 1)
		c.nodes = append(c.nodes, &node{id: id, listed: true, conn: c.dial(id), fetcher: fetcher{timeout: c.cfg.RequestTimeout}})
	}
}

func (c *Consumer) dial(id protocol.BrokerID) *network.Conn {
	return c.env.Network.Dial(c.env.Process, c.env.Client, id)
}

func (c *Consumer) node(id protocol.BrokerID) *node { return c.nodes[id-1] }

// leastLoaded picks the broker for a request that any can answer. If all are
// backing off it says until when.
func (c *Consumer) leastLoaded() (*node, sim.Time) {
	var best *node
	next, first := sim.Never, c.env.Rand.IntN(len(c.nodes))
	// With no listed broker left to try, the client goes back to bootstrap.servers.
	for _, anyBroker := range []bool{false, true} {
		for i := range c.nodes {
			switch n := c.nodes[(first+i)%len(c.nodes)]; {
			case !n.listed && !anyBroker:
			case c.now() < n.reconnect:
				next = min(next, n.reconnect)
			case best == nil || n.load() < best.load():
				best = n
			}
		}
		if best != nil {
			break
		}
	}
	return best, next
}

// load ranks a broker that has just failed behind any that is connected.
func (n *node) load() int { return n.failures<<16 + n.conn.InFlight() }

// send sends a request that is not a fetch.
func (c *Consumer) send(n *node, req protocol.Request, reply func()) {
	call := req.Header()
	call.OnReply = func() {
		c.noteReply(n, call.Err)
		reply()
	}
	n.conn.Send(req, c.cfg.RequestTimeout)
}

func (c *Consumer) noteReply(n *node, err protocol.ErrorCode) {
	if err != protocol.NetworkException {
		n.failures = 0
		return
	}
	n.reconnect = sim.Add(c.now(), c.backoff(c.cfg.ReconnectBackoff, c.cfg.ReconnectBackoffMax, n.failures))
	n.failures++
	// The fetch session has ended with the connection.
	n.fetcher.whole = false
	c.requestMetadata()
}
