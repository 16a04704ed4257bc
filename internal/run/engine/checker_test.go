package engine

import "testing"

func TestExpectations(t *testing.T) {
	r := play(t, billing(t, "20s", "config: {auto.offset.reset: earliest}\nprocess: {commit: after-batch}",
		"at: 0s, expect: {state: Stable, latency_p50_ms: < 1s}",
		"at: 0s, produce: {topic: orders, count: 8, partition: round-robin}",
		"at: 0s, start: [a, b]",
		"at: 10s, expect: {state: Stable, assignor: range, protocol: classic, owner: {orders-3: b}, processed: 8, never: lost}",
		"at: 10s, expect: {owner: {orders-0: b, orders-1: null}, members: 3..4}",
		"at: 10s, expect: {consumer: a, partitions: 2, processed: 5}",
		"at: 10s, expect: {partition: orders-2, committed: '> 2'}",
		"at: 10s, expect: {happened: [{event: assigned, partition: orders-0, times: 1}, {event: assigned, consumer: b, since: 9s}]}"))
	var failures []string
	for _, f := range r.Failures() {
		failures = append(failures, f.String())
	}
	wantLines(t, failures,
		"test.yaml:10:5: at 0 s, the state of billing: expected Stable, got Dead",
		"test.yaml:10:5: at 0 s, latency_p50_ms of billing: expected < 1s, got no value",
		"test.yaml:14:5: at 10 s, the owner of orders-0: expected b, got a",
		"test.yaml:14:5: at 10 s, the owner of orders-1: expected nobody, got a",
		"test.yaml:14:5: at 10 s, members of billing: expected 3..4, got 2",
		"test.yaml:15:5: at 10 s, processed of a: expected 5, got 4",
		"test.yaml:16:5: at 10 s, committed of orders-2: expected > 2, got 2",
		"test.yaml:17:5: at 10 s, the number of assigned events for b since 9 s: expected >= 1, got 0")
	if r.Checks() != 16 {
		t.Errorf("%d checks were made", r.Checks())
	}
}
