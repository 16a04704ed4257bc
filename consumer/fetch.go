package consumer

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// fetcher asks the brokers for records, and puts them in the buffer.
type fetcher struct {
	*shared
	held     *assignment
	metadata *metadata
	buffer   *buffer
	sessions []*fetchSession
}

// fetchSession is the client's side of a fetch session (KIP-227) with one
// broker. A full fetch opens it, and later ones list only what has moved.
type fetchSession struct {
	node *node
	// req is sent again and again, one at a time. It is nil if no session is open.
	req      *protocol.Fetch
	inFlight bool
	// parts is sorted by id.
	parts []*partition
	// opened is the state of things when parts was drawn up.
	opened sessionStamp
	// heldUpBy is the partition whose buffered records last kept a session from opening.
	heldUpBy *partition
}

// A session lasts until the assignment changes or the connection is lost.
type sessionStamp struct{ version, disconnects int }

func newFetcher(s *shared, held *assignment, m *metadata, b *buffer) *fetcher {
	f := &fetcher{shared: s, held: held, metadata: m, buffer: b}
	for _, n := range m.nodes.all {
		f.sessions = append(f.sessions, &fetchSession{node: n})
	}
	return f
}

func (f *fetcher) stamp(s *fetchSession) sessionStamp {
	return sessionStamp{f.held.version, s.node.disconnects}
}

func (f *fetcher) idle() bool {
	return !slices.ContainsFunc(f.sessions, func(s *fetchSession) bool { return s.inFlight })
}

// sendFetches asks each broker for more, unless a fetch to it is in flight or
// any of its fetchable partitions still has records in the buffer.
func (f *fetcher) sendFetches() {
	for _, s := range f.sessions {
		unchanged := s.opened == f.stamp(s)
		switch {
		case s.inFlight:
		case s.node.failures > 0 && f.now() < s.node.reconnect:
			f.poll.wakeAt(s.node.reconnect)
		case unchanged && s.req != nil:
			f.continueSession(s)
		case unchanged && s.heldUpBy != nil && s.heldUpBy.chunks > 0:
		default:
			f.openSession(s)
		}
	}
}

func (f *fetcher) openSession(s *fetchSession) {
	*s = fetchSession{node: s.node, opened: f.stamp(s)}
	for _, p := range f.held.sorted {
		switch {
		case !p.fetchable():
		case p.leader == protocol.NoBroker:
			f.metadata.request()
		case p.leader != s.node.id:
		case p.chunks > 0:
			s.heldUpBy = p
			return
		default:
			s.parts = append(s.parts, p)
		}
	}
	s.req = &protocol.Fetch{
		MaxWait: f.cfg.FetchMaxWait, MinBytes: f.cfg.FetchMinBytes, MaxBytes: f.cfg.FetchMaxBytes,
		MaxPartitionBytes: f.cfg.MaxPartitionFetchBytes, ReadCommitted: f.cfg.ReadCommitted,
	}
	s.req.OnReply = func() { f.fetched(s) }
	slices.SortFunc(s.parts, func(p, q *partition) int { return p.id().Compare(q.id()) })
	f.send(s, slices.Clone(s.parts))
}

// continueSession lists the partitions of the last reply. No other can have
// moved, or be in the buffer.
func (f *fetcher) continueSession(s *fetchSession) {
	moved := make([]*partition, 0, 16)
	for _, got := range slices.Backward(s.req.Reply.Partitions) {
		p := s.partition(got.PartitionID)
		if p.chunks > 0 {
			return
		}
		moved = append(moved, p)
	}
	s.req.Session = s.req.Reply.Next
	f.send(s, moved)
}

func (s *fetchSession) partition(id protocol.PartitionID) *partition {
	i, _ := slices.BinarySearchFunc(s.parts, id, func(p *partition, id protocol.PartitionID) int { return p.id().Compare(id) })
	return s.parts[i]
}

func byRank(p, q *partition) int { return cmp.Compare(p.rank, q.rank) }

func (f *fetcher) send(s *fetchSession, listed []*partition) {
	if len(s.parts) == 0 {
		return
	}
	slices.SortFunc(listed, byRank)
	s.req.Partitions = s.req.Partitions[:0]
	for _, p := range listed {
		s.req.Partitions = append(s.req.Partitions, protocol.FetchPartition{PartitionID: p.id(), Offset: p.offset})
	}
	s.req.Routine = true
	s.inFlight = true
	s.node.conn.Send(s.req, f.cfg.RequestTimeout)
}

func (f *fetcher) fetched(s *fetchSession) {
	s.inFlight = false
	f.metadata.nodes.noteReply(s.node, s.req.Err)
	if s.req.Err != protocol.None {
		s.req = nil
	} else if len(s.req.Reply.Partitions) > 0 {
		f.store(s)
	}
	f.closer.onReply()
	f.poll.wake()
}

func (f *fetcher) store(s *fetchSession) {
	for _, got := range s.req.Reply.Partitions {
		f.buffer.add(s.partition(got.PartitionID), got)
	}
	f.moveBufferedToBack()
	if s.opened.version != f.held.version {
		// The records may be for partitions that another broker leads by now.
		f.held.changed()
	}
}

// moveBufferedToBack gives partitions that got nothing first call on the next fetch.
func (f *fetcher) moveBufferedToBack() {
	buffered := make([]*partition, 0, 16)
	for i := range f.buffer.chunks {
		buffered = append(buffered, f.buffer.chunks[i].partition)
	}
	slices.SortFunc(buffered, byRank)
	for _, p := range buffered {
		f.held.moveToBack(p)
	}
}
