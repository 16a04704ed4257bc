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
	// parts holds the partitions of the fetch session, sorted by id.
	parts []*partition
	// listed holds those that the request lists.
	listed []*partition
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
	f.req.Session, f.req.Partitions = protocol.FetchSession{}, f.req.Partitions[:0]
	if same {
		f.req.Session = f.req.Reply.Next
	}
	slices.SortFunc(f.listed, func(p, q *partition) int { return cmp.Compare(p.rank, q.rank) })
	for _, p := range f.listed {
		f.req.Partitions = append(f.req.Partitions, protocol.FetchPartition{PartitionID: p.id(), Offset: p.offset})
	}
	f.req.Routine, f.inFlight = true, true
	n.conn.Send(f.req, f.timeout)
}

// followReply lists the partitions of the last reply for the next request,
// and reports whether it
// can be sent. No other partition of it can have moved or be in the buffer.
func (f *fetcher) followReply() bool {
	f.listed = f.listed[:0]
	for _, got := range slices.Backward(f.req.Reply.Partitions) {
		p := f.part(got.PartitionID)
		if p.chunks > 0 {
			return false
		}
		f.listed = append(f.listed, p)
	}
	return len(f.parts) > 0
}

func (f *fetcher) part(id protocol.PartitionID) *partition {
	i, _ := slices.BinarySearchFunc(f.parts, id, func(p *partition, id protocol.PartitionID) int { return p.id().Compare(id) })
	return f.parts[i]
}

func (p *partition) id() protocol.PartitionID {
	return protocol.PartitionID{Topic: p.topicID, Partition: p.Partition}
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
	f.parts, f.req.Reply.Partitions = f.parts[:0], f.req.Reply.Partitions[:0]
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
		}
	}
	slices.SortFunc(f.parts, func(p, q *partition) int { return p.id().Compare(q.id()) })
	f.listed = append(f.listed[:0], f.parts...)
	return len(f.parts) > 0
}

func (c *Consumer) fetched(n *node) {
	f, req := &n.fetcher, n.fetcher.req
	f.inFlight = false
	c.noteReply(n, req.Err)
	if req.Err != protocol.None {
		// The broker may still hold the old request, so it is not sent again.
		f.req, f.whole = nil, false
	} else if len(req.Reply.Partitions) > 0 {
		for _, got := range req.Reply.Partitions {
			c.addChunk(f.part(got.PartitionID), got)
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
