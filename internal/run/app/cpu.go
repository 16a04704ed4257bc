package app

import (
	"math"
	"slices"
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
	clock time.Duration
	asOf  sim.Time
	// running is in order of finishing.
	running []*worker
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
	w.state, w.cpuDone = computing, c.clock+w.work
	i := len(c.running)
	for i > 0 && c.running[i-1].cpuDone > w.cpuDone {
		i--
	}
	c.running = slices.Insert(c.running, i, w)
	c.schedule()
}

func (c *cpu) remove(w *worker) {
	c.advance()
	i := slices.Index(c.running, w)
	c.running = slices.Delete(c.running, i, i+1)
	c.schedule()
}

// estimate is when a record will end if no other starts or ends first.
func (c *cpu) estimate(w *worker) sim.Time {
	return sim.Add(c.asOf, stretch(max(w.cpuDone-c.clock, 0), c.slowdown()))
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
	w.state, w.until = working, c.process.Now()
	w.attempted()
}

// stretch multiplies a duration, rounding up, and gives Never if that overflows.
func stretch(d time.Duration, factor float64) time.Duration {
	if long := math.Ceil(float64(d) * factor); long < float64(sim.Never/2) {
		return time.Duration(long)
	}
	return sim.Never
}
