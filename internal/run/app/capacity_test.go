package app_test

import (
	"strings"
	"testing"
	"time"
)

func withService(scenario string) string { return "services: {db: {concurrency: 4}}\n" + scenario }

func TestBackPressureBoundsTheWorkInFlight(t *testing.T) {
	for _, model := range models[2:] {
		p := load(t, oneTopic(4, "max.poll.records: 20, max.poll.interval.ms: 5000", "time: 100ms, workers: 4, max-in-flight: 100, model: "+model,
			"at: 0s, produce: {topic: t, count: 2000, keys: 2000, partition: round-robin}", startA))
		p.until(20*time.Second).want("g", "working=4")
		p.until(time.Minute).want("g", "processed=2000", "rebalances=1", "paused=0")
		if peak := p.totals().PeakInFlight; peak < 100 || peak >= 120 {
			t.Errorf("%s had up to %d records in flight", model, peak)
		}
	}
}

func TestCoresAreSharedEvenly(t *testing.T) {
	// Three records share two cores until the short one ends, at 1.5 s. The others then have 2 s to go.
	scenario := oneTopic(1, "", "model: unordered, cores: 2, time: 3s, records: [{record: t-0@1, time: 1s}]", startA, "at: 10s, produce: {topic: t, count: 3}")
	p := load(t, scenario)
	p.until(11490*time.Millisecond).want("g", "processed=0")
	p.until(11510*time.Millisecond).want("g", "processed=1")
	p.until(13490*time.Millisecond).want("g", "processed=1")
	p.until(13510*time.Millisecond).want("g", "processed=3")

	frozen := play(t, scenario+"  - {at: 11s, freeze: {consumer: a, for: 5s}}\n")
	if got := frozen.totals().Drain.Round(10 * time.Millisecond); got != 8500*time.Millisecond {
		t.Errorf("with a freeze of 5 s the work takes %v", got)
	}
}

func TestAServiceSlowsAsCallsWait(t *testing.T) {
	// The first call begins alone. The others begin with two, one and none waiting.
	scenario := "services: {db: {concurrency: 1, slowdown: 50%}}\n" +
		oneTopic(1, "", "model: unordered, time: 1s, service: db", startA, "at: 10s, produce: {topic: t, count: 4}")
	if got := play(t, scenario).totals().Drain.Round(10 * time.Millisecond); got != 5500*time.Millisecond {
		t.Errorf("the work takes %v, want 1 + 2 + 1.5 + 1 s", got)
	}
}

func TestAServiceIsSharedByAllConsumers(t *testing.T) {
	steps := []string{"at: 0s, start: g", "at: 10s, produce: {topic: t, count: 40, partition: round-robin}"}
	for step, want := range map[string]time.Duration{
		"at: 1s, say: nothing happens":                                10 * time.Second,
		"at: 9s, slow-service: {service: db, factor: 3, for: 6500ms}": 14 * time.Second,
	} {
		p := play(t, withService(oneTopic(2, "", "model: unordered, time: 1s, service: db", append(steps, step)...)))
		if got := p.totals().Drain.Round(10 * time.Millisecond); got != want {
			t.Errorf("with %q the work takes %v, want %v", step, got, want)
		}
	}
	play(t, withService(oneTopic(2, "", "model: unordered, time: 1s, service: db", append(steps, "at: 11.5s, crash: a")...))).want("g", "waiting=0")
}

func TestDebounceKeepsTheNewestOfEachKey(t *testing.T) {
	p := play(t, oneTopic(1, "", "model: keys, debounce: 950ms", startA, "at: 10s, produce: {topic: t, count: 40, rate: 20, keys: 2}"))
	p.want("g", "processed=4", "debounced=36", "lost=0", "committed=40", "waiting=0")
}

func TestTheBottleneck(t *testing.T) {
	const spread = "keys: 1000"
	for _, c := range []struct {
		want, process string
		partitions    int
		load          string
	}{
		{"", "time: 1ms", 4, spread},
		{"", "time: 1s, model: unordered, workers: 200", 4, spread},
		{"processing time", "time: 100ms", 4, spread},
		{"hot partition", "time: 100ms", 4, spread + ", hot: 0.8"},
		{"hot partition", "time: 100ms, model: partitions", 4, spread + ", hot: 0.8"},
		{"idle members", "time: 100ms", 1, spread},
		{"too few partitions", "time: 100ms, model: partitions", 2, spread},
		{"too few keys", "time: 100ms, model: keys", 4, "keys: 2"},
		{"workers", "time: 1s, model: keys, workers: 4", 4, spread},
		{"cores", "time: 1s, model: keys, cores: 4", 4, spread},
		{"cores", "time: 1s, model: keys, cores: 4, workers: 4", 4, spread},
		{"slow dependency", "time: 1s, model: keys, service: db", 4, spread},
	} {
		p := play(t, withService(oneTopic(c.partitions, "", c.process, "at: 0s, start: g", "at: 10s, produce: {topic: t, rate: 100, "+c.load+"}")))
		if kind, _, _ := strings.Cut(p.totals().Bottleneck, ":"); kind != c.want {
			t.Errorf("with %s and %s the bottleneck is %q, want %s", c.process, c.load, p.totals().Bottleneck, c.want)
		}
	}
}

func TestBusyAndThroughput(t *testing.T) {
	p := play(t, oneTopic(1, "", "time: 1s", startA, thirty))
	p.want("g", "busy=0.25", "throughput=1", "peak_in_flight=30", "rebalances=1")
}

func TestTheBottleneckFollowsAChangeOfModel(t *testing.T) {
	p := play(t, oneTopic(1, "max.poll.records: 10", "time: 1s", startA, "at: 0s, produce: {topic: t, rate: 10, keys: 1000}",
		"at: 90s, configure: {consumer: a, process: {model: keys, workers: 2}}", "at: 90s, stop: a", "at: 91s, start: a"))
	if got := p.totals().Bottleneck; !strings.HasPrefix(got, "workers") {
		t.Errorf("the bottleneck is %q", got)
	}
}

func TestAStartingOffsetPastTheEnd(t *testing.T) {
	scenario := oneTopic(2, "", "time: 1s", startA, "at: 0s, produce: {topic: t, count: 30, partition: 0}")
	p := play(t, strings.Replace(scenario, "    topics: [t]\n", "    topics: [t]\n    offsets: {t-0: 5, t-1: 25}\n", 1))
	p.want("g", "processed=25", "lost=0", "skipped=0", "waiting=0")
}

func TestABacklogLeavesPollPartitionsOneLane(t *testing.T) {
	scenario := oneTopic(4, "", "time: 10ms", startA, "at: 0s, produce: {topic: t, count: 8000, partition: round-robin}")
	batched := play(t, scenario, "process.model=poll-partitions").totals()
	if batched.Throughput > 101 || !strings.HasPrefix(batched.Bottleneck, "one poll at a time") {
		t.Errorf("poll-partitions does %v a second, and the bottleneck is %q", batched.Throughput, batched.Bottleneck)
	}
	if got := play(t, scenario, "process.model=partitions").totals().Throughput; got < 399 {
		t.Errorf("partitions does %v a second on four partitions", got)
	}
}
