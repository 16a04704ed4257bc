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
	run   *Run
	step  spec.Roll
	cause sim.EventID
	// waiting have not had their turn; down counts those that are having it.
	waiting []*consumer
	down    int
}

func (r *Run) startRoll(a spec.Roll) {
	consumers := r.resolve(a.Verb(), a.Who)
	if len(consumers) == 0 {
		return
	}
	a.Batch = max(a.Batch, 1)
	text := trace.Say("A rolling deploy of %s begins, %d at a time", wording.Count(len(consumers), "consumer"), a.Batch)
	if change := describeChange(a.Change); change != noChange {
		text = trace.Say("%s, to start them with %s", text, change)
	}
	cause := r.trace.Emit(trace.Event{Kind: trace.Step, Group: consumers[0].group.name, Text: text})
	(&roll{run: r, step: a, cause: cause, waiting: consumers}).nextBatch()
}

func (l *roll) nextBatch() {
	for l.down < l.step.Batch && len(l.waiting) > 0 {
		c := l.waiting[0]
		l.waiting = l.waiting[1:]
		l.takeDown(c)
	}
}

// takeDown gives a consumer its turn. As a deploy would, it replaces one that
// has crashed or failed, but starts none that was meant to be off.
func (l *roll) takeDown(c *consumer) {
	r := l.run
	c.settings = c.settings.With(l.step.Change)
	ignored := trace.Event{Kind: trace.Ignored, Cause: l.cause}
	if c.turn != nil {
		r.tell(c, ignored, "The deploy passes over %s, which another deploy is restarting")
		return
	}
	off := c.process == nil && (c.ended == view.NotStarted || c.ended == view.Stopped) && c.restartDue() == sim.Never
	if off || c.process != nil && c.process.stopping && c.process.successor == 0 {
		r.tell(c, ignored, "The deploy passes over %s, which is not meant to be running")
		return
	}
	c.turn = l
	l.down++
	switch step := (trace.Event{Kind: trace.Step, Cause: l.cause}); {
	case c.process == nil:
		l.bringBack(c, l.cause)
	case l.step.Kill:
		r.kill(c, r.tell(c, step, "%s is killed by the deploy, and tells nobody"))
	case !c.process.stopping:
		r.shutDown(c, r.tell(c, step, "%s is told to stop by the deploy"))
	}
}

func (l *roll) bringBack(c *consumer, cause sim.EventID) {
	l.run.restartIn(c, l.step.Down, trace.Event{Cause: cause}, "%s is started again by the deploy")
}

// leaveRoll ends the consumer's turn in a roll, if it is having one.
func (c *consumer) leaveRoll() {
	l := c.turn
	if l == nil {
		return
	}
	c.turn = nil
	if l.down--; l.down == 0 && len(l.waiting) > 0 {
		l.run.clock.After(l.step.Wait, l.nextBatch)
	}
}
