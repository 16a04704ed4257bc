package sim

import "time"

type entry struct {
	at    Time
	seq   uint64
	timer *Timer
}

func (e *entry) before(f *entry) bool {
	return e.at < f.at || e.at == f.at && e.seq < f.seq
}

// soon is the horizon of the queue's fast lane.
const soon = 2 * time.Millisecond

// queue is a priority queue in two parts. Most entries are network hops, which
// arrive already in order and go through a plain FIFO; the rest use a heap.
type queue struct {
	fifo []entry
	head int
	heap []entry
}

func (q *queue) empty() bool { return q.head == len(q.fifo) && len(q.heap) == 0 }

func (q *queue) fifoFirst() bool {
	return q.head < len(q.fifo) && (len(q.heap) == 0 || q.fifo[q.head].before(&q.heap[0]))
}

func (q *queue) first() *entry {
	if q.fifoFirst() {
		return &q.fifo[q.head]
	}
	return &q.heap[0]
}

func (q *queue) push(e entry, now Time) {
	n := len(q.fifo)
	if e.at-now > soon || q.head < n && e.before(&q.fifo[n-1]) {
		q.pushHeap(e)
		return
	}
	if n == cap(q.fifo) && q.head >= n/2 {
		q.fifo, q.head = q.fifo[:copy(q.fifo, q.fifo[q.head:])], 0
	}
	q.fifo = append(q.fifo, e)
}

func (q *queue) pop() entry {
	e, _ := q.popBefore(Never)
	return e
}

func (q *queue) popBefore(end Time) (entry, bool) {
	if q.fifoFirst() {
		e := q.fifo[q.head]
		if e.at >= end {
			return entry{}, false
		}
		if q.head++; q.head == len(q.fifo) {
			q.fifo, q.head = q.fifo[:0], 0
		}
		return e, true
	}
	if len(q.heap) == 0 || q.heap[0].at >= end {
		return entry{}, false
	}
	return q.popHeap(), true
}

const arity = 4

func (q *queue) pushHeap(e entry) {
	q.heap = append(q.heap, e)
	h, i := q.heap, len(q.heap)-1
	for i > 0 {
		parent := (i - 1) / arity
		if !e.before(&h[parent]) {
			break
		}
		h[i], i = h[parent], parent
	}
	h[i] = e
}

func (q *queue) popHeap() entry {
	n := len(q.heap) - 1
	top, last := q.heap[0], q.heap[n]
	q.heap = q.heap[:n]
	h, i := q.heap, 0
	for child := 1; child < n; child = arity*i + 1 {
		least := child
		for c := child + 1; c < min(child+arity, n); c++ {
			if h[c].before(&h[least]) {
				least = c
			}
		}
		if !h[least].before(&last) {
			break
		}
		h[i], i = h[least], least
	}
	if n > 0 {
		h[i] = last
	}
	return top
}
