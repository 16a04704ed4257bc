package engine

import (
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// roll is a rolling deploy in progress.
type roll struct {
	*supervisor
	plan  spec.Roll
	cause sim.EventID
	// waiting have not had their turn; down counts those that are having it.
	waiting []*consumer
	down    int
}

func (s *supervisor) startRoll(a spec.Roll, consumers []*consumer) {
	if len(consumers) == 0 {
		return
	}
	a.Batch = max(a.Batch, 1)
	text := trace.Say("A rolling deploy of %s begins, %d at a time", wording.Count(len(consumers), "consumer"), a.Batch)
	if change := describeChange(a.Change); change != noChange {
		text = trace.Say("%s, to start them with %s", text, change)
	}
	cause := s.step(consumers[0].group.name, "%s", text)
	(&roll{supervisor: s, plan: a, cause: cause, waiting: consumers}).nextBatch()
}

func (r *roll) nextBatch() {
	for r.down < r.plan.Batch && len(r.waiting) > 0 {
		c := r.waiting[0]
		r.waiting = r.waiting[1:]
		r.takeDown(c)
	}
}

// takeDown gives a consumer its turn. As a deploy would, it replaces one that
// has crashed or failed, but starts none that was meant to be off.
func (r *roll) takeDown(c *consumer) {
	c.settings = c.settings.With(r.plan.Change)
	ignored := trace.Event{Kind: trace.Ignored, Cause: r.cause}
	if c.turn != nil {
		r.tell(c, ignored, "The deploy passes over %s, which another deploy is restarting")
		return
	}
	off := c.process == nil && (c.ended == view.NotStarted || c.ended == view.Stopped) && c.restartDue() == sim.Never
	if off || c.process != nil && c.process.stopping && c.process.successor == nil {
		r.tell(c, ignored, "The deploy passes over %s, which is not meant to be running")
		return
	}
	c.turn = r
	r.down++
	switch step := (trace.Event{Kind: trace.Step, Cause: r.cause}); {
	case c.process == nil:
		r.bringBack(c, r.cause)
	case r.plan.Kill:
		r.kill(c, r.tell(c, step, "%s is killed by the deploy, and tells nobody"))
	case !c.process.stopping:
		r.shutDown(c, r.tell(c, step, "%s is told to stop by the deploy"))
	}
}

func (r *roll) bringBack(c *consumer, cause sim.EventID) {
	r.restartIn(c, r.plan.Down, trace.Event{Cause: cause}, "%s is started again by the deploy")
}

// leaveRoll ends the consumer's turn in a roll, if it is having one.
func (c *consumer) leaveRoll() {
	r := c.turn
	if r == nil {
		return
	}
	c.turn = nil
	r.down--
	if r.down == 0 && len(r.waiting) > 0 {
		r.clock.After(r.plan.Wait, r.nextBatch)
	}
}
