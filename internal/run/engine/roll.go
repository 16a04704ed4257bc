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
	// replaced holds those that a surge has dealt with, whose names it does not use again.
	replaced map[*consumer]bool
}

func (s *supervisor) startRoll(a spec.Roll, consumers []*consumer) {
	if len(consumers) == 0 {
		return
	}
	a.Batch = max(a.Batch, a.Surge, 1)
	text := trace.Say("A rolling deploy of %s begins, %d at a time", wording.Count(len(consumers), "consumer"), a.Batch)
	if a.Surge > 0 {
		text = trace.Say("%s, new before old", text)
	}
	if change := describeChange(a.Change); change != noChange {
		text = trace.Say("%s, to start them with %s", text, change)
	}
	cause := s.step(consumers[0].group.name, "%s", text)
	r := &roll{supervisor: s, plan: a, cause: cause, waiting: consumers, replaced: map[*consumer]bool{}}
	if a.Surge > 0 {
		r.nextSurge()
	} else {
		r.nextBatch()
	}
}

func (r *roll) nextBatch() {
	for r.down < r.plan.Batch && len(r.waiting) > 0 {
		if c := r.next(); r.admit(c) {
			r.takeDown(c)
		}
	}
}

// next takes a consumer off the waiting list, and gives it the new settings.
func (r *roll) next() *consumer {
	c := r.waiting[0]
	r.waiting = r.waiting[1:]
	c.settings = c.settings.With(r.plan.Change)
	return c
}

// admit gives a consumer its turn, or says why not. As a deploy would, it replaces
// one that has crashed or failed, but starts none that was meant to be off.
func (r *roll) admit(c *consumer) bool {
	ignored := trace.Event{Kind: trace.Ignored, Cause: r.cause}
	if c.turn != nil {
		r.tell(c, ignored, "The deploy passes over %s, which another deploy is restarting")
		return false
	}
	off := c.process == nil && (c.ended == view.NotStarted || c.ended == view.Stopped) && c.restartDue() == sim.Never
	if off || c.retired || c.process != nil && c.process.stopping && c.process.successor == nil {
		r.tell(c, ignored, "The deploy passes over %s, which is not meant to be running")
		return false
	}
	return true
}

func (r *roll) takeDown(c *consumer) {
	c.turn = r
	r.down++
	if c.process == nil {
		r.bringBack(c, r.cause)
		return
	}
	r.end(c)
}

// end stops or kills a consumer's process.
func (r *roll) end(c *consumer) {
	step := trace.Event{Kind: trace.Step, Cause: r.cause}
	if r.plan.Kill {
		r.kill(c, r.tell(c, step, "%s is killed by the deploy, and tells nobody"))
		return
	}
	cause := r.cause
	if !c.process.stopping {
		cause = r.tell(c, step, "%s is told to stop by the deploy")
		r.shutDown(c, cause)
	}
	r.killAfter(c, r.plan.Grace, "roll.grace", cause)
}

// nextSurge starts a batch of replacements. As in Kubernetes, the batch after
// it does not wait for the old processes to finish closing.
func (r *roll) nextSurge() {
	for started := 0; started < r.plan.Batch && len(r.waiting) > 0; {
		if c := r.next(); r.admit(c) {
			r.replace(c)
			started++
		}
	}
	if len(r.waiting) > 0 {
		r.clock.After(r.plan.Wait, r.nextSurge)
	}
}

// replace starts another consumer, since two processes cannot have one name.
func (r *roll) replace(old *consumer) {
	r.replaced[old] = true
	old.retire()
	c := r.roster.vacancy(old.group, old.settings, func(c *consumer) bool { return c.gone() && !r.replaced[c] })
	r.launch(c, r.tell(c, trace.Event{Kind: trace.Step, Cause: r.cause}, "%s is started by the deploy, to replace %s", old.name))
	p := old.process
	r.clock.After(r.plan.Wait, func() {
		if p != nil && old.process == p {
			r.end(old)
		}
	})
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
