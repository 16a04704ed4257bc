package app_test

import (
	"fmt"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

var models = []string{"sequential", "poll-partitions", "partitions", "partition-keys", "keys", "unordered"}

type lane struct {
	partition int32
	key       protocol.Key
}

// promised returns the lane within which a model keeps offsets in order.
func promised(model string, record protocol.RecordID, key protocol.Key) lane {
	if model == "partition-keys" || model == "keys" {
		return lane{record.Partition, key}
	}
	return lane{partition: record.Partition}
}

// overtaken counts first completions that come after a later one in their lane.
func overtaken(p *played, model string) (n int64) {
	seen, highest := map[protocol.RecordID]bool{}, map[lane]int64{}
	for _, e := range p.all(trace.Processed) {
		if l := promised(model, *e.Record, e.Key); !seen[*e.Record] {
			if e.Record.Offset < highest[l] {
				n++
			}
			seen[*e.Record], highest[l] = true, max(highest[l], e.Record.Offset)
		}
	}
	return n
}

func TestEachModelKeepsItsOrderAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
		model := pick("model", models...)
		records, workers := rapid.IntRange(1, 150).Draw(t, "records"), rapid.IntRange(1, 8).Draw(t, "workers")
		process := fmt.Sprintf("model: %s, workers: %d, commit: completed, commit-interval: 1s, max-in-flight: %d, on-revoke: %s, commit-metadata: %s, %s, %s",
			model, workers, rapid.IntRange(1, 60).Draw(t, "limit"), pick("on-revoke", "drain", "abandon", "ignore"), pick("metadata", "true", "false"),
			pick("work", "time: 0s", "time: 80ms, jitter: 80ms", "time: 80ms, jitter: 60ms, cores: 2", "time: 20ms, outliers: 0.1, outlier-time: 900ms"),
			pick("errors", "idempotent: false", "on-error: retry, backoff: 200ms, records: [{every: 7, fails: 2}]", "on-error: pause-retry, backoff: 200ms, records: [{every: 9, fails: 1}]"))
		config := fmt.Sprintf("max.poll.records: %d, partition.assignment.strategy: %s", rapid.IntRange(1, 40).Draw(t, "batch"), pick("strategy", "range", "cooperative-sticky"))
		steps := []string{
			fmt.Sprintf("at: 2s, produce: {topic: t, count: %d, rate: %s, keys: %d}", records, pick("rate", "20", "1000"), rapid.IntRange(1, 12).Draw(t, "keys")),
			"at: 0s, start: a",
		}
		for range rapid.IntRange(0, 4).Draw(t, "faults") {
			steps = append(steps, fmt.Sprintf("at: %dms, %s", rapid.IntRange(3000, 12000).Draw(t, "at"),
				pick("fault", "start: b", "start: b", "stop: a", "crash: a", "stop: b", "stall: {consumer: a, for: 2s}", "freeze: {consumer: a, for: 14s}")))
		}
		p := load(t, oneTopic(rapid.IntRange(1, 4).Draw(t, "partitions"), config, process, append(steps, "at: 13s, start: b")...))

		for at := 3 * time.Second; at < 15*time.Second; at += 130 * time.Millisecond {
			g, inFlight := p.until(at).Group("g"), int64(0)
			for _, c := range g.Consumers {
				inFlight += int64(c.App.InFlight)
				if len(c.App.Lanes) > workers {
					t.Fatalf("%s has %d records in progress with %d workers", c.Name, len(c.App.Lanes), workers)
				}
			}
			if g.Totals.Lost.Sum() != 0 || g.Totals.InFlight < inFlight {
				t.Fatalf("at %v, with %d in flight, the totals are %+v", at, inFlight, g.Totals)
			}
		}
		p.until(2 * time.Minute)
		if n := overtaken(p, model); model != "unordered" && n > 0 {
			t.Errorf("%d records were overtaken", n)
		}
		completions := len(p.all(trace.Processed))
		p.want("g", "waiting=0", "lost=0", "skipped=0", "in_flight=0", "paused=0",
			fmt.Sprint("processed=", completions), fmt.Sprint("duplicates=", completions-records), fmt.Sprint("out_of_order=", overtaken(p, "keys")))
	})
}

func TestWhatAModelDoesNotPromiseDoesBreak(t *testing.T) {
	scenario := oneTopic(1, "", "time: 50ms, jitter: 50ms", "at: 0s, produce: {topic: t, count: 200, keys: 5}", "at: 0s, start: a")
	if p := play(t, scenario, "process.model=keys"); overtaken(p, "partitions") == 0 || p.totals().OutOfOrder != 0 {
		t.Errorf("keys kept the partition's order, or broke a key's")
	}
	if p := play(t, scenario, "process.model=unordered"); p.totals().OutOfOrder == 0 {
		t.Errorf("unordered kept every key's order")
	}
}

func TestOnlyKeysSerialisesAKeyAcrossPartitions(t *testing.T) {
	scenario := oneTopic(4, "", "time: 1s", "at: 0s, start: a", "at: 10s, produce: {topic: t, count: 8, keys: 1, partition: round-robin}")
	for model, want := range map[string]time.Duration{"keys": 8 * time.Second, "partition-keys": 2 * time.Second, "unordered": time.Second} {
		if got := play(t, scenario, "process.model="+model).totals().Drain; got.Round(10*time.Millisecond) != want {
			t.Errorf("%s takes %v, want %v", model, got, want)
		}
	}
}
