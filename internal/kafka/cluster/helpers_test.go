package cluster

import (
	"fmt"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// rig is a cluster with the topic orders, and a client called a.
type rig struct {
	*Cluster
	t      *testing.T
	clock  sim.Clock
	client protocol.Client
	events []*trace.Event
	// sequence numbers Produce requests.
	sequence int64
}

// setup is what a test's cluster starts with.
type setup struct {
	Brokers int
	Broker  config.Properties
	Groups  []Group
}

func newRig(t *testing.T, partitions int, s setup) *rig {
	r := &rig{t: t}
	tr := trace.New(&r.clock)
	tr.Listen(func(e *trace.Event) { r.events = append(r.events, e) })
	r.Cluster = New(Env{
		Clock: &r.clock, Trace: tr, Network: network.New(&r.clock, tr, max(s.Brokers, 1)),
		Keys: &protocol.Keys{}, Config: config.NewBroker(s.Broker),
		Assignors: map[string]assignors.Assignor{"uniform": assignors.Uniform()},
	}, []Topic{{Name: "orders", Partitions: partitions}}, s.Groups)
	r.client = protocol.Client{Name: "a", ID: "a", Started: tr.Emit(trace.Event{Kind: trace.Step})}
	return r
}

func (r *rig) step() sim.EventID { return r.env.Trace.Emit(trace.Event{Kind: trace.Step}) }

// said checks the sentence of the latest event.
func (r *rig) said(sentence string) {
	r.t.Helper()
	r.want("the last event", r.events[len(r.events)-1].Text.String(), sentence)
}

// ask sends a request over the network and waits 10 ms for its error code.
func (r *rig) ask(broker protocol.BrokerID, req protocol.Request) protocol.ErrorCode {
	r.t.Helper()
	answered := false
	req.Header().OnReply = func() { answered = true }
	r.env.Network.Dial(r.clock.NewProcess(), r.client, broker).Send(req, time.Minute)
	if r.wait(10 * time.Millisecond); !answered {
		r.t.Fatalf("no reply to %s", req.API())
	}
	return req.Header().Err
}

func (r *rig) wait(d time.Duration) { r.clock.RunUntil(r.clock.Now() + d) }

func (r *rig) last(kind trace.Kind) *trace.Event {
	r.t.Helper()
	for i := len(r.events) - 1; i >= 0; i-- {
		if r.events[i].Kind == kind {
			return r.events[i]
		}
	}
	r.t.Fatalf("no %s event", kind)
	return nil
}

func (r *rig) ends() (ends []int64) {
	for _, l := range r.store.Topic("orders").Logs {
		ends = append(ends, l.End())
	}
	return ends
}

// want compares values by how they print.
func (r *rig) want(what string, got, want any) {
	r.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		r.t.Errorf("%s = %v, want %v", what, got, want)
	}
}

var orders0 = protocol.TopicPartition{Topic: "orders"}
