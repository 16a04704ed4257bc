package engine

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
)

func crashOfB(t *testing.T) *spec.Scenario {
	t.Helper()
	return billing(t, "70s", "config: {auto.offset.reset: earliest}\nprocess: {time: 20ms}",
		"at: 0s, produce: {topic: orders, rate: 20, partition: round-robin}", "at: 0s, start: [a, b]", "at: 16.5s, crash: b")
}

// livelock is evicted and rejoins every few seconds, for as long as it lasts.
func livelock(t *testing.T, duration string) *spec.Scenario {
	t.Helper()
	return billing(t, duration, "config: {auto.offset.reset: earliest, max.poll.interval.ms: 2000}\nprocess: {time: 3s, commit: after-batch}",
		"at: 0s, produce: {topic: orders, count: 1}", "at: 0s, start: a")
}

func TestASnapshotShowsAnOwnerThatIsDead(t *testing.T) {
	r := New(crashOfB(t), Options{})
	r.AdvanceTo(30 * time.Second)
	g := r.Snapshot().Groups[0]
	if p := g.Partitions[0]; p.Owner != "a" || p.Reader != "a" || p.Position < p.Committed || p.Committed <= 0 {
		t.Errorf("orders-0 is %+v", p)
	}
	if p := g.Partitions[3]; p.Owner != "b" || p.Reader != "" {
		t.Errorf("orders-3 is %+v", p)
	}
	if b := g.Consumer("b"); b.Life != view.Crashed || b.Member == nil || b.Member.SessionEnds.Truncate(time.Second) != 61*time.Second {
		t.Errorf("b is %+v", b)
	}
}

func TestHistory(t *testing.T) {
	h := play(t, crashOfB(t)).History("billing")
	var rows []string
	for _, c := range h.Consumers {
		row := c.Name
		for _, s := range c.Spans {
			row += fmt.Sprintf(", %v %s", s.From.Truncate(time.Second), s.Phase)
		}
		rows = append(rows, row)
	}
	wantLines(t, rows,
		"a, 0s absent, 0s joining, 6s reading, 1m3s joining, 1m3s reading",
		"b, 0s absent, 0s joining, 6s reading, 16s crashed",
		"c, 0s absent")

	var moves []string
	for _, b := range h.Rebalances {
		moves = append(moves, fmt.Sprintf("%v to %v, generation %d: %+v", b.From.Truncate(time.Second), b.To.Truncate(time.Second), b.Generation,
			[]string{b.Moves[3].Before, b.Moves[3].After}))
	}
	wantLines(t, moves, "0s to 6s, generation 1: [ b]", "1m1s to 1m3s, generation 2: [b a]")

	if s := h.Samples[len(h.Samples)*5/7]; s.PartitionLag[3] < 150 || s.PartitionLag[0] > 30 {
		t.Errorf("while b is dead the sample is %+v", s)
	}
}

func TestMessagesKeepARebalanceThroughRoutineTraffic(t *testing.T) {
	r := play(t, billing(t, "1h", "", "at: 0s, start: a"))
	messages := r.Messages("billing")
	synced := slices.ContainsFunc(messages, func(m view.Message) bool {
		return m.API == "SyncGroup" && m.Reply && m.Detail == "orders-0, orders-1, orders-2, orders-3"
	})
	ordered := slices.IsSortedFunc(messages, func(a, b view.Message) int { return int(a.At - b.At) })
	if last := messages[len(messages)-1]; !synced || !ordered || len(messages) > 2*mostPerGroup || last.At < time.Hour-5*time.Second {
		t.Errorf("%d messages, synced %v, ordered %v, the last %+v", len(messages), synced, ordered, last)
	}
}

func TestALongRunKeepsLittle(t *testing.T) {
	r := play(t, livelock(t, "4h"))
	h := r.History("billing")
	if !r.dropped || len(r.Events()) > 2*keptEvents {
		t.Errorf("%d events are kept", len(r.Events()))
	}
	if len(h.Samples) > mostPerGroup || len(h.States) > mostSpans || len(h.Consumers[0].Spans) > mostSpans || len(h.Rebalances) > mostRebalances {
		t.Errorf("%d samples, %d states, %d spans, %d rebalances", len(h.Samples), len(h.States), len(h.Consumers[0].Spans), len(h.Rebalances))
	}
	for i, s := range h.Samples {
		if s.At != sim.Time(i)*h.Samples[1].At {
			t.Fatalf("sample %d is at %v", i, s.At)
		}
	}
	if last := h.Samples[len(h.Samples)-1].At; last < 4*time.Hour-h.Samples[1].At {
		t.Errorf("the last sample is at %v", last)
	}
}

func TestSampledLagDoesNotBeatAgainstCommits(t *testing.T) {
	r := play(t, billing(t, "2h", "", "at: 0s, produce: {topic: orders, rate: 2}", "at: 0s, start: a"))
	// Auto-commit lets 5 s of records gather, whenever a sample happens to fall.
	for _, s := range r.History("billing").Samples[2:] {
		if s.Lag < 9 || s.Lag > 11 {
			t.Fatalf("at %v the lag is %d, want about 10", s.At, s.Lag)
		}
	}
}

func TestACleanStopIsNotDrawnAsAJoin(t *testing.T) {
	spans := play(t, billing(t, "20s", "", "at: 0s, start: a", "at: 10s, stop: a")).History("billing").Consumers[0].Spans
	if slices.ContainsFunc(spans, func(s view.PhaseSpan) bool { return s.From >= 10*time.Second && s.Phase == view.PhaseJoining }) {
		t.Errorf("the spans are %v", spans)
	}
}

func TestAGroupDrainsOnlyOnceTheProducerHasFinished(t *testing.T) {
	r := New(billing(t, "30s", "", "at: 0s, start: a", "at: 5s, produce: {topic: orders, rate: 1, count: 11}"), Options{})
	for _, c := range []struct{ at, want time.Duration }{{10500 * time.Millisecond, sim.Never}, {30 * time.Second, 10 * time.Second}} {
		r.AdvanceTo(c.at)
		if totals := r.Group("billing").Totals; totals.Waiting != 0 || (totals.Drain-c.want).Abs() > 10*time.Millisecond {
			t.Errorf("at %v the drain is %v, with %d waiting; want %v", c.at, totals.Drain, totals.Waiting, c.want)
		}
	}
}

func TestAGroupShowsWhatItReadsOrHasCommitted(t *testing.T) {
	s, _, err := specfile.Parse("test.yaml", []byte(`duration: 1s
topics: {audit: 1, old: 2, orders: 2, other: 1}
groups:
  named: {topics: [orders, missing], offsets: {old-1: 0}}
  matched: {pattern: 'o.*s|audit'}
  picked: {assign: [orders-1]}
steps:
  - {at: 1s, create-topic: {topic: missing, partitions: 1}}
`), specfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, g := range play(t, s).Snapshot().Groups {
		line := g.Name + ":"
		for _, p := range g.Partitions {
			line += " " + p.String()
		}
		lines = append(lines, line)
	}
	wantLines(t, lines, "named: missing-0 old-1 orders-0 orders-1", "matched: audit-0 orders-0 orders-1", "picked: orders-1")
}
