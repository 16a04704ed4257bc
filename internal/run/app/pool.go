package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// pool runs records on worker threads. Records that must keep their order
// share a lane, and a lane has one record in progress at a time.
type pool struct {
	app     *App
	workers []*worker
	idle    []*worker
	// lanes holds the last task of each lane that has any.
	lanes map[lane]*task
	// ready holds the first task of each lane until a worker is free.
	ready    taskQueue
	spare    *task
	dispatch func()
	debounce *debouncer
	// resting counts tasks that wait for a timer rather than for their turn.
	resting int

	// While a drain is under way, drained is called when draining has no more work.
	draining []*partition
	drained  func(left int)
	left     int
}

type lane struct {
	partition *partition
	key       protocol.Key
}

// task is a record in the pool.
type task struct {
	record    client.Record
	partition *partition
	// prev and next list the partition's unfinished tasks, by offset.
	prev, next *task
	// behind is the next task in the lane, and link the next in a queue.
	behind, link *task
	worker       *worker
	failures     int
	// retry is set while the task waits out a back-off without a worker.
	retry *sim.Timer
	held  bool
	// A dropped task is never worked on, but still keeps a commit from passing it.
	dropped bool
}

type taskQueue struct{ head, tail *task }

func (q *taskQueue) push(t *task) {
	if q.head == nil {
		q.head = t
	} else {
		q.tail.link = t
	}
	q.tail = t
}

func (q *taskQueue) pop() *task {
	t := q.head
	q.head, t.link = t.link, nil
	return t
}

func newPool(a *App) *pool {
	p := &pool{app: a, lanes: map[lane]*task{}}
	p.dispatch = sim.NewLoop(p.startWorkers).Run
	if a.does.Debounce > 0 {
		p.debounce = newDebouncer(p)
	}
	return p
}

// laneOf is all that tells the models apart. Records without a key count as having the same one.
func (p *pool) laneOf(t *task) (l lane, ordered bool) {
	switch p.app.does.Model {
	case spec.PartitionKeys:
		return lane{t.partition, t.record.Key}, true
	case spec.Keys:
		return lane{key: t.record.Key}, true
	case spec.Unordered:
		return lane{}, false
	}
	return lane{partition: t.partition}, true
}

func (p *pool) submit(runs []run) {
	a := p.app
	a.account.SetLoad(ledger.Working)
	for i := range runs {
		part, records := runs[i].partition, runs[i].records
		runs[i].records = nil
		for j := range records {
			if offset := records[j].Offset; part.ahead.Len() > 0 && part.ahead.Has(offset) {
				a.drop(part, 1)
				part.claim.Pass(offset)
			} else if t := p.newTask(part, &records[j]); p.debounce != nil && t.record.Key != protocol.NoKey {
				p.debounce.hold(t)
			} else {
				p.enter(t)
			}
		}
	}
	p.dispatch()
}

func (p *pool) newTask(part *partition, record *client.Record) *task {
	t := p.spare
	if t == nil {
		t = &task{}
	}
	p.spare = t.link
	*t = task{record: *record, partition: part, prev: part.last, failures: part.failuresOf(record.Offset)}
	if part.last == nil {
		part.first = t
	} else {
		part.last.next = t
	}
	part.last = t
	return t
}

// enter puts a task at the back of its lane.
func (p *pool) enter(t *task) {
	if l, ordered := p.laneOf(t); ordered {
		ahead := p.lanes[l]
		if p.lanes[l] = t; ahead != nil {
			ahead.behind = t
			return
		}
	}
	p.ready.push(t)
}

// leave lets the next task in a lane go.
func (p *pool) leave(t *task) {
	if t.behind != nil {
		p.ready.push(t.behind)
		t.behind = nil
	} else if l, ordered := p.laneOf(t); ordered {
		delete(p.lanes, l)
	}
}

func (p *pool) startWorkers() {
	a := p.app
	for p.ready.head != nil && !a.process.Dead() {
		if p.ready.head.dropped {
			p.leave(p.ready.pop())
			continue
		}
		w := p.freeWorker()
		if w == nil {
			break
		}
		t := p.ready.pop()
		t.worker, w.task = w, t
		w.begin(t.partition, &t.record, t.failures)
	}
	if a.process.Dead() {
		return
	}
	a.account.SetLoad(p.load())
	if a.inFlight == 0 && (a.batch.open || a.reachedLimit()) {
		a.wake()
	}
	if drained := p.drained; drained != nil && !slices.ContainsFunc(p.draining, busy) {
		p.draining, p.drained = nil, nil
		drained(p.left)
	}
}

func (p *pool) freeWorker() *worker {
	if n := len(p.idle); n > 0 {
		w := p.idle[n-1]
		p.idle = p.idle[:n-1]
		return w
	}
	if len(p.workers) == p.app.does.Workers {
		return nil
	}
	w := newWorker(p.app, p.ended)
	p.workers = append(p.workers, w)
	return w
}

func (p *pool) load() ledger.Load {
	does, running := &p.app.does, len(p.workers)-len(p.idle)
	switch {
	case running == 0:
		return ledger.Idle
	case does.Model == spec.PollPartitions && running < min(does.Workers, len(p.app.held)) && (does.Cores == 0 || running < does.Cores):
		return ledger.WholeBatch
	case p.app.inFlight <= running+p.resting:
		return ledger.Working
	case does.Cores > 0 && running >= does.Cores:
		return ledger.CoresFull
	case running == does.Workers:
		return ledger.WorkersFull
	case does.Model == spec.Keys || does.Model == spec.PartitionKeys:
		return ledger.FewKeys
	}
	return ledger.FewPartitions
}

func (p *pool) ended(w *worker, result outcome) {
	a, t := p.app, w.task
	t.worker, t.failures, p.idle = nil, w.failures, append(p.idle, w)
	switch part := t.partition; {
	case result == finished:
		p.leave(t)
		if a.does.Commit == spec.CommitAfterRecord {
			a.acknowledge(part, t.record.Offset)
		}
		p.finish(t)
	case part.draining:
		p.left += p.discard(part, false)
		p.leave(t)
	case !a.does.Model.KeepsPolling():
		a.retryLater(part, t.record.Offset, t.failures)
		p.leave(t)
	default:
		p.resting++
		t.retry = a.process.After(a.backoff(), func() {
			p.endBackoff(t)
			p.dispatch()
		})
	}
	p.dispatch()
}

func (p *pool) endBackoff(t *task) {
	t.retry.Stop()
	t.retry = nil
	p.resting--
	p.ready.push(t)
}

// finish takes a task off its partition's list, and ends back-pressure if that makes room.
func (p *pool) finish(t *task) {
	a, part := p.app, t.partition
	if t.prev == nil {
		part.first = t.next
	} else {
		t.prev.next = t.next
	}
	if t.next == nil {
		part.last = t.prev
	} else {
		t.next.prev = t.prev
	}
	t.link, p.spare = p.spare, t
	a.finish(part)
	if a.inFlight == a.does.MaxInFlight-1 || part.paused&byPressure != 0 && !a.full(part) {
		a.wake()
	}
}

// discard drops a partition's tasks and returns how many. Those in progress
// are spared unless all is set. The caller dispatches afterwards.
func (p *pool) discard(part *partition, all bool) (n int) {
	for t := part.first; t != nil; t = t.next {
		w := t.worker
		if t.dropped || w != nil && w.state != backingOff && !all {
			continue
		}
		switch {
		case w != nil:
			w.cancel()
			t.worker, p.idle = nil, append(p.idle, w)
			p.leave(t)
		case t.retry != nil:
			p.endBackoff(t)
		case t.held:
			p.debounce.forget(t)
		}
		t.dropped = true
		n++
	}
	p.app.drop(part, n)
	return n
}

// drain calls then when the partitions have no more work, with the number of
// records left undone. Records that have not begun are left unless all is set.
// A failed record is not tried again, and takes those that wait with it.
func (p *pool) drain(partitions []*partition, all bool, then func(left int)) {
	p.draining, p.drained, p.left = partitions, then, 0
	for _, part := range partitions {
		part.draining = true
		if !all || part.retrying() {
			p.left += p.discard(part, false)
		}
		for t := part.first; t != nil; t = t.next {
			if t.held {
				p.debounce.forget(t)
				p.enter(t)
			}
		}
	}
	p.dispatch()
}

func (p *partition) retrying() bool {
	for t := p.first; t != nil; t = t.next {
		if t.retry != nil || t.worker != nil && t.worker.state == backingOff {
			return true
		}
	}
	return false
}
