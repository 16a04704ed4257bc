package consumer_test

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/consumer"
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

const (
	// A moment is time for a few round trips, and turn is the timeout of poll().
	moment = 10 * time.Millisecond
	turn   = 100 * time.Millisecond
	second = time.Second
	minute = time.Minute

	cooperative  = "partition.assignment.strategy=cooperative-sticky"
	byHand       = "enable.auto.commit=false"
	kip848       = "group.protocol=consumer"
	static       = "group.instance.id=one"
	threeBrokers = "bootstrap.servers=1,2,3"
)

// world is one consumer, a, of the group billing. The test plays both its
// application and, where it matters, its coordinator.
type world struct {
	*testing.T
	client.Consumer
	brokers

	clock   sim.Clock
	process *sim.Process
	network *network.Network
	trace   *trace.Trace
	events  []*trace.Event

	// heard is what the application has been told since the test last looked.
	heard   []string
	failure *client.Failure
	polling bool
	// inCallback, if set, runs inside the next rebalance callback and ends it.
	inCallback func(done func())
	poison     protocol.RecordID
}

// newWorld takes consumer properties as "name=value". The topics are orders,
// with four partitions, and refunds, with one.
func newWorld(t *testing.T, settings ...string) *world { return newSeededWorld(t, 1, settings...) }

func newSeededWorld(t *testing.T, seed int64, settings ...string) *world {
	properties := config.Properties{"auto.offset.reset": "earliest"}
	for _, s := range settings {
		name, value, _ := strings.Cut(s, "=")
		properties[name] = value
	}
	w := &world{T: t}
	w.process = w.clock.NewProcess()
	w.trace = trace.New(&w.clock)
	w.trace.Listen(w.keep)
	brokers := 1
	if slices.Contains(settings, threeBrokers) {
		brokers = 3
	}
	w.startBrokers(brokers)

	c, failure := consumer.New(client.Env{
		Process: w.process, Network: w.network, Trace: w.trace, Rand: sim.NewRand(seed, "a"), Group: "billing",
		Client: protocol.Client{Name: "a", ID: "a", Started: w.step()},
		Assignors: map[string]assignors.Assignor{
			"range": assignors.Range(), "sticky": assignors.Sticky(), "cooperative-sticky": assignors.CooperativeSticky(),
			"hasty": hasty{assignors.Range()},
		},
		Poison: func(id protocol.RecordID, _ protocol.Key) bool { return id == w.poison },
	}, config.Java.NewConsumer(properties, "a", "billing"))
	if failure != nil {
		t.Fatal(failure.Reason)
	}
	w.Consumer = c
	return w
}

// polling is a world whose consumer has subscribed to orders and is in poll().
func polling(t *testing.T, settings ...string) *world {
	w := newWorld(t, settings...)
	w.subscribe("orders")
	w.poll()
	return w
}

// stable is a world whose consumer holds orders-0 and orders-1 at generation or epoch 1.
func stable(t *testing.T, settings ...string) *world {
	w := polling(t, settings...)
	if w.View().Protocol == protocol.ConsumerProtocol {
		w.epoch, w.target = 1, orders(0, 1)
	} else {
		w.rebalance(1, orders(0, 1))
	}
	w.wait(second)
	w.told("assigned [orders-0 orders-1]")
	return w
}

// hasty claims to be cooperative, but hands partitions over as range does.
type hasty struct{ assignors.Assignor }

func (hasty) Protocol() assignors.RebalanceProtocol { return assignors.Cooperative }

func (w *world) keep(e *trace.Event) {
	if e.Cause == 0 && e.Kind != trace.Step {
		w.Errorf("no cause: %s", e.Text)
	}
	if text := e.Text.String(); text == "" || strings.Contains(text+e.Advice.String(), "%!") {
		w.Errorf("%s reads %q", e.Kind, text)
	}
	w.events = append(w.events, e)
}

func (w *world) step() sim.EventID {
	return w.trace.Emit(trace.Event{Kind: trace.Step, Text: trace.Say("a step")})
}

func (w *world) now() sim.Time { return w.clock.Now() }

func (w *world) wait(d time.Duration) { w.clock.RunUntil(w.now() + d) }

// until lets time pass, instant by instant, until something holds.
func (w *world) until(what string, holds func() bool) {
	w.Helper()
	for limit := w.now() + 10*minute; !holds(); w.clock.RunUntil(w.clock.Next() + 1) {
		if w.clock.Next() > limit {
			w.Fatalf("at %v: still waiting for %s; the application heard %q", w.now(), what, w.heard)
		}
	}
}

func (w *world) subscribe(topics ...string) {
	w.hear(w.Subscribe(client.Subscription{Topics: topics}, w, w.step()))
}

// poll has the application call poll() until it gets records or an exception.
// From then on it is busy, until the test polls again.
func (w *world) poll() {
	w.polling = true
	w.Poll(turn, func(records []client.Record, failure *client.Failure) {
		w.polling = false
		w.hear(failure)
		if len(records) > 0 {
			w.note("%s to %s", records[0].RecordID, records[len(records)-1].RecordID)
		}
	})
}

// getBusy takes the application away from poll().
func (w *world) getBusy() {
	w.Helper()
	w.StopPolling()
	w.until("poll() to return", func() bool { return !w.polling })
}

// read has poll() return the next records of a partition, which it first produces.
func (w *world) read(partition int32, records int) {
	w.Helper()
	w.produce(partition, records)
	w.until("records", func() bool { return !w.polling })
	w.heard = nil
}

func (w *world) commitSync() { w.CommitSync(nil, w.committedOr) }

func (w *world) commitAsync() { w.CommitAsync(nil, w.committedOr) }

func (w *world) committedOr(failure *client.Failure) {
	w.hear(failure)
	if failure == nil {
		w.note("committed")
	}
}

func (w *world) close() { w.Close(w.step(), func() { w.note("closed") }) }

func (w *world) Assigned(parts []protocol.TopicPartition, _ sim.EventID, done func()) {
	w.callback("assigned", parts, done)
}

func (w *world) Revoked(parts []protocol.TopicPartition, _ sim.EventID, done func()) {
	w.callback("revoked", parts, done)
}

func (w *world) Lost(parts []protocol.TopicPartition, _ sim.EventID, done func()) {
	w.callback("lost", parts, done)
}

func (w *world) callback(name string, parts []protocol.TopicPartition, done func()) {
	w.note("%s %v", name, parts)
	body := w.inCallback
	w.inCallback = nil
	if body == nil {
		done()
	} else {
		body(done)
	}
}

func (w *world) hear(failure *client.Failure) {
	if failure != nil {
		w.note("%s", failure.Exception)
		w.failure = failure
	}
}

func (w *world) note(format string, args ...any) {
	w.heard = append(w.heard, fmt.Sprintf(format, args...))
}

// told checks all that the application has heard since the last check.
func (w *world) told(want ...string) {
	w.Helper()
	w.is("what the application heard", strings.Join(w.heard, "; "), strings.Join(want, "; "))
	w.heard = nil
}

// toldAfter is told, once some time has passed.
func (w *world) toldAfter(d time.Duration, want ...string) {
	w.Helper()
	w.wait(d)
	w.told(want...)
}

func (w *world) is(what string, got, want any) {
	w.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.Fatalf("at %v: %s is %v, want %v", w.now(), what, got, want)
	}
}

// took checks the time since an instant, to within a tolerance.
func (w *world) took(since sim.Time, want, tolerance time.Duration) {
	w.Helper()
	if got := w.now() - since; (got - want).Abs() > tolerance {
		w.Fatalf("at %v: it took %v, want %v", w.now(), got, want)
	}
}

// happened counts the events of a kind.
func (w *world) happened(kind trace.Kind) (times int) {
	for _, e := range w.events {
		if e.Kind == kind {
			times++
		}
	}
	return times
}

// last returns the latest event of a kind.
func (w *world) last(kind trace.Kind) *trace.Event {
	w.Helper()
	for _, e := range slices.Backward(w.events) {
		if e.Kind == kind {
			return e
		}
	}
	w.Fatalf("no %s event", kind)
	return nil
}

func (w *world) position(partition int32) int64 { return w.Position(orders(partition)[0]).Offset }

// offsetsOf writes a commit as "0@5 1@0".
func offsetsOf(commit *protocol.OffsetCommit) string {
	var words []string
	for _, o := range commit.Offsets {
		words = append(words, fmt.Sprint(o.Partition, "@", o.Offset))
	}
	return cmp.Or(strings.Join(words, " "), "nothing")
}

func orders(partitions ...int32) []protocol.TopicPartition {
	var ps []protocol.TopicPartition
	for _, p := range partitions {
		ps = append(ps, protocol.TopicPartition{Topic: "orders", Partition: p})
	}
	return ps
}

var refunds = []protocol.TopicPartition{{Topic: "refunds"}}
