package sim

import (
	"math/bits"
	"time"
)

type entry struct {
	at    Time
	turn  turn
	timer *Timer
}

// current reports whether the timer is still set as it was for this entry.
func (e entry) current() bool { return e.timer.turn == e.turn && e.timer.at == e.at }

// precedes returns 1 if e is due before f, and else 0. It has no branch for the
// processor to guess wrongly.
func (e entry) precedes(f entry) uint64 {
	_, borrow := bits.Sub64(uint64(e.turn), uint64(f.turn), 0)
	_, borrow = bits.Sub64(uint64(e.at), uint64(f.at), borrow)
	return borrow
}

func (e entry) before(f entry) bool { return e.at < f.at || e.at == f.at && e.turn < f.turn }

// queue is a priority queue that profits from repetition. Timers set the same
// time ahead come due in the order in which they were set, so each order of
// magnitude has a plain list, and only what would break its order goes to a heap.
//
// Lane 0 has the network's hops, which are most of all entries.
type queue struct {
	lanes [lanes]lane
	heap  heap
	// slow is the first entry outside lane 0, or nil. It is in lane slowLane,
	// or in the heap if that is zero.
	slow     *entry
	slowLane int
}

// Lanes end at about 2 ms, 17 ms, 134 ms, 1 s and 9 s.
const (
	lanes         = 5
	firstLaneBits = 21
	bitsPerLane   = 3
)

func laneFor(ahead time.Duration) int {
	return (bits.Len64(uint64(ahead)>>firstLaneBits) + bitsPerLane - 1) / bitsPerLane
}

// first returns the entry that is due first, or nil. It is valid until the queue changes.
func (q *queue) first() *entry {
	if fast := q.lanes[0].first(); fast != nil && (q.slow == nil || fast.before(*q.slow)) {
		return fast
	}
	return q.slow
}

// drop removes the entry that first returned.
func (q *queue) drop(first *entry) {
	switch {
	case first != q.slow:
		q.lanes[0].drop()
		return
	case q.slowLane == 0:
		q.heap.drop()
	default:
		q.lanes[q.slowLane].drop()
	}
	q.findSlow()
}

func (q *queue) findSlow() {
	var slow *entry
	if q.slowLane = 0; len(q.heap) > 0 {
		slow = &q.heap[0]
	}
	for i := 1; i < lanes; i++ {
		if e := q.lanes[i].first(); e != nil && (slow == nil || e.before(*slow)) {
			slow, q.slowLane = e, i
		}
	}
	q.slow = slow
}

func (q *queue) push(e entry, now Time) {
	i := laneFor(e.at - now)
	if i == 0 && q.lanes[0].takes(e) {
		q.lanes[0].push(e)
		return
	}
	// Growing a list can move it, so slow is renewed if it points into that one.
	earliest := q.slow == nil || e.before(*q.slow)
	if i < lanes && q.lanes[i].takes(e) {
		if q.lanes[i].push(e); earliest || i == q.slowLane {
			q.slow, q.slowLane = q.lanes[i].first(), i
		}
	} else if q.heap.push(e); earliest || q.slowLane == 0 {
		q.slow, q.slowLane = &q.heap[0], 0
	}
}

// lane is a sorted list that grows at the back and shrinks at the front.
type lane struct {
	entries []entry
	head    int
}

func (l *lane) first() *entry {
	if l.head < len(l.entries) {
		return &l.entries[l.head]
	}
	return nil
}

func (l *lane) takes(e entry) bool {
	return len(l.entries) == 0 || l.entries[len(l.entries)-1].before(e)
}

func (l *lane) push(e entry) {
	if n := len(l.entries); n == cap(l.entries) && l.head >= n/2 {
		l.entries, l.head = l.entries[:copy(l.entries, l.entries[l.head:])], 0
	}
	l.entries = append(l.entries, e)
}

func (l *lane) drop() {
	if l.head++; l.head == len(l.entries) {
		l.entries, l.head = l.entries[:0], 0
	}
}

// heap is a binary heap with the first entry on top.
type heap []entry

func (h *heap) push(e entry) {
	*h = append(*h, e)
	h.raise(len(*h)-1, e)
}

// raise puts e in the gap at i, or as far above it as it belongs.
func (h heap) raise(i int, e entry) {
	for i > 0 && e.before(h[(i-1)/2]) {
		h[i], i = h[(i-1)/2], (i-1)/2
	}
	h[i] = e
}

// drop sinks the gap to the bottom before filling it, as the last entry nearly
// always belongs there.
func (h *heap) drop() {
	all, last := *h, len(*h)-1
	gap := 0
	for child := 1; child < last; child = 2*gap + 1 {
		child += int(all[child+1].precedes(all[child]))
		all[gap], gap = all[child], child
	}
	all.raise(gap, all[last])
	*h = all[:last]
}
