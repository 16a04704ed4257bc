package course

import (
	"math"
	"testing"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// By 20 s, a has processed and committed four records.
const calm = `
duration: 20s
topics: {orders: 2}
groups:
  billing: {topics: [orders], consumers: [a], config: {auto.offset.reset: earliest}, process: {time: 1s}}
  idle: {topics: [orders], consumers: [b]}
steps:
  - {at: 0s, produce: {topic: orders, count: 4, partition: round-robin}}
  - {at: 0s, start: a}
  - at: 20s
    expect: `

func TestMiss(t *testing.T) {
	for expect, want := range map[string]string{
		"group: billing, held: 6":                            "billing had 2 partitions to read from; the goal needs 6.",
		"group: billing, processed: 3":                       "billing had processed 4 records; the goal needs exactly 3.",
		"consumer: a, processed: 0":                          "a had processed 4 records; the goal allows none.",
		"group: billing, processed: < 4":                     "billing had processed 4 records; the goal needs fewer than 4.",
		"group: billing, processed: <= 2.5":                  "billing had processed 4 records; the goal allows at most 2.5.",
		"group: billing, lost: '> 0'":                        "billing had lost no records; the goal needs more than 0.",
		"group: billing, members: 2..3":                      "billing had 1 member; the goal needs from 2 to 3.",
		"group: billing, partition: orders-1, lag: '>= 1e4'": "the lag of billing was 0 in orders-1; the goal needs at least 10,000.",
		"group: billing, throughput: '> 5'":                  "billing had processed records at 1 a second; the goal needs more than 5 a second.",
		"group: idle, latency_max_ms: < 2s":                  "idle had nothing by which to measure latency max; the goal needs it under 2 s.",
		"group: billing, log_start: 1":                       "log_start (the first offset still in the log, summed over partitions) was 0 for billing; the goal needs 1.",
		"group: billing, owner: {orders-0: null}":            "the owner of orders-0 was a; the goal needs nobody.",
		"group: billing, never: member-joined":               "the coordinator added a member 1 time so far; the goal allows none.",
	} {
		s, _, err := specfile.Parse("calm", []byte(calm+"{"+expect+"}"), options)
		if err != nil {
			t.Fatal(err)
		}
		failures := play(t, s).Failures()
		if len(failures) != 1 {
			t.Fatalf("%s gave %v", expect, failures)
		}
		if got := Miss(failures[0]); got != "At 20 s, "+want {
			t.Errorf("%s:\n got %s\nwant At 20 s, %s", expect, got, want)
		}
	}
}

func TestANarrowMissIsNotRoundedAway(t *testing.T) {
	r := &engine.Reading{Measure: "drain_ms", Of: "g", Bound: spec.Bound{Text: "<= 2s", Min: math.Inf(-1), Max: 2000}, Value: 2001.5, HasValue: true}
	want := "At 0 s, g had taken 2001.5 ms to get through all the records; the goal allows at most 2 s."
	if got := Miss(engine.Failure{Reading: r}); got != want {
		t.Errorf("got %s", got)
	}
}

func TestPhrasesAreOfRealMeasures(t *testing.T) {
	for name, p := range phrases {
		if m, ok := view.FindMeasure(name); !ok || p.noun != "" && m.Unit != view.Count {
			t.Errorf("%s is no measure, or has a noun and is no count", name)
		}
	}
}
