package sim

import "math/bits"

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

// queue is a priority queue in four parts. Most entries are the network's hops,
// which come due in the order in which they were set, so a plain list holds them.
// The rest wait unsorted in a wheel, and are sorted a slot at a time.
type queue struct {
	hops lane
	// near holds the rest up to the end of slot cursor, the wheel those of the
	// slots that follow, and far those that were beyond it when they were set.
	near, far heap
	cursor    int64
	wheel     wheel
}

// first returns the entry that is due first, or nil. It is valid until the queue changes.
func (q *queue) first() *entry {
	hop := q.hops.first()
	if len(q.near) == 0 && (hop != nil && slotOf(hop.at) <= q.cursor || !q.advance()) {
		return hop
	}
	if hop != nil && hop.before(q.near[0]) {
		return hop
	}
	return &q.near[0]
}

// advance moves the next slot's entries to near, and reports whether there was one.
func (q *queue) advance() bool {
	slot := q.wheel.next(q.cursor)
	if len(q.far) > 0 && slotOf(q.far[0].at) <= slot {
		slot = slotOf(q.far[0].at)
		for len(q.far) > 0 && slotOf(q.far[0].at) == slot {
			q.near.push(q.far[0])
			q.far.drop()
		}
	} else if slot == noSlot {
		return false
	}
	q.cursor = slot
	q.wheel.drain(slot, &q.near)
	return true
}

// drop removes the entry that first returned.
func (q *queue) drop(first *entry) {
	if len(q.near) > 0 && first == &q.near[0] {
		q.near.drop()
	} else {
		q.hops.drop()
	}
}

func (q *queue) push(e entry, now Time) {
	switch slot := slotOf(e.at); {
	case e.at-now < slotLength && q.hops.takes(e):
		q.hops.push(e)
	case slot <= q.cursor:
		q.near.push(e)
	case slot-q.cursor < slots:
		q.wheel.add(slot, e)
	default:
		q.far.push(e)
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
