package engine

import (
	"slices"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestStepsThatCannotApplySayWhy(t *testing.T) {
	r := play(t, billing(t, "20s", "",
		"at: 0s, stop: a", "at: 1s, start: a", "at: 2s, start: a", "at: 8s, crash: a",
		"at: 9s, freeze: {consumer: a, for: 1s}", "at: 10s, reconnect: b"))
	wantLines(t, told(only(r, trace.Ignored)),
		"0s The step is ignored: a is not running (not started)",
		"2s The step is ignored: a is already running",
		"9s The step is ignored: a is not running (crashed)",
		"10s The step is ignored: b is not cut off")
}

// busy gives a one record that takes from 3 s to 13 s.
var busy = []string{"at: 0s, produce: {topic: orders, count: 1}", "at: 0s, start: a"}

const slow = "config: {auto.offset.reset: earliest}\nprocess: {time: 10s}"

func TestAStartWaitsForClose(t *testing.T) {
	r := play(t, billing(t, "20s", slow, append(busy, "at: 5s, stop: a", "at: 6s, start: a")...))
	events := only(r, trace.Closed, trace.Restarted)
	if len(events) != 2 || events[0].Kind != trace.Closed || events[0].At < 13*time.Second || events[1].At != events[0].At {
		t.Errorf("want a close after 13 s and a start in the same instant, got %q", told(events))
	}
}

func TestAStopCallsOffAWaitingStart(t *testing.T) {
	r := play(t, billing(t, "20s", slow, append(busy, "at: 5s, stop: a", "at: 6s, start: a", "at: 7s, stop: a")...))
	if life := r.Group("billing").Consumers[0].Life; life != view.Stopped {
		t.Errorf("a is %s", life)
	}
}

func TestACrashDuringCloseLetsTheWaitingStartGo(t *testing.T) {
	r := play(t, billing(t, "20s", slow, append(busy, "at: 5s, stop: a", "at: 6s, start: a", "at: 7s, crash: a")...))
	wantLines(t, told(only(r, trace.Restarted)), "7s a starts again")
}

func TestRestartAfter(t *testing.T) {
	r := play(t, billing(t, "30s", "process: {restart-after: 4s}",
		"at: 0s, start: billing", "at: 10s, crash: [a, b]", "at: 10s, stop: c", "at: 12s, stop: b"))
	wantLines(t, told(only(r, trace.Restarted)), "14s a is restarted, 4 s after it crashed")
}

func TestRollTakesBatchesInTurn(t *testing.T) {
	r := play(t, billing(t, "60s", "", "at: 0s, start: billing",
		"at: 10s, roll: {consumer: billing, batch: 2, down: 3s, wait: 5s, kill: true, config: {max.poll.records: 7}}"))
	wantLines(t, told(only(r, trace.Step, trace.Restarted))[3:],
		"10s A rolling deploy of 3 consumers begins, 2 at a time, to start them with max.poll.records=7",
		"10s a is killed by the deploy, and tells nobody",
		"10s b is killed by the deploy, and tells nobody",
		"13s a is started again by the deploy",
		"13s b is started again by the deploy",
		"18s c is killed by the deploy, and tells nobody",
		"21s c is started again by the deploy")
	if settings, _ := r.Settings("c"); settings.Config["max.poll.records"] != "7" {
		t.Errorf("c has %v", settings.Config)
	}
}

func TestRollReplacesTheCrashedAndPassesOverTheStopped(t *testing.T) {
	r := play(t, billing(t, "60s", "", "at: 0s, start: [a, c]", "at: 8s, crash: a",
		"at: 10s, roll: {consumer: billing, down: 1s, wait: 1s}"))
	var lives []view.Life
	for _, c := range r.Group("billing").Consumers {
		lives = append(lives, c.Life)
	}
	if want := []view.Life{view.Running, view.NotStarted, view.Running}; !slices.Equal(lives, want) || len(only(r, trace.Restarted)) != 2 {
		t.Errorf("consumers are %v after %q", lives, told(only(r, trace.Restarted)))
	}
}

func TestAnExpiryCitesTheCut(t *testing.T) {
	r := play(t, billing(t, "70s", "", "at: 0s, start: a", "at: 10s, disconnect: {consumer: a, for: 50s}"))
	cut, expiries := only(r, trace.Step)[1], only(r, trace.MemberExpired)
	if len(expiries) != 1 || expiries[0].Cause != cut.ID {
		t.Fatalf("want one expiry caused by %d, got %q", cut.ID, transcript(expiries))
	}
	wantLines(t, told(only(r, trace.Resumed)), "1m0s a can reach the brokers again")
}

func TestALaterDelayReplacesAnEarlierOne(t *testing.T) {
	r := play(t, billing(t, "20s", "", "at: 0s, delay: {consumer: a, by: 1s, for: 5s}", "at: 2s, delay: {consumer: a, by: 2s}"))
	if got := r.Group("billing").Consumers[0].Latency; got != 2*time.Second {
		t.Errorf("the latency is %v", got)
	}
}

func TestAConsoleConsumerIsAGroupOfItsOwn(t *testing.T) {
	r := play(t, billing(t, "20s", "", "at: 0s, produce: {topic: orders, count: 9}",
		"at: 1s, console-consumer: {topic: orders, name: tail, from-beginning: true}"))
	g := r.Group("tail")
	if g.Totals.Processed != 9 || len(g.Coordination.Members) != 1 || g.ID == g.Name || g.Partitions[0].Owner != "tail" {
		t.Errorf("group %q has processed %d, with members %v", g.ID, g.Totals.Processed, g.Coordination.Members)
	}
}
