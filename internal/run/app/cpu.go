package app

import (
	"container/heap"
	"math"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// cpu shares a process's cores evenly among the records that are running.
type cpu struct {
	process *sim.Process
	cores   int
	timer   *sim.Timer
	// clock is the CPU time that a record running all along would have had by
	// the instant asOf. Every running record gains at that same rate.
	clock   time.Duration
	asOf    sim.Time
	running byFinish
	begun   int64
}

// slice is a worker's share of the cpu.
type slice struct {
	// ends is the reading of the cpu's clock at which the work ends. Of two that
	// end together, the one that began first goes first.
	ends  time.Duration
	order int64
	index int
}

// byFinish is a heap, with the worker that finishes first on top.
type byFinish []*worker

func (h byFinish) Len() int { return len(h) }

func (h byFinish) Less(i, j int) bool {
	x, y := &h[i].slice, &h[j].slice
	return x.ends < y.ends || x.ends == y.ends && x.order < y.order
}

func (h byFinish) Swap(i, j int) {
	h[i], h[j] = h[j], h[i]
	h[i].slice.index, h[j].slice.index = i, j
}

func (h *byFinish) Push(w any) { *h = append(*h, w.(*worker)) }

func (h *byFinish) Pop() any {
	w := (*h)[len(*h)-1]
	*h = (*h)[:len(*h)-1]
	return w
}

func newCPU(process *sim.Process, cores int) *cpu {
	c := &cpu{process: process, cores: cores}
	c.timer = process.NewTimer(c.finishFirst)
	process.OnThaw(func(sim.Time) {
		c.asOf = process.Now()
		c.schedule()
	})
	return c
}

// slowdown is how many times longer work takes than on a core of its own.
func (c *cpu) slowdown() float64 { return max(float64(len(c.running))/float64(c.cores), 1) }

func (c *cpu) advance() {
	if _, _, frozen := c.process.Frozen(); !frozen {
		now := c.process.Now()
		c.clock += time.Duration(float64(now-c.asOf) / c.slowdown())
		c.asOf = now
	}
}

func (c *cpu) add(w *worker) {
	c.advance()
	c.begun++
	w.state = computing
	w.slice = slice{ends: c.clock + w.work, order: c.begun, index: len(c.running)}
	heap.Push(&c.running, w)
	c.schedule()
}

func (c *cpu) remove(w *worker) {
	c.advance()
	heap.Remove(&c.running, w.slice.index)
	c.schedule()
}

// estimate is when a record will end if no other starts or ends first.
func (c *cpu) estimate(w *worker) sim.Time {
	return sim.Add(c.asOf, stretch(max(w.slice.ends-c.clock, 0), c.slowdown()))
}

func (c *cpu) schedule() {
	if len(c.running) == 0 {
		c.timer.Stop()
	} else {
		c.timer.Set(c.estimate(c.running[0]))
	}
}

func (c *cpu) finishFirst() {
	w := c.running[0]
	c.remove(w)
	w.state = working
	w.until = c.process.Now()
	w.attempted()
}

// stretch multiplies a duration, rounding up, and gives Never if that overflows.
func stretch(d time.Duration, factor float64) time.Duration {
	if long := math.Ceil(float64(d) * factor); long < float64(sim.Never/2) {
		return time.Duration(long)
	}
	return sim.Never
}
