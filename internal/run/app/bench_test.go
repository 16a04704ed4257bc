package app_test

import (
	"fmt"
	"testing"

	"github.com/kafkasim/kafkasim/internal/run/engine"
)

// BenchmarkRecord is the whole simulator's cost for each record of a backlog.
func BenchmarkRecord(b *testing.B) {
	scenario := oneTopic(48, "", "time: 100us, commit: completed", "at: 0s, produce: {topic: t, count: 1000000, keys: 100000}", "at: 0s, start: g")
	for _, model := range models {
		b.Run(model, func(b *testing.B) { perRecord(b, 1_000_000, scenario, "process.model="+model) })
	}
}

// perRecord plays a scenario in which so many records are processed, and reports the cost of each.
func perRecord(b *testing.B, records int64, scenario string, set ...string) {
	s := load(b, scenario, set...).Scenario()
	for b.Loop() {
		run := engine.New(s, engine.Options{})
		run.AdvanceTo(s.Duration)
		if got := run.Group("g").Totals.Processed; got != records {
			b.Fatalf("%d records were processed", got)
		}
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/float64(records), "ns/record")
}

// BenchmarkWorkers shows that a record costs little more among many workers than among few.
func BenchmarkWorkers(b *testing.B) {
	for _, where := range []string{"cores: 4", "service: db"} {
		for _, workers := range []int{100, 10_000, 100_000} {
			process := fmt.Sprintf("model: unordered, time: 1ms, jitter: 500us, workers: %d, max-in-flight: 100000, %s", workers, where)
			scenario := oneTopic(4, "max.poll.records: 100000", process, "at: 0s, produce: {topic: t, count: 200000}", startA)
			b.Run(fmt.Sprintf("%s/%d", where, workers), func(b *testing.B) {
				perRecord(b, 200_000, scenario+"services: {db: {concurrency: 4}}\n")
			})
		}
	}
}

// BenchmarkPartitions shows the same for partitions, with records that come one at a time.
func BenchmarkPartitions(b *testing.B) {
	for _, model := range models {
		for _, partitions := range []int{200, 2_000, 20_000} {
			scenario := oneTopic(partitions, "", "time: 1ms, commit: after-record, model: "+model,
				"at: 5s, produce: {topic: t, rate: 400, count: 40000, partition: round-robin}", startA)
			b.Run(fmt.Sprintf("%s/%d", model, partitions), func(b *testing.B) { perRecord(b, 40_000, scenario) })
		}
	}
}
