package app_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/run/view"
)

// Whatever is combined, safe or not, the books balance and a stop ends the process.
func TestAnyApplicationKeepsItsBooksAndCanStop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		pick := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
		model := pick("model", models...)
		commits := []string{"auto", "after-batch", "before-batch", "after-record", "async", "completed", "off-by-one", "never"}
		extras := []string{"idempotent: true", "commit-on-revoke: true", "poll-every: 300ms", "max-messages: 40", "output: out", "restart-after: 2s"}
		if model == "sequential" || model == "poll-partitions" {
			commits = append(commits, "transaction", "transaction")
		} else {
			extras = append(extras, "debounce: 400ms", "commit-metadata: true", "max-in-flight: 8")
		}
		process := append(rapid.SliceOfDistinct(rapid.SampledFrom(extras), rapid.ID).Draw(t, "extras"),
			"workers: 3, backoff: 700ms, transaction-timeout: 5s, dead-letter: out, model: "+model, "commit: "+pick("commit", commits...),
			"on-revoke: "+pick("on-revoke", "drain", "abandon", "ignore"),
			pick("work", "time: 0s", "time: 150ms, jitter: 100ms", "time: 90ms, cores: 2", "time: 120ms, service: db"),
			"on-error: "+pick("on-error", "crash", "retry", "pause-retry", "skip", "dead-letter"), "retries: "+pick("retries", "forever", "1"),
			"records: [{"+pick("which", "every: 11", "key: key-2", "record: t-0@7")+", "+pick("what", "fails: 2", "fails: always", "poison: true", "time: 1s")+"}]")
		config := pick("protocol", "partition.assignment.strategy: range", "partition.assignment.strategy: cooperative-sticky", "group.protocol: consumer")
		steps := []string{"at: 1s, produce: {topic: t, count: 90, keys: 7, rate: " + pick("rate", "8", "500") + "}", startA, "at: 5500ms, start: b", "at: 70s, stop: g"}
		for range rapid.IntRange(0, 6).Draw(t, "faults") {
			steps = append(steps, fmt.Sprintf("at: %dms, %s", rapid.IntRange(3000, 14000).Draw(t, "at"), pick("fault",
				"start: g", "stop: a", "crash: a", "stop: b", "pause: a", "resume: a", "stall: {consumer: a, for: 9s}", "freeze: {consumer: a, for: 14s}",
				"disconnect: {consumer: a, for: 35s}", "seek: {consumer: g, to: earliest}", "seek: {consumer: a, to: latest}",
				"delete-records: {topic: t, before: 9}", "subscribe: {consumer: a, topics: [t, spare]}")))
		}
		scenario := withService(oneTopic(3, "max.poll.records: 6, max.poll.interval.ms: 8000, "+config, strings.Join(process, ", "), steps...))
		scenario = strings.Replace(scenario, "topics: {", "topics: {spare: {partitions: 1}, ", 1)
		if strings.Contains(config, "group.protocol") {
			scenario = strings.Replace(scenario, "session.timeout.ms: 10000, ", "", 1)
		}
		t.Log(scenario)

		p := load(t, scenario)
		for at := 3 * time.Second; at <= 2*time.Minute; at += at / 12 {
			g, inFlight := p.until(at).Group("g"), int64(0)
			for _, c := range g.Consumers {
				if inFlight += int64(c.App.InFlight); c.App.InFlight < 0 {
					t.Fatalf("at %v %s has %d in flight", at, c.Name, c.App.InFlight)
				}
			}
			fates := map[view.Fate]int64{}
			for _, f := range p.Fates("g", 0) {
				fates[f.Fate] += f.To - f.From
			}
			got := g.Totals
			if got.InFlight < inFlight || got.Waiting != fates[view.FateWaiting] || got.Debounced != fates[view.FateDebounced] ||
				got.Processed-got.Duplicates != fates[view.FateOnce]+fates[view.FateRepeated]+fates[view.FateOutOfOrder] ||
				got.Lost != (view.Losses{
					CommittedEarly: fates[view.FateCommittedEarly], SkippedByReset: fates[view.FateSkippedByReset],
					DeletedByRetention: fates[view.FateDeleted], Dropped: fates[view.FateDropped],
				}) {
				t.Fatalf("at %v, with %d in flight and the fates %v, the totals are %+v", at, inFlight, fates, got)
			}
			if strings.Contains(scenario, "commit: completed") && got.Lost.CommittedEarly > 0 {
				t.Fatalf("at %v commit: completed has lost %d records", at, got.Lost.CommittedEarly)
			}
		}
		if p.until(2 * time.Minute); !strings.Contains(scenario, "restart-after") {
			p.want("g", "running=0", "in_flight=0")
		}
	})
}
