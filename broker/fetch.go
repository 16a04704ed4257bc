package broker

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// session is the broker's memory of one client's fetches. The logs tell it when
// they change, so that repeating an empty fetch looks at no partition at all.
type session struct {
	maxWait *sim.Timer
	store   *Store
	// waiting is the fetch that has not been answered, if any.
	waiting *protocol.Fetch
	// ready lists the partitions that may have records or an error, as
	// indexes into the request, in order of rank.
	ready []int32
	// round numbers the lists of partitions. Watchers of earlier rounds are void.
	round           uint64
	broker          protocol.BrokerID
	watching, woken bool
	// arrived is when the waiting fetch did.
	arrived sim.Time
	// fewReady is ready's memory while it is short.
	fewReady [2]int32
}

// watcher ties a log to its place in a session's request.
type watcher struct {
	session *session
	round   uint64
	index   int32
}

func (w watcher) void() bool { return w.round != w.session.round }

// Fetch answers once the partitions together hold MinBytes, on an error, or
// after MaxWait.
func (s *Store) Fetch(broker protocol.BrokerID, req *protocol.Fetch) {
	f := s.session(req)
	f.waiting, f.arrived = req, s.env.Clock.Now()
	if !req.Same || !f.watching || f.broker != broker {
		f.broker = broker
		f.scan()
	} else if len(f.ready) > 0 {
		f.rescanReady()
	}
	if len(req.Partitions) == 0 || f.satisfied() {
		f.complete()
		return
	}
	if !f.watching {
		f.watch()
	}
	f.maxWait.SetAfter(req.MaxWait)
}

func (s *Store) session(req *protocol.Fetch) *session {
	if req.Session == 0 || s.sessions[req.Session-1].waiting != nil {
		f := &session{store: s}
		f.maxWait, f.ready = s.env.Clock.NewTimer(f.complete), f.fewReady[:0]
		f.maxWait.SetRank(s.env.Clock.NewRank(sim.FetchWaits))
		s.sessions = append(s.sessions, f)
		req.Session = len(s.sessions)
	}
	return s.sessions[req.Session-1]
}

func (s *Store) logOf(p *protocol.FetchPartition) *Log {
	if logs := s.topics[p.Topic].Logs; int(p.Partition) < len(logs) {
		return logs[p.Partition]
	}
	return nil
}

func (f *session) scan() {
	f.unwatch()
	f.ready = f.ready[:0]
	for i := range int32(len(f.waiting.Partitions)) {
		if !f.drained(i) {
			f.ready = append(f.ready, i)
		}
	}
	f.sortReady()
}

func (f *session) rescanReady() {
	kept := f.ready[:0]
	for _, i := range f.ready {
		if !f.drained(i) {
			kept = append(kept, i)
		}
	}
	f.ready = kept
	f.sortReady()
}

// drained reports whether a partition has neither records nor an error to give.
func (f *session) drained(index int32) bool {
	p := &f.waiting.Partitions[index]
	l := f.store.logOf(p)
	return l != nil && l.leader == f.broker && l.end == p.Offset
}

func (f *session) sortReady() {
	if len(f.ready) > 1 {
		slices.SortFunc(f.ready, f.byRank)
	}
}

func (f *session) byRank(i, j int32) int {
	return cmp.Compare(f.waiting.Partitions[i].Rank, f.waiting.Partitions[j].Rank)
}

func (f *session) watch() {
	f.watching = true
	partitions := f.waiting.Partitions
	for i := range partitions {
		l, w := f.store.logOf(&partitions[i]), watcher{f, f.round, int32(i)}
		if n := len(l.watchers); n > 0 && l.watchers[n-1].session == f {
			l.watchers[n-1] = w
			continue
		}
		if len(l.watchers) == cap(l.watchers) {
			l.watchers = slices.DeleteFunc(l.watchers, watcher.void)
			l.watchers = slices.Grow(l.watchers, len(l.watchers))
		}
		l.watchers = append(l.watchers, w)
	}
}

func (f *session) unwatch() { f.round, f.watching = f.round+1, false }

// mostUnheeded is how many partitions a session keeps news of between fetches.
const mostUnheeded = 8

// notify tells the log's watchers that it has changed. A session that is not
// waiting soon stops watching, so a client that never returns costs nothing.
func (l *Log) notify() {
	kept := l.watchers[:0]
	for _, w := range l.watchers {
		if w.void() {
			continue
		}
		f := w.session
		switch {
		case f.waiting != nil:
			kept = append(kept, w)
			f.wake(w.index)
		case len(f.ready) < mostUnheeded && !slices.Contains(f.ready, w.index):
			kept, f.ready = append(kept, w), append(f.ready, w.index)
		default:
			f.unwatch()
		}
	}
	l.watchers = kept
}

func (f *session) wake(index int32) {
	if len(f.ready) == 0 {
		f.ready = append(f.ready, index)
	} else if i, found := slices.BinarySearchFunc(f.ready, index, f.byRank); !found {
		f.ready = slices.Insert(f.ready, i, index)
	}
	if !f.woken {
		f.woken, f.store.woken = true, append(f.store.woken, f)
	}
}

func (f *session) tryComplete() {
	if f.waiting != nil && f.satisfied() {
		f.complete()
	}
}

// maxBytes is the lower of the client's and the broker's fetch.max.bytes.
func (f *session) maxBytes() int64 {
	return int64(min(f.waiting.MaxBytes, f.store.env.Config.FetchMaxBytes))
}

// satisfied follows DelayedFetch: each partition counts up to its own limit.
func (f *session) satisfied() bool {
	req := f.waiting
	missing, first := min(int64(req.MinBytes), f.maxBytes()), true
	for _, i := range f.ready {
		p := &req.Partitions[i]
		l := f.store.logOf(p)
		if err, _ := l.check(f.broker, p.Offset); err != protocol.None {
			return true
		}
		end := l.readableEnd(req.ReadCommitted)
		if p.Offset >= end {
			continue
		}
		// A reader in an older segment is never kept waiting.
		if first && missing <= batchHeader || l.segmentEnd(p.Offset) < end {
			return true
		}
		limit := int64(req.MaxPartitionBytes)
		if first {
			limit = max(limit, int64(l.batchOf(p.Offset).bytes))
		}
		missing, first = missing-min(l.position(end)-l.position(p.Offset), limit), false
	}
	return missing <= 0
}

// complete fills the partitions in order, each up to its own limit and what is
// left of the request's.
func (f *session) complete() {
	req, left, first := f.waiting, f.maxBytes(), true
	f.waiting = nil
	f.maxWait.Stop()
	req.Reply = req.Reply[:0]
	for _, i := range f.ready {
		p := &req.Partitions[i]
		l := f.store.logOf(p)
		if err, cause := l.check(f.broker, p.Offset); err != protocol.None {
			req.Reply = append(req.Reply, protocol.Fetched{Index: int(i), Err: err, From: p.Offset, To: p.Offset, Cause: cause})
			continue
		}
		to, bytes := l.read(p.Offset, l.readableEnd(req.ReadCommitted), min(left, int64(req.MaxPartitionBytes)), first)
		if to > p.Offset {
			req.Reply = append(req.Reply, protocol.Fetched{Index: int(i), From: p.Offset, To: to, Records: l})
			left, first = max(left-bytes, 0), false
		}
	}
	req.Routine = len(req.Reply) == 0
	req.Respond(protocol.None, 0)
}

// check returns the error that a fetch would get from a log, which may be nil.
func (l *Log) check(broker protocol.BrokerID, offset int64) (protocol.ErrorCode, sim.EventID) {
	switch {
	case l == nil:
		return protocol.UnknownTopicOrPartition, 0
	case l.leader != broker:
		return protocol.NotLeaderOrFollower, l.leaderCause
	case offset < l.start || offset > l.end:
		return protocol.OffsetOutOfRange, l.deletedBy(offset)
	}
	return protocol.None, 0
}

// read returns how far whole batches of one segment reach within a limit, and
// the bytes sent. A broker cuts at the limit, so those include a partial batch
// that the client throws away. atLeastOne sends the first batch whatever its size.
func (l *Log) read(from, end, limit int64, atLeastOne bool) (to, bytes int64) {
	if from >= end {
		return from, 0
	}
	end = min(end, l.segmentEnd(from))
	start := l.position(from)
	if bytes = l.position(end) - start; bytes <= limit {
		return end, bytes
	}
	if firstBatch := int64(l.batchOf(from).bytes); firstBatch > limit {
		if !atLeastOne {
			return from, 0
		}
		limit = firstBatch
	}
	batchEnds := func(offset int64) int64 { return l.position(offset) + int64(l.batchOf(offset).bytes) }
	end = min(end, from+limit/recordOverhead+1)
	return search(from, end, func(offset int64) bool { return batchEnds(offset)-start > limit }), limit
}
