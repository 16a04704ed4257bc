package engine

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

func hundredMembers(b *testing.B, options Options) *Run {
	b.Helper()
	s, _, err := specfile.Parse("bench.yaml", []byte(`duration: 5m
topics: {orders: {partitions: 1000}}
groups:
  billing: {topics: [orders], consumers: 100, process: {time: 50ms}}
steps:
  - {at: 0s, produce: {topic: orders, rate: 200, keys: 50000}}
  - {at: 0s, start: billing}
`), specfile.Options{})
	if err != nil {
		b.Fatal(err)
	}
	r := New(s, options)
	r.AdvanceTo(5 * time.Minute)
	return r
}

// BenchmarkKeep shows what the UI's history and messages add to a run.
func BenchmarkKeep(b *testing.B) {
	for _, c := range []struct {
		name string
		keep bool
	}{{"off", false}, {"on", true}} {
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				hundredMembers(b, Options{Keep: c.keep})
			}
		})
	}
}

// BenchmarkFrame is what the UI asks for to draw once.
func BenchmarkFrame(b *testing.B) {
	r := hundredMembers(b, Options{Keep: true})
	for b.Loop() {
		r.Group("billing")
		r.History("billing")
	}
}
