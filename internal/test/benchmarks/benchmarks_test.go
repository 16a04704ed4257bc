//go:build unix

package benchmarks

import (
	"cmp"
	"fmt"
	"testing"
)

func BenchmarkWorkloads(b *testing.B) {
	p := build(b)
	for _, name := range workloads {
		p.measure(b, name, builtIn(b, "workloads/"+name))
	}
}

// BenchmarkStartUp is a whole small run: start, parse, play 70 s, print.
func BenchmarkStartUp(b *testing.B) {
	build(b).measure(b, "crash-default-timeout", builtIn(b, "recordings/crash-default-timeout"))
}

// BenchmarkIdle shows memory levelling off. The group commits 60 offsets every
// 5 s, which is a million records of __consumer_offsets a day.
func BenchmarkIdle(b *testing.B) {
	p := build(b)
	for _, days := range []int{1, 10, 30} {
		p.measure(b, fmt.Sprint(days, "d"), shape{minutes: days * 24 * 60, members: 3, partitions: 60, load: "count: 60"}.yaml())
	}
}

// BenchmarkTenTimes grows one thing tenfold, with one rebalance either way.
func BenchmarkTenTimes(b *testing.B) {
	p := build(b)
	compare := func(name string, at func(scale int) shape) {
		b.Run(name, func(b *testing.B) {
			var small, large costs
			for b.Loop() {
				small, large = append(small, p.run(b, at(1).yaml())), append(large, p.run(b, at(10).yaml()))
			}
			before, after := small.typical().cpu.Seconds(), large.typical().cpu.Seconds()
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(before*1000, "1x-cpu-ms")
			b.ReportMetric(after*1000, "10x-cpu-ms")
			b.ReportMetric(after/before, "ratio")
		})
	}
	compare("duration", func(n int) shape { return shape{minutes: 60 * n, members: 10, partitions: 50, load: "rate: 50"} })
	compare("records", func(n int) shape {
		return shape{minutes: 60, members: 10, partitions: 50, load: fmt.Sprint("count: ", 2_000_000*n)}
	})
	compare("members", func(n int) shape { return shape{minutes: 20, members: 200 * n, partitions: 1000 * n, load: "rate: 10"} })
	compare("members-848", func(n int) shape {
		return shape{minutes: 20, members: 200 * n, partitions: 1000 * n, load: "rate: 10", protocol: "consumer"}
	})
	// With no records to share the cost, this is the worst case.
	compare("members-idle", func(n int) shape {
		return shape{minutes: 120, members: 200 * n, partitions: 1000 * n, load: "count: 1"}
	})
}

// shape is one group that reads one topic.
type shape struct {
	minutes, members, partitions int
	load, protocol               string
}

func (s shape) yaml() string {
	return fmt.Sprintf(`
duration: %dm
topics:
  orders: {partitions: %d}
groups:
  billing:
    topics: [orders]
    consumers: %d
    config: {auto.offset.reset: earliest, group.protocol: %s}
    process: {time: 1ms}
steps:
  - {at: 0s, produce: {topic: orders, keys: 10000, %s}}
  - {at: 0s, start: billing}
`, s.minutes, s.partitions, s.members, cmp.Or(s.protocol, "classic"), s.load)
}
