package app

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// task is a record in the pool.
type task struct {
	record    client.Record
	partition *partition
	state     taskState
	failures  int
	// worker goes with taskRunning, and backoff with taskBackingOff.
	worker  *worker
	backoff *sim.Timer
	// prev and next list the partition's unfinished tasks, by offset.
	prev, next *task
	// behind is the next task in the lane.
	behind *task
}

type taskState uint8

const (
	// taskWaiting: for its turn in its lane, or for a worker.
	taskWaiting taskState = iota
	taskDebouncing
	taskRunning
	// taskBackingOff: it has given up its worker, and keeps its lane.
	taskBackingOff
	// taskDropped: it is never worked on, but still keeps a commit from passing it.
	taskDropped
)

// retrying reports whether the task has failed, and waits to be tried again.
func (t *task) retrying() bool {
	return t.state == taskBackingOff || t.state == taskRunning && t.worker.state == backingOff
}

func (p *partition) append(t *task) {
	t.prev = p.last
	if p.last == nil {
		p.first = t
	} else {
		p.last.next = t
	}
	p.last = t
}

func (p *partition) remove(t *task) {
	if t.prev == nil {
		p.first = t.next
	} else {
		t.prev.next = t.next
	}
	if t.next == nil {
		p.last = t.prev
	} else {
		t.next.prev = t.prev
	}
}

// lanes decides which tasks may begin. Records that must keep their order
// share a lane, and a lane has one record in progress at a time.
type lanes struct {
	model spec.Model
	// last holds the last task of each lane that has any.
	last map[lane]*task
	// ready holds the first task of each lane until a worker is free.
	ready []*task
}

type lane struct {
	partition *partition
	key       protocol.Key
}

// of is all that tells the models apart. Records without a key count as having the same one.
func (ls *lanes) of(t *task) (l lane, ordered bool) {
	switch ls.model {
	case spec.PartitionKeys:
		return lane{t.partition, t.record.Key}, true
	case spec.Keys:
		return lane{key: t.record.Key}, true
	case spec.Unordered:
		return lane{}, false
	default:
		return lane{partition: t.partition}, true
	}
}

// enter puts a task at the back of its lane.
func (ls *lanes) enter(t *task) {
	if l, ordered := ls.of(t); ordered {
		ahead := ls.last[l]
		ls.last[l] = t
		if ahead != nil {
			ahead.behind = t
			return
		}
	}
	ls.makeReady(t)
}

// leave lets the next task in a lane go.
func (ls *lanes) leave(t *task) {
	if t.behind != nil {
		ls.makeReady(t.behind)
		t.behind = nil
	} else if l, ordered := ls.of(t); ordered {
		delete(ls.last, l)
	}
}

func (ls *lanes) makeReady(t *task) { ls.ready = append(ls.ready, t) }
