package engine

import (
	"github.com/kafkasim/kafkasim/internal/run/app"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// group is a group as the scenario declares it.
type group struct {
	name string
	// id is its group.id at the coordinator, which is usually its name.
	id        string
	settings  spec.Settings
	consumers []*consumer
	reads     interests
	errors    int64
}

// consumer is a declared consumer, which outlives its processes.
type consumer struct {
	name  string
	group *group
	// settings are for the next start.
	settings spec.Settings
	// console is set for kafka-console-consumer, which has no settings.
	console *spec.ConsoleConsumer

	// process is nil unless one is alive; ended then says how the last one went.
	process *process
	ended   view.Life
	// restart starts the next process, after a failure or in a roll.
	restart *sim.Timer
	// turn is the roll that has taken the consumer down, until it is back.
	turn *roll

	// cutBy is the step that cut it off, while it is.
	cutBy            sim.EventID
	heal, endOfDelay *sim.Timer
}

// process is one run of a consumer.
type process struct {
	*app.App
	settings spec.Settings
	stopping bool
	thawsAt  sim.Time
	// successor is a start that waits for close() to end.
	successor sim.EventID
}

func (r *Run) declare(s spec.Group) *group {
	g := &group{name: s.Name, id: s.Consumer("", s.Name).GroupID, settings: s.Settings, reads: newInterests()}
	r.groups, r.groupsBy[g.name] = append(r.groups, g), g
	r.ledger.Declare(g.name)
	r.follow(g, s.Subscription)
	for _, c := range s.Consumers {
		r.enrol(g, c.Name, c.Settings)
	}
	return g
}

func (r *Run) enrol(g *group, name string, settings spec.Settings) *consumer {
	c := &consumer{name: name, group: g, settings: settings, ended: view.NotStarted}
	g.consumers, r.consumers[name] = append(g.consumers, c), c
	r.ledger.Declare(g.name, name)
	r.follow(g, settings.Subscription)
	return c
}

// follow tells observers that a group means to read something.
func (r *Run) follow(g *group, s spec.Subscription) {
	g.reads.add(s)
	r.ledger.Follow(g.name, s.Topics...)
}

// resolve returns the consumers that a step names, each once. A name that does
// not exist yet gives an ignored event.
func (r *Run) resolve(verb spec.Verb, who spec.Who) []*consumer {
	var found []*consumer
	seen := map[*consumer]bool{}
	for _, name := range who {
		var named []*consumer
		if c := r.consumers[name]; c != nil {
			named = []*consumer{c}
		} else if g := r.groupsBy[name]; g != nil {
			named = g.consumers
		}
		if len(named) == 0 {
			r.ignore(verb, name, nil, "no consumer goes by that name yet")
		}
		for _, c := range named {
			if !seen[c] {
				seen[c], found = true, append(found, c)
			}
		}
	}
	return found
}

func (c *consumer) life() view.Life {
	if c.process == nil {
		return c.ended
	}
	life, _, _ := c.process.View()
	return life
}

func (c *consumer) closing() bool {
	return c.process != nil && (c.process.stopping || c.life() == view.Closing)
}

func (c *consumer) restartDue() sim.Time {
	if c.restart == nil {
		return sim.Never
	}
	return c.restart.Due()
}

func cancel(t *sim.Timer) {
	if t != nil {
		t.Stop()
	}
}
