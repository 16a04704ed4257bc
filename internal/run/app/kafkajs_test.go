package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// onKafkaJS is a scenario in which a and b of the group g can read the topic t. A starts at once, and is assigned at 3 s.
func onKafkaJS(partitions int, config, process string, steps ...string) string {
	return fmt.Sprintf(`duration: 1m
topics: {t: %d, out: 1}
groups:
  g:
    client: kafkajs
    topics: [t]
    consumers: [a, b]
    config: {fromBeginning: true, sessionTimeout: 10000, %s}
    process: {%s}
steps:
  - {%s}
  - {at: 0s, start: a}
`, partitions, config, process, strings.Join(steps, "}\n  - {"))
}

func backlog(n int) string {
	return fmt.Sprintf("at: 0s, produce: {topic: t, count: %d, partition: round-robin}", n)
}

// wantTimes checks when the events of a kind happened, to a tenth of a second.
func (p *played) wantTimes(kind trace.Kind, want string) {
	p.t.Helper()
	var times []string
	for _, e := range p.all(kind) {
		times = append(times, e.At.Round(100*time.Millisecond).String())
	}
	if got := strings.Join(times, " "); got != want {
		p.t.Errorf("%s events are at %q, want %q", kind, got, want)
	}
}

func (p *played) wantFirstError(words ...string) {
	p.t.Helper()
	errors := p.all(trace.Error)
	if len(errors) == 0 {
		p.t.Fatalf("there is no error")
	}
	for _, word := range words {
		if text := errors[0].Text.String(); !strings.Contains(text, word) {
			p.t.Errorf("%q lacks %q", text, word)
		}
	}
}

const slowFifth = "time: 100ms, records: [{record: t-0@5, time: 20s}]"

func TestKafkaJSIsEvictedInALongHandlerAndRepeatsTheBatch(t *testing.T) {
	p := load(t, onKafkaJS(1, "", slowFifth, backlog(10))).until(27 * time.Second)
	// The last heartbeat followed the first message.
	p.wantTimes(trace.MemberExpired, "13.1s")
	p.wantTimes(trace.Lost, "23.5s")
	p.wantEvents(trace.PollTimeout, 0)
	p.until(30*time.Second).want("g", "duplicates=5")
	if got := p.causes(trace.MemberExpired); !strings.Contains(got, "slow-record") {
		t.Errorf("the expiry is put down to %s", got)
	}
}

func TestKafkaJSOutlastsALongHandlerWithALongerSessionOrHeartbeats(t *testing.T) {
	for _, cure := range []string{"sessionTimeout=30000", "process.heartbeat-every=2s"} {
		p := play(t, onKafkaJS(1, "", slowFifth, backlog(10)), cure)
		p.wantEvents(trace.MemberExpired, 0)
		p.want("g", "processed=10", "duplicates=0")
	}
}

func TestKafkaJSHeartbeatInTheHandlerThrowsInARebalance(t *testing.T) {
	p := play(t, onKafkaJS(1, "", slowFifth+", heartbeat-every: 3s", backlog(10), "at: 8s, start: b"))
	p.wantTimes(trace.WorkAbandoned, "9.5s")
	p.wantTimes(trace.SlowRecord, "3.5s 9.5s")
	p.want("g", "processed=10", "duplicates=0")
}

func TestKafkaJSCommitsByBatchIntervalOrThreshold(t *testing.T) {
	// The crash comes when 75 messages of the one batch are finished.
	for config, repeated := range map[string]int{"": 75, "autoCommitThreshold: 20": 15, "autoCommitInterval: 3450": 5, "autoCommitThreshold: 1": 0, "autoCommit: false": 0} {
		p := play(t, onKafkaJS(1, config, "time: 100ms", backlog(100), "at: 10.59s, crash: a", "at: 11s, start: b"))
		p.want("g", fmt.Sprint("duplicates=", repeated), "lost=0", "waiting=0")
	}
}

func TestKafkaJSCommitsByHand(t *testing.T) {
	for mode, want := range map[string][]string{
		"after-record": {"duplicates=0", "lost=0", "lag=0"},
		"async":        {"duplicates=0", "lost=0", "lag=0"},
		"before-batch": {"duplicates=0", "lost=1"},
		"off-by-one":   {"duplicates=1", "lag=1"},
		"never":        {"duplicates=5"},
	} {
		play(t, onKafkaJS(1, "", "time: 1s, commit: "+mode, backlog(10), "at: 8.5s, crash: a", "at: 9s, start: b")).want("g", want...)
	}
}

func TestKafkaJSNeverCommitsItsStartingPosition(t *testing.T) {
	p := play(t, onKafkaJS(1, "", "", "at: 5s, stop: a", "at: 10s, produce: {topic: t, count: 7}", "at: 11s, start: a"), "fromBeginning=false")
	p.want("g", "processed=0")
	// It waited for the fetch that it sent on joining.
	p.wantTimes(trace.Closed, "8s")
}

func TestKafkaJSWorksOnPartitionsConcurrently(t *testing.T) {
	for lanes, end := range map[int]time.Duration{1: 15 * time.Second, 2: 9 * time.Second, 4: 6 * time.Second, 9: 6 * time.Second} {
		done := play(t, onKafkaJS(4, fmt.Sprint("partitionsConsumedConcurrently: ", lanes), "time: 1s", backlog(12))).all(trace.Processed)
		if got := done[len(done)-1].At.Round(time.Second); len(done) != 12 || got != end {
			t.Errorf("%d at once finish %d messages by %v, want 12 by %v", lanes, len(done), got, end)
		}
	}
}

func TestKafkaJSFetchesOnlyWhenEveryBatchIsFinished(t *testing.T) {
	p := play(t, onKafkaJS(2, "partitionsConsumedConcurrently: 2", "records: [{record: t-0@0, time: 8s}]", backlog(2), "at: 5s, produce: {topic: t, count: 1, partition: 1}"))
	p.wantTimes(trace.Processed, "3s 11s 11s")
}

func TestKafkaJSTakesOneMessageOfEachOtherBatchBeforeItRejoins(t *testing.T) {
	// The heartbeat after the fourth message hears of b.
	p := play(t, onKafkaJS(3, "", "time: 1s", backlog(30), "at: 5s, start: b"))
	p.wantTimes(trace.Revoked, "9s")
	p.want("g", "processed=30", "duplicates=0")
}

func TestKafkaJSRetriesThenCrashesAndRestarts(t *testing.T) {
	const exact = "retry: {factor: 0, initialRetryTime: 100}"
	p := load(t, onKafkaJS(1, exact, "records: [{record: t-0@5, fails: always}]", backlog(10))).until(12 * time.Second)
	p.wantTimes(trace.RecordFailed, "3s 3.1s 3.3s 3.7s 4.5s 6.1s")
	p.wantTimes(trace.MemberLeft, "6.1s")
	p.wantTimes(trace.MemberJoined, "0s 9.3s")
	p.wantFirstError("KafkaJSNumberOfRetriesExceeded", "restart itself in 3.2 s")
	p.want("g", "processed=5", "duplicates=0")

	p = play(t, onKafkaJS(1, exact, "records: [{record: t-0@5, fails: always}]", backlog(10)), "retry.restartOnFailure=false")
	p.wantTimes(trace.Closed, "6.1s")
}

func TestKafkaJSCountsErrorsAcrossSuccesses(t *testing.T) {
	p := play(t, onKafkaJS(1, "", "records: [{every: 10, fails: 1}]", backlog(60)))
	p.wantEvents(trace.Error, 1)
	p.wantFirstError("t-0@59")
	p.want("g", "processed=60", "duplicates=0")
}

func TestKafkaJSStopsForGoodAtASyntaxError(t *testing.T) {
	p := play(t, onKafkaJS(1, "", "records: [{record: t-0@5, poison: true}]", backlog(10)))
	p.wantEvents(trace.RecordFailed, 1)
	p.wantFirstError("KafkaJSNonRetriableError", "does not restart")
	p.wantTimes(trace.Closed, "3s")
	p.want("g", "processed=5", "lag=5")
}

func TestKafkaJSHandlerCanSeeToItsOwnErrors(t *testing.T) {
	for process, want := range map[string][]string{
		"on-error: skip, records: [{record: t-0@5, poison: true}]":                                {"processed=9", "lost=1"},
		"on-error: retry, retries: 2, dead-letter: out, records: [{record: t-0@5, poison: true}]": {"processed=9", "lost=0"},
		"on-error: retry, records: [{record: t-0@5, fails: 7}]":                                   {"processed=10"},
		"on-error: pause-retry, backoff: 12s, records: [{record: t-0@5, fails: 2}]":               {"processed=10"},
		"on-error: dead-letter, dead-letter: out, records: [{record: t-0@5, fails: always}]":      {"processed=9", "lost=0"},
	} {
		p := play(t, onKafkaJS(1, "", process, backlog(10)))
		p.want("g", append(want, "lag=0", "duplicates=0")...)
		p.wantEvents(trace.Error, 0)
		p.wantEvents(trace.MemberExpired, 0)
	}
}

func TestKafkaJSPauseOutlastsARebalance(t *testing.T) {
	p := play(t, onKafkaJS(1, "maxWaitTimeInMs: 100", "", "at: 5s, pause: a", "at: 6s, produce: {topic: t, count: 1}", "at: 7s, start: b", "at: 20s, resume: a"))
	if done := p.all(trace.Processed); len(done) != 1 || done[0].At < 20*time.Second {
		t.Errorf("processed: %v", done)
	}
}

func TestKafkaJSSeekEndsTheBatchAndIsCommitted(t *testing.T) {
	p := play(t, onKafkaJS(1, "", "time: 1s", backlog(20), "at: 5.5s, seek: {consumer: a, to: 15}", "at: 6.5s, crash: a", "at: 7s, start: b"))
	p.wantTimes(trace.Seek, "6s")
	p.want("g", "processed=8")

	play(t, onKafkaJS(1, "", "", backlog(20), "at: 5s, seek: {consumer: a, to: earliest}"), "fromBeginning=false").want("g", "processed=20")
}

func TestKafkaJSStartsOverWhenOutOfRange(t *testing.T) {
	text := onKafkaJS(1, "", "", "at: 4s, pause: a", "at: 9s, produce: {topic: t, count: 10}", "at: 10s, delete-records: {topic: t, before: 4}", "at: 11s, resume: a")
	play(t, text).want("g", "processed=6")
	play(t, text, "fromBeginning=false").want("g", "processed=0")
}

func TestKafkaJSLeavesAMemberBehindIfStoppedInItsFirstJoin(t *testing.T) {
	p := play(t, onKafkaJS(1, "", "", "at: 1s, stop: a"))
	p.wantTimes(trace.Closed, "3s")
	p.wantEvents(trace.MemberLeft, 0)
	p.wantEvents(trace.MemberExpired, 1)
}

func TestKafkaJSRejoinsForNewPartitionsAndMovedLeaders(t *testing.T) {
	p := play(t, onKafkaJS(1, "metadataMaxAge: 12000", "", "at: 4s, add-partitions: {topic: t, to: 2}"))
	p.wantTimes(trace.Assigned, "3s 18s")

	p = play(t, "brokers: 3\n"+onKafkaJS(3, "", "", "at: 10s, stop-broker: 2"))
	p.wantTimes(trace.Assigned, "3s 10s")
}

func TestKafkaJSOutlivesItsOnlyBroker(t *testing.T) {
	p := play(t, onKafkaJS(1, "", "", "at: 5s, crash-broker: 1", "at: 25s, start-broker: 1", "at: 26s, produce: {topic: t, count: 3}"))
	p.wantFirstError("will restart")
	p.want("g", "processed=3")
}

func TestKafkaJSStaysOutAfterAFailedRejoinUntilItCommits(t *testing.T) {
	// A is evicted in the freeze. Its new join waits out the initial delay, and is cut off meanwhile.
	p := load(t, strings.Replace(onKafkaJS(1, "requestTimeout: 20000, rebalanceTimeout: 5000", "",
		"at: 4s, freeze: {consumer: a, for: 12s}", "at: 17s, disconnect: {consumer: a, for: 20s}", "at: 100s, produce: {topic: t, count: 1}"), "1m", "2m", 1))
	p.until(99*time.Second).want("g", "members=0")
	p.until(2*time.Minute).want("g", "members=1", "duplicates=1")
}

func TestKafkaJSFailsAtTheStart(t *testing.T) {
	text := onKafkaJS(1, "", "", backlog(1))
	play(t, text, "heartbeatInterval=10000").wantFirstError("must be lower than sessionTimeout")
	play(t, text, "sessionTimeout=4000").wantFirstError("KafkaJSProtocolError", "does not allow this session timeout", "does not restart")
	play(t, strings.Replace(text, "topics: [t]", "topics: [t, missing]", 1)).wantFirstError("missing does not exist")
	play(t, onKafkaJS(1, "", "", "at: 0s, configure: {consumer: b, client: java}", "at: 0s, start: b")).wantFirstError("a gets", "RoundRobinAssigner")
}

// Each fetch lists all partitions, as KafkaJS has no fetch sessions.
func BenchmarkKafkaJSTrickleOverManyPartitions(b *testing.B) {
	for b.Loop() {
		play(b, onKafkaJS(250, "", "time: 1ms", "at: 0s, produce: {topic: t, rate: 200, partition: round-robin}"))
	}
}
