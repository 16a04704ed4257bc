package specfile

import (
	"fmt"
	"strings"
	"testing"
)

func BenchmarkParse(b *testing.B) {
	var long strings.Builder
	long.WriteString("duration: 30d\ntopics: {o: 10}\ngroups: {g: {topics: [o], consumers: 5000}}\nsteps:\n")
	for i := range 100_000 {
		fmt.Fprintf(&long, "  - {at: %ds, produce: {topic: o, count: 1}}\n  - {at: %[1]ds, start: g-%d}\n", i, i%5000+1)
	}
	for name, text := range map[string]string{"small": small, "200000-steps": long.String()} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				mustParse(b, text)
			}
		})
	}
}
