package consumer

import (
	"cmp"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// fetcher is the one fetch that may be in flight to a broker.
type fetcher struct {
	req      *protocol.Fetch
	timeout  time.Duration
	inFlight bool
	// parts follows req.Partitions.
	parts []*partition
	// built is the assignment's version when req was filled in. If whole is
	// set, req needs no more than new offsets while that version lasts.
	built int
	whole bool
	// buffered is the partition that last kept req from being filled in.
	buffered *partition
}

// sendFetches asks each broker for more, unless a fetch to it is in flight or
// any of its fetchable partitions still has records in the buffer.
func (c *Consumer) sendFetches() {
	for _, n := range c.nodes {
		f := &n.fetcher
		if f.inFlight || n.failures > 0 && c.notYet(n.reconnect) {
			continue
		}
		same := f.whole && f.built == c.held.version
		if same && f.followReply() || !same && c.buildFetch(n) {
			n.sendFetch(same)
		}
	}
}

func (n *node) sendFetch(same bool) {
	f := &n.fetcher
	f.req.Same, f.req.Routine, f.inFlight = same, true, true
	n.conn.Send(f.req, f.timeout)
}

// followReply moves the request on past its last reply, and reports whether it
// can be sent. No other partition of it can have moved or be in the buffer.
func (f *fetcher) followReply() bool {
	for i := len(f.req.Reply) - 1; i >= 0; i-- {
		index := f.req.Reply[i].Index
		p, asked := f.parts[index], &f.req.Partitions[index]
		if p.chunks > 0 {
			return false
		}
		asked.Offset, asked.Rank = p.offset, p.rank
	}
	return len(f.parts) > 0
}

// buildFetch fills the request in afresh, and reports whether it can be sent.
func (c *Consumer) buildFetch(n *node) bool {
	f := &n.fetcher
	if f.built == c.held.version && f.buffered != nil && f.buffered.chunks > 0 {
		return false
	}
	if f.req == nil {
		f.req = &protocol.Fetch{
			MaxWait: c.cfg.FetchMaxWait, MinBytes: c.cfg.FetchMinBytes, MaxBytes: c.cfg.FetchMaxBytes,
			MaxPartitionBytes: c.cfg.MaxPartitionFetchBytes, ReadCommitted: c.cfg.ReadCommitted,
		}
		f.req.OnReply = func() { c.fetched(n) }
	}
	f.parts, f.req.Partitions, f.req.Reply = f.parts[:0], f.req.Partitions[:0], f.req.Reply[:0]
	f.built, f.whole, f.buffered = c.held.version, true, nil
	for _, p := range c.held.sorted {
		switch {
		case !p.fetchable():
		case p.leader == protocol.NoBroker:
			c.requestMetadata()
		case p.leader != n.id:
		case p.chunks > 0:
			f.whole, f.buffered = false, p
			return false
		default:
			f.parts = append(f.parts, p)
			f.req.Partitions = append(f.req.Partitions, protocol.FetchPartition{Topic: p.topicID, Partition: p.Partition, Offset: p.offset, Rank: p.rank})
		}
	}
	return len(f.parts) > 0
}

func (c *Consumer) fetched(n *node) {
	f, req := &n.fetcher, n.fetcher.req
	f.inFlight = false
	c.noteReply(n, req.Err)
	if req.Err != protocol.None {
		// The broker may still hold the old request, so it is not sent again.
		f.req, f.whole = nil, false
	} else if len(req.Reply) > 0 {
		for _, got := range req.Reply {
			c.addChunk(f.parts[got.Index], req.Partitions[got.Index].Offset, got)
		}
		c.moveBufferedToBack()
		if f.built != c.held.version {
			// The records may be for partitions that another broker leads by now.
			c.held.changed()
		}
	}
	c.nudgeClose()
	c.wake()
}

// moveBufferedToBack gives partitions that got nothing first call on the next fetch.
func (c *Consumer) moveBufferedToBack() {
	if len(c.buffer.chunks) == 1 {
		c.held.moveToBack(c.buffer.chunks[0].partition)
		return
	}
	var few [16]*partition
	buffered := few[:0]
	for i := range c.buffer.chunks {
		buffered = append(buffered, c.buffer.chunks[i].partition)
	}
	slices.SortFunc(buffered, func(p, q *partition) int { return cmp.Compare(p.rank, q.rank) })
	for _, p := range buffered {
		c.held.moveToBack(p)
	}
}
