// Package counterexample turns a broken invariant into a scenario that acts it out.
package counterexample

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
	"github.com/kafkasim/kafkasim/internal/assignor/invariant"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
)

const (
	groupName = "readers"
	// settle is long enough for a rebalance under either protocol.
	settle   = 15 * time.Second
	interval = settle + 5*time.Second
	maxSeeds = 500
)

// Scenario plays the violation's history, and expects the same owners after each
// rebalance. own holds the user's assignors.
func Scenario(v *invariant.Violation, own []assignors.Assignor) *spec.Scenario {
	s := build(v, true)
	// Member ids are random, and a broker-side assignor orders members by them.
	for s.Seed = 1; s.Seed <= maxSeeds; s.Seed++ {
		run := engine.New(s, engine.Options{Assignors: own})
		if run.AdvanceTo(s.Duration); run.Err() != nil {
			break
		}
		if len(run.Failures()) == 0 {
			return s
		}
	}
	// The assignor is invalid or never settles, so there are no owners to expect.
	return build(v, false)
}

func build(v *invariant.Violation, expectOwners bool) *spec.Scenario {
	start := v.History.Start
	s := &spec.Scenario{
		Title: fmt.Sprintf("%s breaks %s", v.Assignor.Name(), v.Invariant.Name()), About: "The promise: " + v.Invariant.Meaning(),
		Duration: time.Duration(len(v.Played)) * interval, Seed: 1, Brokers: 1,
	}
	g := spec.Group{Name: groupName, Settings: spec.Settings{Config: choose(v.Assignor, s)}}
	g.Subscription.Topics = slices.Sorted(maps.Keys(start.Topics))
	add := func(at sim.Time, a spec.Action) { s.Steps = append(s.Steps, spec.Step{At: at, Action: a}) }
	join := func(at sim.Time, m assignors.Member) {
		settings := spec.Settings{Subscription: spec.Subscription{Topics: m.Topics}, Config: g.Config}
		g.Consumers = append(g.Consumers, spec.Consumer{Name: m.ID, Settings: settings})
		add(at, spec.Start{Who: spec.Who{m.ID}})
	}

	add(0, spec.Say{Text: v.History.String()})
	for _, topic := range g.Subscription.Topics {
		s.Topics = append(s.Topics, spec.Topic{Name: topic, Partitions: start.Topics[topic]})
		add(0, spec.Produce{Topic: topic, Rate: 4, Partition: spec.RoundRobin, Size: 100})
	}
	for _, m := range start.Members {
		join(0, m)
	}
	for i, r := range v.Played {
		at := time.Duration(i) * interval
		switch c := r.Cause.(type) {
		case history.Join:
			join(at, c.Member)
		case history.Leave:
			add(at, spec.Stop{Who: spec.Who{c.ID}})
		case history.Grow:
			g.Config["metadata.max.age.ms"] = "1000" // or new partitions go unseen for minutes
			add(at, spec.AddPartitions{Topic: c.Topic, To: c.To})
		}
		if expectOwners {
			add(at+settle, owners(r.Last()))
		}
		text := "Now " + invariant.Shares(r.Last()) + "."
		if i == len(v.Played)-1 {
			text += " " + v.How
		}
		add(at+settle, spec.Say{Text: text, Pane: "partitions"})
	}
	s.Groups = []spec.Group{g}
	return s
}

// choose returns the consumer properties that select the assignor, and sets up
// the broker if it has to offer it.
func choose(a assignors.Assignor, s *spec.Scenario) config.Properties {
	name := a.Name()
	switch {
	case a.Protocol() != assignors.BrokerSide:
		return config.Properties{"partition.assignment.strategy": name}
	case name == assignors.ServerRange().Name():
		name = assignors.Range().Name()
	case name != assignors.Uniform().Name():
		s.Broker = config.Properties{"group.consumer.assignors": name}
	}
	return config.Properties{"group.protocol": "consumer", "group.remote.assignor": name}
}

func owners(r history.Round) spec.Expect {
	expect, owners := spec.Expect{Group: groupName}, r.Owners()
	for _, p := range history.Partitions(r.Group) {
		expect.Owners = append(expect.Owners, spec.Owner{Partition: p, Consumer: owners[p]})
	}
	return expect
}
