package specfile

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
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

// BenchmarkRefuse reads files of nearly the largest size that are past some other limit.
func BenchmarkRefuse(b *testing.B) {
	const (
		head  = "duration: 30d\ntopics: {o: 4}\ngroups: {g: {topics: [o], consumers: [a, b]}}\n"
		steps = head + "steps:\n"
		step  = "- {at: %dms, produce: {topic: o, count: 1}}\n"
		flood = "- {at: 1h, produce: {topic: o, rate: 1e12}}\n"
	)
	for _, c := range []struct{ name, head, line, tail string }{
		{"flow", steps, step, flood},
		{"block", steps, "- at: %dms\n  say: >\n    Watch the\n    lag.\n", flood},
		{"json", `{"duration":"1y","topics":{"o":4},"steps":[`, `{"at":"%dms","produce":{"topic":"o","count":1}},`, `{"at":0,"say":"x"}]}`},
		{"expect", steps, "- {at: %dms, expect: {lag: '< 100'}}\n", flood},
		{"merges", "x-p: &p {topic: o, count: 1}\n" + steps, "- {at: %dms, produce: {<<: *p}}\n", flood},
		{"variants", head + "variants:\n" + numberedLines("  v%d: {seed: 2}\n", spec.MaxVariants) + "steps:\n", step, flood},
		{"topics", "duration: 1m\ntopics:\n", "  t%d: 1\n", ""},
		{"consumers", "duration: 1m\ngroups: {g: {pattern: o, consumers: [", "c%d, ", "]}}"},
	} {
		b.Run(c.name, func(b *testing.B) {
			data := []byte(c.head)
			for i := 0; len(data) < spec.MaxFileSize-200; i++ {
				data = fmt.Appendf(data, c.line, i)
			}
			data = append(data, c.tail...)
			b.ReportAllocs()
			for b.Loop() {
				if _, _, err := Parse("f.yaml", data, Options{}); err == nil || !strings.Contains(err.Error(), "past the limit") {
					b.Fatal(err)
				}
			}
		})
	}
}
