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

// queue is a priority queue that seldom has to sort. The network's hops, which
// are most of all entries, come due in the order in which they were set, and so
// do most entries that fall in one slot of the wheel. The heap takes the rest.
type queue struct {
	hops lane
	// slow is the first entry outside hops, or nil. inHeap says where it is.
	slow   *entry
	inHeap bool
	heap   heap
	wheel  wheel
}

// first returns the entry that is due first, or nil. It is valid until the queue changes.
func (q *queue) first() *entry {
	if hop := q.hops.first(); hop != nil && (q.slow == nil || hop.before(*q.slow)) {
		return hop
	}
	return q.slow
}

// drop removes the entry that first returned.
func (q *queue) drop(first *entry) {
	switch {
	case first != q.slow:
		q.hops.drop()
		return
	case q.inHeap:
		q.heap.drop()
	default:
		q.wheel.drop()
	}
	q.findSlow()
}

func (q *queue) findSlow() {
	q.slow = q.wheel.first
	if q.inHeap = len(q.heap) > 0 && (q.slow == nil || q.heap[0].before(*q.slow)); q.inHeap {
		q.slow = &q.heap[0]
	}
}

func (q *queue) pushSlow(e entry, ahead time.Duration) {
	if ahead >= wheelReach || !q.wheel.add(e) {
		q.heap.push(e)
	}
	q.findSlow()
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
