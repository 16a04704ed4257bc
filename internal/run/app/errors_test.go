package app_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestErrorPolicies(t *testing.T) {
	for _, bad := range []struct {
		rule    string
		attempt trace.Kind
	}{{"fails: always", trace.RecordFailed}, {"poison: true", trace.Error}} {
		for _, c := range []struct {
			policy   string
			attempts int
			want     []string
		}{
			{"on-error: skip", 1, []string{"lost_dropped=1", "dead_lettered=0"}},
			{"on-error: dead-letter, dead-letter: out", 1, []string{"lost=0", "dead_lettered=1"}},
			{"on-error: retry, retries: 2", 3, []string{"lost_dropped=1"}},
			{"on-error: retry, retries: 2, dead-letter: out", 3, []string{"dead_lettered=1"}},
			{"on-error: pause-retry, retries: 3, dead-letter: out", 4, []string{"dead_lettered=1"}},
		} {
			for _, model := range models {
				t.Run(bad.rule+"/"+c.policy+"/"+model, func(t *testing.T) {
					p := play(t, oneTopic(1, "", "time: 10ms, records: [{record: t-0@4, "+bad.rule+"}], model: "+model+", "+c.policy, thirty, startA))
					p.want("g", append(c.want, "processed=29", "duplicates=0", "skipped=1", "committed=30", "in_flight=0", "waiting=0", "paused=0")...)
					p.wantEvents(bad.attempt, c.attempts)
				})
			}
		}
	}
}

func TestCrashingOnABadRecordNeverGetsPastIt(t *testing.T) {
	for _, rule := range []string{"fails: always", "poison: true"} {
		p := play(t, oneTopic(1, "", "commit: after-record, restart-after: 1s, records: [{record: t-0@4, "+rule+"}]", thirty, startA))
		p.want("g", "processed=4", "committed=4", "waiting=26", "lost=0")
		if n := len(p.all(trace.Closed)); n < 5 {
			t.Errorf("with %s the process ended only %d times", rule, n)
		}
	}
}

func TestFailuresAreCountedAcrossRestarts(t *testing.T) {
	p := play(t, oneTopic(1, "", "commit: after-record, restart-after: 1s, records: [{record: t-0@4, fails: 2}]", thirty, startA))
	p.want("g", "processed=30", "lost=0")
	p.wantEvents(trace.Closed, 2)
}

func TestBackOffsAddUpUnlessThePartitionIsPaused(t *testing.T) {
	scenario := oneTopic(1, "max.poll.interval.ms: 10000", "time: 100ms, backoff: 6s, on-error: retry, records: [{record: t-0@4, fails: 3}]", thirty, startA)
	if causes := play(t, scenario).causes(trace.PollTimeout); !strings.Contains(causes, "record-failed") {
		t.Errorf("the eviction is put down to %s", causes)
	}
	p := play(t, scenario, "process.on-error=pause-retry")
	p.wantEvents(trace.PollTimeout, 0)
	p.want("g", "processed=30", "duplicates=0")
}

func TestStopEndsAnEndlessRetry(t *testing.T) {
	for _, policy := range []string{"retry", "pause-retry"} {
		for _, model := range models[:3] {
			p := play(t, oneTopic(1, "", "on-error: "+policy+", model: "+model+", records: [{record: t-0@4, fails: always}]", thirty, startA, "at: 10s, stop: a"))
			p.want("g", "running=0", "processed=4", "committed=4", "lost=0")
		}
	}
}

func TestAnEvictionCitesWhatHeldTheThreadUp(t *testing.T) {
	for _, c := range []struct{ process, step, want string }{
		{"time: 1s", startA, "not-polling step"},
		{"records: [{record: t-0@4, time: 30s}]", startA, "not-polling slow-record"},
		{"time: 100ms", "at: 4s, stall: {consumer: a, for: 30s}", "stalled step"},
		{"on-error: retry, backoff: 20s, records: [{record: t-0@4, poison: true}]", startA, "not-polling error"},
		{"poll-every: 12s", startA, "not-polling step"},
	} {
		p := play(t, oneTopic(1, "max.poll.interval.ms: 10000", c.process, thirty, startA, c.step), "session.timeout.ms=45000")
		if causes := p.causes(trace.PollTimeout); !strings.HasPrefix(causes, c.want) {
			t.Errorf("with %s the eviction is put down to %s, want %s", c.process, causes, c.want)
		}
	}
}

func TestAProducerThatCannotWriteGivesUp(t *testing.T) {
	p := load(t, strings.Replace(oneTopic(1, "", "time: 100ms, output: out, commit: after-batch", thirty, startA, "at: 4s, disconnect: a"), "2m", "5m", 1))
	p.until(5*time.Minute).want("g", "running=0", "committed=0")
	if errors := p.all(trace.Error); len(errors) != 1 || errors[0].Error != "TimeoutException" {
		t.Errorf("the errors are %v", errors)
	}
}

func TestAnExceptionFromSubscribeEndsTheProcess(t *testing.T) {
	p := play(t, oneTopic(1, "", "", thirty, startA, "at: 10s, subscribe: {consumer: a, topics: []}"))
	p.want("g", "running=0", "members=0", "committed=30")
	p.wantEvents(trace.Error, 1)
}
