package app

import (
	"fmt"
	"strconv"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/ledger"
	"github.com/kafkasim/kafkasim/internal/run/offsetset"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Env is what applications run in.
type Env struct {
	Clock     *sim.Clock
	Network   *network.Network
	Trace     *trace.Trace
	Keys      *protocol.Keys
	Seed      int64
	Services  []spec.Service
	Assignors map[string]assignors.Assignor
	Ledger    *ledger.Ledger
	// Records asks for a processed event for each record.
	Records bool
}

// An ExitFunc hears that a process has ended by itself: after close(), or a
// failure. It is not called for Crash, and never before Start has returned.
type ExitFunc func(failed bool, closed sim.EventID)

// World holds what outlives a process: machines, services and databases.
type World struct {
	env      Env
	machines map[string]*machine
	services map[string]*service
	// failures counts each group's failed attempts at a record that will recover.
	failures map[recordPage]*[pageSize]int32
	// written is each idempotent group's record of the inputs that have a result.
	written map[groupPartition]*offsetset.Set
	// lastToInit is who last asked for each transactional.id. It only picks the words of an error.
	lastToInit map[string]protocol.Client
}

// machine is where one consumer's processes run.
type machine struct {
	host   string
	starts int
}

// recordPage names pageSize neighbouring records, as one group sees them.
type recordPage struct {
	groupPartition
	number int64
}

const pageSize = 64

type groupPartition struct {
	group string
	protocol.TopicPartition
}

// NewWorld returns a world in which nothing runs yet.
func NewWorld(env Env) *World {
	w := &World{
		env: env, machines: map[string]*machine{}, services: map[string]*service{},
		failures: map[recordPage]*[pageSize]int32{}, written: map[groupPartition]*offsetset.Set{},
		lastToInit: map[string]protocol.Client{},
	}
	for _, s := range env.Services {
		w.services[s.Name] = &service{Service: s, clock: env.Clock}
	}
	return w
}

// newThread puts together one consumer of a process.
func (w *World) newThread(group, host string, index int, s spec.Settings, cause sim.EventID, team *Process) *App {
	name := spec.ThreadName(host, index)
	w.env.Network.Share(name, host)
	m := w.machines[host]
	if m == nil {
		n := len(w.machines)
		m = &machine{host: fmt.Sprintf("/10.0.%d.%d", n/250, n%250+1)}
		w.machines[host] = m
	}
	if index == 0 {
		m.starts++
	}
	cfg := s.Consumer(host, group).Thread(index)
	in := &instance{
		world: w, group: group, name: name, config: cfg, does: effective(spec.NewProcess(s, name)),
		process: w.env.Clock.NewProcess(), client: protocol.Client{Name: name, ID: cfg.ClientID, Host: m.host, Incarnation: m.starts, Started: cause, Library: string(cfg.Client.Name)},
	}
	in.openAccount()
	return newApp(in, team)
}

// StartConsole runs kafka-console-consumer. Unless it is given a group it makes
// up a group.id, and then does not commit.
func (w *World) StartConsole(c spec.ConsoleConsumer, cause sim.EventID, onExit ExitFunc) *Process {
	s := spec.Settings{
		Subscription: spec.Subscription{Topics: []string{c.Topic}},
		Config:       config.Properties{"client.id": "console-consumer", config.GroupID: c.Group},
		Process:      spec.ProcessKeys{},
	}
	if c.Group == "" {
		random := sim.NewRand(w.env.Seed, fmt.Sprintf("console %s at %d", c.Name, w.env.Clock.Now()))
		s.Config[config.GroupID] = "console-consumer-" + strconv.Itoa(random.IntN(100_000))
		s.Process["commit"] = string(spec.CommitNever)
	}
	if c.FromBeginning {
		s.Config["auto.offset.reset"] = string(config.Earliest)
	}
	if c.MaxMessages > 0 {
		s.Process["max-messages"] = strconv.Itoa(c.MaxMessages)
	}
	return w.Start(c.Name, c.Name, s, cause, onExit)
}

// SlowService stretches the calls that a service begins from now on.
func (w *World) SlowService(step spec.SlowService) {
	s := w.services[step.Service]
	s.factor = step.Factor
	s.slowUntil = sim.Never
	if step.For > 0 {
		s.slowUntil = sim.Add(w.env.Clock.Now(), step.For)
	}
}

// failuresOf returns a record's count. Pages keep that to four bytes a record
// even if every record fails.
func (w *World) failuresOf(group string, id protocol.RecordID) *int32 {
	page := recordPage{groupPartition{group, id.TopicPartition}, id.Offset / pageSize}
	if w.failures[page] == nil {
		w.failures[page] = new([pageSize]int32)
	}
	return &w.failures[page][id.Offset%pageSize]
}

func (w *World) writtenBy(group string, tp protocol.TopicPartition) *offsetset.Set {
	set := w.written[groupPartition{group, tp}]
	if set == nil {
		set = &offsetset.Set{}
		w.written[groupPartition{group, tp}] = set
	}
	return set
}
