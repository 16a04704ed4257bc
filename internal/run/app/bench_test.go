package app_test

import (
	"testing"

	"github.com/kafkasim/kafkasim/internal/run/engine"
)

// BenchmarkRecord is the whole simulator's cost for each record of a backlog.
func BenchmarkRecord(b *testing.B) {
	const records = 1_000_000
	scenario := oneTopic(48, "", "time: 100us, commit: completed", "at: 0s, produce: {topic: t, count: 1000000, keys: 100000}", "at: 0s, start: g")
	for _, model := range models {
		b.Run(model, func(b *testing.B) {
			s := load(b, scenario, "process.model="+model).Scenario()
			for b.Loop() {
				run := engine.New(s, engine.Options{})
				run.AdvanceTo(s.Duration)
				if got := run.Group("g").Totals.Processed; got != records {
					b.Fatalf("%d records were processed", got)
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N)/records, "ns/record")
		})
	}
}
