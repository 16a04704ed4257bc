package app

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// drain is the thread's wait for the work on some partitions.
type drain struct {
	// partitions shrinks as they fall idle.
	partitions []*partition
	// dropped counts the records that are left undone.
	dropped int
	then    func(dropped int)
}

// drain waits for the records in progress. Those that have not begun are left
// to the next owner, unless a commit may have passed them already. A failed
// record is not tried again, and takes those that wait with it.
func (p *pool) drain(partitions []*partition, cause sim.EventID, then func()) {
	if !slices.ContainsFunc(partitions, (*partition).busy) {
		then()
		return
	}
	p.monitor.activity = view.Draining
	p.monitor.leftPoll(cause)
	safe := p.does.Commit == spec.CommitCompleted || p.does.Commit == spec.CommitNever
	p.draining = &drain{partitions: partitions, then: func(dropped int) {
		if dropped > 0 && !safe {
			p.noteDropped(partitions, dropped, cause, setting("on-error", p.does.OnError))
		}
		then()
	}}
	for _, part := range partitions {
		part.state = draining
		if safe || part.retrying() {
			p.dropWaiting(part)
		}
		for t := part.first; t != nil; t = t.next {
			if t.state == taskDebouncing {
				p.debounce.forget(t)
				p.lanes.enter(t)
			}
		}
	}
	p.dispatch()
}

func (p *partition) retrying() bool {
	for t := p.first; t != nil; t = t.next {
		if t.retrying() {
			return true
		}
	}
	return false
}

// dropWaiting leaves a draining partition only the records in progress.
func (p *pool) dropWaiting(part *partition) {
	part.state = finishing
	p.draining.dropped += p.dropAll(part, func(t *task) bool { return t.state != taskRunning || t.retrying() })
}

func (p *pool) failedInDrain(t *task) {
	p.drop(t)
	p.draining.dropped++
	if t.partition.state == draining {
		p.dropWaiting(t.partition)
	}
}

func (p *pool) continueDrain() {
	d := p.draining
	for len(d.partitions) > 0 && !d.partitions[0].busy() {
		d.partitions = d.partitions[1:]
	}
	if len(d.partitions) == 0 {
		p.draining = nil
		d.then(d.dropped)
	}
}

func (p *pool) abandon(partitions []*partition, cause sim.EventID) {
	partitions = slices.DeleteFunc(slices.Clone(partitions), func(part *partition) bool { return !part.busy() })
	if len(partitions) == 0 {
		return
	}
	n := 0
	for _, part := range partitions {
		n += p.dropAll(part, anyTask)
	}
	p.noteDropped(partitions, n, cause, setting("on-revoke", p.does.OnRevoke))
	p.dispatch()
}

func (p *pool) beforeSeek(part *partition, cause sim.EventID) {
	if !part.busy() {
		return
	}
	p.noteDropped([]*partition{part}, part.inFlight, cause, trace.Setting{})
	first := part.first.record.Offset
	p.assignment.seekBack(part, first, p.clear(part))
	p.dispatch()
}

// clear drops the tasks of a partition that will be polled again, and returns how many.
func (p *pool) clear(part *partition) int {
	n := p.dropAll(part, anyTask)
	part.first, part.last = nil, nil
	return n
}

func anyTask(*task) bool { return true }

// dropAll drops those of a partition's tasks that match, and returns how many.
func (p *pool) dropAll(part *partition, matches func(*task) bool) (n int) {
	for t := part.first; t != nil; t = t.next {
		if t.state != taskDropped && matches(t) {
			p.drop(t)
			n++
		}
	}
	return n
}

// drop gives up on a task. One that waits in a lane leaves it when its turn comes.
func (p *pool) drop(t *task) {
	switch t.state {
	case taskRunning:
		t.worker.cancel()
		p.releaseWorker(t)
		p.lanes.leave(t)
	case taskBackingOff:
		p.endBackoff(t)
	case taskDebouncing:
		p.debounce.forget(t)
	case taskWaiting, taskDropped:
	}
	t.state = taskDropped
	p.assignment.count(t.partition, -1)
}

func (p *pool) noteDropped(partitions []*partition, n int, cause sim.EventID, by trace.Setting) {
	tps := names(partitions)
	slices.SortFunc(tps, protocol.TopicPartition.Compare)
	tps = slices.Compact(tps)
	p.emit(trace.Event{
		Kind: trace.WorkAbandoned, Cause: cause, Partitions: tps, Setting: by,
		Text: trace.Say("%s drops %v of %v", p.name, wording.Count(n, "unfinished record"), trace.Partitions(tps)),
	})
}
