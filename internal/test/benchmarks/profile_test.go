package benchmarks

import (
	"testing"

	"github.com/kafkasim/kafkasim/scenarios"
)

var workloads = []string{"night", "week", "backlog", "crowd"}

// BenchmarkInProcess plays the workloads in the test binary, where -cpuprofile
// and -memprofile can see them.
func BenchmarkInProcess(b *testing.B) {
	for _, name := range workloads {
		b.Run(name, func(b *testing.B) {
			s, err := scenarios.Load("../../../scenarios/workloads/" + name + ".yaml")
			if err != nil {
				b.Fatal(err)
			}
			b.ReportAllocs()
			for b.Loop() {
				if _, err := s.Run(b.Context(), nil); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
