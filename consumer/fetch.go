package consumer

import (
	"github.com/kafkasim/kafkasim/internal/protocol"
)

// fetcher is the one fetch that may be in flight to a broker.
type fetcher struct {
	req *protocol.Fetch
	// parts follows req.Partitions.
	parts    []*partition
	inFlight bool
	// built is the assignment's version when req was filled in.
	built int
}

// sendFetches asks each broker for more, unless a fetch to it is in flight or
// any of its fetchable partitions still has records in the buffer.
func (c *Consumer) sendFetches() {
	for _, n := range c.nodes {
		f := &n.fetcher
		if f.inFlight || n.failures > 0 && c.notYet(n.reconnect) {
			continue
		}
		same := f.req != nil && f.built == c.held.version
		if !same {
			c.buildFetch(n)
		}
		if len(f.parts) > 0 {
			f.req.Same, f.inFlight = same, true
			n.conn.Send(f.req, c.cfg.RequestTimeout)
		}
	}
}

func (c *Consumer) buildFetch(n *node) {
	f := &n.fetcher
	if f.req == nil {
		f.req = &protocol.Fetch{
			MaxWait: c.cfg.FetchMaxWait, MinBytes: c.cfg.FetchMinBytes, MaxBytes: c.cfg.FetchMaxBytes,
			MaxPartitionBytes: c.cfg.MaxPartitionFetchBytes, ReadCommitted: c.cfg.ReadCommitted,
		}
		f.req.OnReply = func() { c.fetched(n) }
	}
	f.parts, f.req.Partitions, f.built = f.parts[:0], f.req.Partitions[:0], c.held.version
	for _, p := range c.held.order {
		switch {
		case !p.fetchable():
		case p.leader == protocol.NoBroker:
			c.requestMetadata()
		case p.leader != n.id:
		case p.chunks > 0:
			f.parts = f.parts[:0]
			return
		default:
			f.parts = append(f.parts, p)
			f.req.Partitions = append(f.req.Partitions, protocol.FetchPartition{Topic: p.topicID, Partition: p.Partition, Offset: p.offset})
		}
	}
}

func (c *Consumer) fetched(n *node) {
	f, req := &n.fetcher, n.fetcher.req
	f.inFlight = false
	c.noteReply(n, req.Err)
	if req.Err != protocol.None {
		// The broker may still hold the old request, so it is not sent again.
		f.req = nil
	} else if len(req.Reply) > 0 {
		for _, got := range req.Reply {
			c.addChunk(f.parts[got.Index], req.Partitions[got.Index].Offset, got)
		}
		c.held.moveBufferedToBack()
	}
	c.nudgeClose()
	c.wake()
}

// moveBufferedToBack gives partitions that got nothing first call on the next fetch.
func (a *assignment) moveBufferedToBack() {
	var few [16]*partition
	buffered, rest := few[:0], a.order[:0]
	for _, p := range a.order {
		if p.chunks > 0 {
			buffered = append(buffered, p)
		} else {
			rest = append(rest, p)
		}
	}
	a.order = append(rest, buffered...)
	a.changed()
}
