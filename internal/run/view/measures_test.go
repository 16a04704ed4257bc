package view

import (
	"maps"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

func TestFormat(t *testing.T) {
	for _, c := range []struct {
		unit  Unit
		value float64
		want  string
	}{
		{Count, 999, "999"}, {Count, 1_234_567, "1,234,567"}, {Count, -123_456, "-123,456"},
		{Millis, 10_500, "10.5 s"}, {PerSecond, 49.8, "49.8/s"}, {PerSecond, 12_000.4, "12,000/s"}, {Share, 0.346, "35%"},
	} {
		if got := c.unit.Format(c.value); got != c.want {
			t.Errorf("%v is written %q, want %q", c.value, got, c.want)
		}
	}
}

func TestMeasuresNarrow(t *testing.T) {
	partition := func(n int32, owner string, committed int64) Partition {
		return Partition{Log: Log{TopicPartition: protocol.TopicPartition{Topic: "orders", Partition: n}, End: 10}, Owner: owner, Committed: committed}
	}
	a := &protocol.Client{Name: "a"}
	g := &Group{
		Now:          10 * time.Second,
		Coordination: Coordination{Members: []Member{{Client: a}, {Client: a}, {Client: &protocol.Client{Name: "b"}}}},
		Consumers:    []Consumer{{Name: "a", Life: Running, Client: Client{LastHeartbeat: 8 * time.Second}}, {Name: "b", Life: Crashed}},
		Partitions:   []Partition{partition(0, "a", 4), partition(1, "a", protocol.NoOffset), partition(2, "b", 1), partition(3, "", 0)},
	}
	for name, want := range map[string][2]float64{
		"partitions": {3, 2}, "members": {3, 2}, "running": {1, 1}, "since_heartbeat_ms": {2000, 2000},
	} {
		m, _ := FindMeasure(name)
		group, _ := m.OfGroup(g)
		consumer, _ := m.OfConsumer(g, g.Consumer("a"))
		if got := [2]float64{group, consumer}; got != want {
			t.Errorf("%s of the group and of a is %v, want %v", name, got, want)
		}
	}
	lag, _ := FindMeasure("lag")
	if n, _ := lag.OfConsumer(g, g.Consumer("a")); n != 6 {
		t.Errorf("a's lag is %v, want 6", n)
	}
	if _, known := lag.OfPartition(&g.Partitions[1]); known {
		t.Error("a partition without a commit has no lag")
	}
}

func TestSummaryLeavesOutWhatHasNoValue(t *testing.T) {
	g := &Group{Totals: Totals{Processed: 1, LastProcessed: 1500 * time.Microsecond, Drain: sim.Never}}
	totals := maps.Collect(g.SummaryTotals())
	if _, has := totals["drain_ms"]; has || totals["last_processed_ms"] != 1.5 {
		t.Errorf("the totals are %v", totals)
	}
	g.Totals.Processed = 0
	if _, has := maps.Collect(g.SummaryTotals())["latency_p50_ms"]; has {
		t.Error("there is a latency, though nothing was processed")
	}
}
