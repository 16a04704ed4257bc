// Package cluster wires brokers and coordinators together. It routes requests,
// decides who leads each partition, coordinates transactions, and carries out
// the steps of a scenario that act on Kafka itself.
package cluster

import (
	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/group"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Env is what a cluster needs from the run.
type Env struct {
	Clock     *sim.Clock
	Trace     *trace.Trace
	Network   *network.Network
	Keys      *protocol.Keys
	Scenario  *spec.Scenario
	Assignors map[string]assignors.Assignor
	OnCommit  func(protocol.Commit)
	// OnProduce hears of each record. If it is nil, the trace skips one id instead.
	OnProduce func(id protocol.RecordID, key protocol.Key, cause sim.EventID)
}

// Cluster is the brokers of one run.
type Cluster struct {
	env         Env
	config      config.Broker
	store       *broker.Store
	coordinator *group.Coordinator
	groupConfig map[string]config.Group

	nodes []*node
	// registered lists the brokers that the controller believes to be alive.
	registered []protocol.BrokerID
	// offsetsLeaders has an entry for each partition of __consumer_offsets.
	offsetsLeaders []leadership
	imbalanceCheck *sim.Timer

	// topicChanged holds each topic's latest topic-changed event, by id.
	topicChanged []sim.EventID
	// metadata and partitions are sorted, and nil until needed after a change.
	metadata   []protocol.TopicMetadata
	partitions []protocol.TopicPartition

	loads []*load
	// producers counts those made so far, to name their random streams.
	producers    int
	outputs      map[output]*outputProducer
	transactions map[string]*transactionalID
}

// New starts the scenario's brokers, with its topics and initial offsets, and
// connects them to the network.
func New(env Env) *Cluster {
	c := &Cluster{
		env:          env,
		config:       config.NewBroker(env.Scenario.Broker),
		groupConfig:  map[string]config.Group{},
		outputs:      map[output]*outputProducer{},
		transactions: map[string]*transactionalID{},
	}
	c.store = broker.NewStore(broker.Env{Clock: env.Clock, Trace: env.Trace, Keys: env.Keys, Config: c.config, OnProduce: env.OnProduce})
	c.startNodes()
	for _, t := range env.Scenario.Topics {
		c.addTopic(t)
	}
	c.coordinator = group.New(group.Env{
		Clock: env.Clock, Trace: env.Trace, Seed: env.Scenario.Seed, Config: c.config,
		GroupConfig: c.configOf, Topics: c.Metadata, Assignors: env.Assignors, OnCommit: env.OnCommit,
	})
	for _, g := range env.Scenario.Groups {
		c.AddGroup(g)
	}
	env.Network.Server = c
	return c
}

// AddGroup takes in a group's broker-side settings and initial offsets.
func (c *Cluster) AddGroup(g spec.Group) {
	c.groupConfig[g.Name] = c.config.ForGroup(g.BrokerConfig)
	if len(g.Offsets) > 0 {
		c.coordinator.SetOffsets(g.Name, g.Offsets, 0)
	}
}

func (c *Cluster) configOf(group string) config.Group {
	if cfg, ok := c.groupConfig[group]; ok {
		return cfg
	}
	return c.config.Group
}

// Apply carries out a step that acts on the cluster. If the step cannot apply
// or Kafka turns it down, an ignored or refused event says why.
func (c *Cluster) Apply(action spec.Action, cause sim.EventID) {
	switch a := action.(type) {
	case spec.Produce:
		c.startLoad(a, cause)
	case spec.StopProducing:
		if !c.stopLoads(func(l *load) bool { return l.step.Name == a.Name || l.step.Topic == a.Name }) {
			c.ignore(cause, "nothing is producing to %s or under that name", a.Name)
		}
	case spec.CreateTopic:
		c.createTopic(a.Topic, cause)
	case spec.AddPartitions:
		c.addPartitions(a, cause)
	case spec.DeleteRecords:
		c.deleteRecords(a, cause)
	case spec.ResetOffsets:
		c.resetOffsets(a, cause)
	case spec.DeleteGroup:
		c.deleteGroup(a, cause)
	case spec.RemoveMember:
		c.removeMember(a, cause)
	case spec.StopBroker:
		c.stopBroker(a.Broker, cause)
	case spec.CrashBroker:
		c.crashBroker(a.Broker, cause)
	case spec.StartBroker:
		c.startBroker(a.Broker, cause)
	default:
		panic("cluster: not a step on the cluster: " + string(action.Verb()))
	}
}

func (c *Cluster) ignore(cause sim.EventID, format string, args ...any) {
	c.env.Trace.Emit(trace.Event{Kind: trace.Ignored, Cause: cause, Text: trace.Say("The step is ignored: "+format, args...)})
}

// Coordinator returns the group coordinator, for observers.
func (c *Cluster) Coordinator() *group.Coordinator { return c.coordinator }

// Describe returns a group as its coordinator sees it.
func (c *Cluster) Describe(group string) view.Coordination {
	d := c.coordinator.Describe(group)
	d.Coordinator = c.coordinatorOf(group).leader
	return d
}

// Log returns a partition's log, or nil if there is no such partition.
func (c *Cluster) Log(tp protocol.TopicPartition) *broker.Log { return c.store.Log(tp) }

// Brokers returns the brokers in order.
func (c *Cluster) Brokers() []view.Broker {
	brokers := make([]view.Broker, len(c.nodes))
	for i, n := range c.nodes {
		brokers[i] = view.Broker{ID: n.id, Up: n.up}
	}
	return brokers
}

// Topics returns the topics, sorted by name.
func (c *Cluster) Topics() []view.Topic {
	var topics []view.Topic
	for _, m := range c.Metadata() {
		logs := make([]view.Log, len(m.Leaders))
		for i, l := range c.store.Topics()[m.ID].Logs {
			logs[i] = view.Log{TopicPartition: l.Partition(), Leader: l.Leader(), Start: l.Start(), LastStable: l.LastStable(), End: l.End()}
		}
		topics = append(topics, view.Topic{Name: m.Name, Logs: logs})
	}
	return topics
}
