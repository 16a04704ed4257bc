package app_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

const (
	startA     = "at: 0s, start: a"
	thirty     = "at: 0s, produce: {topic: t, count: 30, keys: 30}"
	startLater = "at: 20s, start: b"
)

// a is assigned at 3 s, and takes batches of 10 at 100 ms a record.
func TestACrashInTheSecondBatch(t *testing.T) {
	scenario := oneTopic(1, "max.poll.records: 10", "time: 100ms", thirty, startA, "at: 4.45s, crash: a", startLater)
	for mode, want := range map[string][]string{
		"auto":         {"duplicates=14", "lost=0", "lag=0"},
		"after-batch":  {"duplicates=4", "duplicate_effects=4", "lost=0", "lag=0"},
		"async":        {"duplicates=4", "lost=0", "lag=0"},
		"before-batch": {"duplicates=0", "lost_committed_early=6", "skipped=6", "processed=24"},
		"after-record": {"duplicates=0", "lost=0", "lag=0"},
		"off-by-one":   {"duplicates=5", "lost=0", "lag=1"},
		"completed":    {"duplicates=14", "lost=0", "lag=0"},
		"never":        {"duplicates=14", "lost=0", "committed=0"},
		// Looking up its two coordinators costs the producer 100 ms each.
		"transaction": {"duplicates=2", "duplicate_effects=2", "lost=0", "lag=0"},
	} {
		t.Run(mode, func(t *testing.T) { play(t, scenario, "process.commit="+mode).want("g", append(want, "waiting=0")...) })
	}
	play(t, scenario, "process.commit=transaction", "process.output=out").want("g", "duplicates=2", "duplicate_effects=0")
	play(t, scenario, "process.commit=after-batch", "process.idempotent=true").want("g", "duplicates=4", "duplicate_effects=0")
}

func TestStopFinishesTheBatchAndItsCommit(t *testing.T) {
	scenario := oneTopic(1, "max.poll.records: 10", "time: 100ms", thirty, startA, "at: 4.45s, stop: a")
	for _, mode := range []string{"auto", "after-batch", "async", "before-batch", "after-record", "completed", "transaction"} {
		t.Run(mode, func(t *testing.T) {
			p := play(t, scenario, "process.commit="+mode)
			p.want("g", "processed=20", "committed=20", "waiting=10", "running=0")
			p.wantEvents(trace.Closed, 1)
		})
	}
}

func TestCommittingInTheRevokeCallback(t *testing.T) {
	scenario := oneTopic(1, "", "commit: never", thirty, startA, "at: 10s, start: b")
	play(t, scenario).want("g", "duplicates=30")
	play(t, scenario, "process.commit-on-revoke=true").want("g", "duplicates=0", "committed=30")
}

func TestAcknowledgingOutOfOrder(t *testing.T) {
	p := play(t, oneTopic(1, "", "model: unordered, commit: after-record, time: 100ms, jitter: 0s, records: [{record: t-0@2, time: 9s}, {record: t-0@3, time: 9s}]",
		"at: 0s, produce: {topic: t, count: 5}", startA, "at: 5s, crash: a", startLater))
	p.want("g", "committed=5", "processed=3", "lost_committed_early=2")
}

func TestAutoCommitWithWorkersLosesWhatTheyHold(t *testing.T) {
	scenario := oneTopic(1, "", "model: partitions, time: 1s", thirty, startA, "at: 9.5s, crash: a", startLater)
	play(t, scenario, "process.commit=auto").want("g", "processed=6", "lost_committed_early=24")
	play(t, scenario).want("g", "lost=0", "waiting=0", "duplicates=4")
}

func TestCommitMetadataSparesFinishedRecords(t *testing.T) {
	scenario := oneTopic(1, "", "model: keys, time: 10ms, records: [{record: t-0@3, time: 20s}]", thirty, startA, "at: 9s, crash: a", startLater)
	play(t, scenario).want("g", "duplicates=26", "committed=30")
	play(t, scenario, "process.commit-metadata=true").want("g", "duplicates=0", "processed=30", "committed=30")
}

func TestRevocationPolicies(t *testing.T) {
	// The rebalance at 6 s finds each partition's second record in progress.
	scenario := oneTopic(2, "", "model: partitions, time: 2s, commit-interval: 1m", "at: 0s, produce: {topic: t, count: 20, partition: round-robin}", startA, "at: 5.5s, start: b")
	drain := play(t, scenario, "process.on-revoke=drain")
	drain.want("g", "duplicates=0", "committed=20")
	drain.wantEvents(trace.WorkAbandoned, 0)

	abandon := play(t, scenario, "process.on-revoke=abandon")
	abandon.want("g", "duplicates=2", "committed=20")
	abandon.wantEvents(trace.WorkAbandoned, 1)
	play(t, scenario, "process.on-revoke=abandon", "process.commit-on-revoke=true").want("g", "duplicates=0")
	play(t, scenario, "process.on-revoke=ignore").want("g", "duplicates=20", "lost=0")
	play(t, scenario, "process.commit=auto").want("g", "duplicates=0", "lost=0", "processed=20")
}

func TestWorkThatOutlivesItsOwnershipMovesTheCommitBack(t *testing.T) {
	scenario := oneTopic(2, "partition.assignment.strategy: cooperative-sticky", "model: partitions, time: 2s, on-revoke: ignore",
		"at: 0s, produce: {topic: t, count: 20, partition: round-robin}", startA, "at: 5.5s, start: b")
	goesBack := func(set ...string) bool {
		p, committed := load(t, scenario, append(set, "b:process.time=10ms")...), int64(0)
		for at := time.Duration(0); at < time.Minute; at += 100 * time.Millisecond {
			was := committed
			if committed = p.until(at).totals().Committed; committed < was {
				return true
			}
		}
		return false
	}
	if !goesBack() || goesBack("process.on-revoke=drain") {
		t.Error("the commit should go back under ignore, and only then")
	}
}

func TestResetsAndRetentionLoseRecords(t *testing.T) {
	steps := []string{"at: 0s, produce: {topic: t, count: 10}", startA, "at: 10s, stop: a", "at: 11s, produce: {topic: t, count: 20}", startLater}
	deleted := oneTopic(1, "", "", append(steps, "at: 12s, delete-records: {topic: t, before: 15}")...)
	play(t, deleted).want("g", "lost_by_retention=5", "lost=5", "processed=25", "skipped=5")
	play(t, deleted, "b:auto.offset.reset=latest").want("g", "lost_by_retention=5", "lost_by_reset=15", "processed=10")
	play(t, deleted, "auto.offset.reset=latest").want("g", "lost_by_retention=5", "lost_by_reset=25", "processed=0")
	play(t, oneTopic(1, "", "", append(steps, "at: 12s, reset-offsets: {group: g, topic: t, to: latest}")...)).want("g", "lost_by_reset=20", "lost=20")
	play(t, oneTopic(1, "", "", append(steps, "at: 12s, reset-offsets: {group: g, topic: t, to: earliest}")...)).want("g", "duplicates=10", "lost=0")
}

func TestSeek(t *testing.T) {
	for _, model := range []string{"sequential", "keys"} {
		play(t, oneTopic(1, "", "model: "+model, thirty, startA, "at: 10s, seek: {consumer: a, to: earliest}")).want("g", "duplicates=30", "lost=0")
	}
	p := play(t, oneTopic(1, "", "model: partitions, time: 1s", thirty, startA, "at: 5.5s, seek: {consumer: a, to: latest}"))
	p.want("g", "processed=2", "lost_by_reset=28", "in_flight=0", "committed=30")
}

func TestMaxMessagesCommitsOnlyWhatWasUsed(t *testing.T) {
	for _, model := range models {
		p := play(t, oneTopic(2, "", "max-messages: 7, time: 10ms, model: "+model, thirty, startA))
		p.want("g", "processed=7", "committed=7", "lost=0", "running=0")
	}
}

func TestTheConsoleConsumer(t *testing.T) {
	p := play(t, oneTopic(1, "", "", thirty,
		"at: 1s, console-consumer: {name: all, topic: t, from-beginning: true, max-messages: 12}",
		"at: 1s, console-consumer: {name: tail, topic: t}",
		"at: 1s, console-consumer: {name: member, topic: t, group: g, from-beginning: true, max-messages: 5}",
		"at: 10s, produce: {topic: t, count: 3}"))
	p.want("all", "processed=12", "committed=0", "running=0")
	p.want("tail", "processed=3", "committed=0", "running=1")
	p.want("member", "processed=5", "committed=5")
	p.want("g", "committed=5")
}

// pipeline adds a group that reads g's output.
func pipeline(scenario string) string {
	return strings.Replace(scenario, "steps:\n", `  next:
    topics: [out]
    consumers: [c]
    config: {auto.offset.reset: earliest, isolation.level: read_committed}
steps:
  - {at: 0s, start: c}
`, 1)
}

func TestOneResultForEachInput(t *testing.T) {
	const process = "time: 100ms, output: out, commit: transaction, transaction-timeout: 30s"
	crash := pipeline(oneTopic(1, "max.poll.records: 10", process, thirty, startA, "at: 4.45s, crash: a", startLater))
	play(t, crash).want("next", "processed=30", "duplicate_effects=0", "lost=0", "skipped=0", "waiting=0")
	play(t, crash, "isolation.level=read_uncommitted").want("next", "processed=32", "duplicates=0", "duplicate_effects=2")
	play(t, crash, "g:process.commit=after-batch").want("next", "processed=34", "duplicate_effects=4")
	play(t, crash, "g:process.commit=after-batch", "g:process.idempotent=true").want("next", "processed=30", "duplicate_effects=0")

	for _, c := range []struct {
		name, fault, exception string
		set                    []string
	}{
		{"a zombie's offsets are refused", "freeze: {consumer: a, for: 22s}", "CommitFailedException", nil},
		{"a zombie is fenced", "freeze: {consumer: a, for: 22s}", "InvalidProducerEpochException", []string{"g:process.transactional-id=shared"}},
		{"a transaction times out", "stall: {consumer: a, for: 50s}", "InvalidProducerEpochException", nil},
		{"an evicted member is refused", "stall: {consumer: a, for: 22s}", "CommitFailedException", []string{"max.poll.interval.ms=8000"}},
	} {
		for _, model := range models[:2] {
			t.Run(c.name+"/"+model, func(t *testing.T) {
				if model != "sequential" && strings.HasPrefix(c.fault, "stall") {
					c.fault = "disconnect: {consumer: a, for: 50s}"
					c.exception = ""
				}
				scenario := pipeline(oneTopic(1, "max.poll.records: 10", process, thirty, startA, "at: 4.45s, "+c.fault, startLater))
				p := play(t, scenario, append(c.set, "g:process.model="+model)...)
				p.want("g", "duplicate_effects=0", "committed=30")
				p.want("next", "processed=30", "duplicate_effects=0")
				if !slices.ContainsFunc(p.all(trace.Error), func(e *trace.Event) bool { return strings.Contains(string(e.Error), c.exception) }) {
					t.Errorf("no %s reached the application", c.exception)
				}
			})
		}
	}
}

// A new leader takes the position away until it has been checked.
func TestATransactionCommitsItsBatchAcrossALeaderChange(t *testing.T) {
	for broker := range 3 {
		scenario := oneTopic(1, "metadata.max.age.ms: 5000, group.protocol: consumer", "time: 1s, commit: transaction", thirty, startA, fmt.Sprint("at: 12s, stop-broker: ", broker+1))
		p := play(t, "brokers: 3\n"+strings.Replace(scenario, "session.timeout.ms: 10000, ", "", 1))
		p.want("g", "committed=30", "processed=30")
	}
}

func TestAssignReadsOnlyItsPartitions(t *testing.T) {
	scenario := oneTopic(3, "", "model: partitions, time: 1s", "at: 0s, produce: {topic: t, count: 30, partition: round-robin}", startA,
		"at: 7.5s, subscribe: {consumer: a, assign: [t-1, t-2]}")
	p := play(t, strings.Replace(scenario, "    topics: [t]\n", "    assign: [t-0, t-1]\n", 1))
	p.want("g", "members=0", "rebalances=0", "processed=27", "duplicates=0", "waiting=3", "lost=0", "in_flight=0")
	p.wantEvents(trace.WorkAbandoned, 1)
}
