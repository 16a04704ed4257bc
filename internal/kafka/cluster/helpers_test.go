package cluster

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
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

func newRig(t *testing.T, partitions int, s spec.Scenario) *rig {
	r := &rig{t: t}
	s.Topics = []spec.Topic{{Name: "orders", Partitions: partitions}}
	tr := trace.New(&r.clock)
	tr.Listen(func(e *trace.Event) { r.events = append(r.events, e) })
	r.Cluster = New(Env{
		Clock: &r.clock, Trace: tr, Network: network.New(&r.clock, tr, max(s.Brokers, 1)),
		Keys: &protocol.Keys{}, Scenario: &s, OnCommit: func(protocol.Commit) {},
	})
	r.client = protocol.Client{Name: "a", ID: "a", Started: tr.Emit(trace.Event{Kind: trace.Step})}
	return r
}

// do applies steps and returns the sentences of the events that follow at once.
func (r *rig) do(actions ...spec.Action) string {
	var said []string
	for _, a := range actions {
		step := r.env.Trace.Emit(trace.Event{Kind: trace.Step})
		from := len(r.events)
		r.Apply(a, step)
		for _, e := range r.events[from:] {
			said = append(said, e.Text.String())
		}
	}
	return strings.Join(said, ". ")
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
