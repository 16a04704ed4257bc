package panes

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/view"
	"github.com/kafkasim/kafkasim/tui/internal/paint"
)

func latency(t *view.Totals, d time.Duration) string {
	if t.Processed == 0 {
		return "-"
	}
	return paint.Brief(d)
}

func drain(t *view.Totals) string {
	if t.Drain == sim.Never || t.Processed == 0 {
		return "-"
	}
	return sim.Span(t.Drain).String()
}

// Scores lists the totals by which two runs are compared, most telling first.
func (f *Frame) Scores() []Fact {
	t := &f.Totals
	return []Fact{
		{"processed", paint.Number(t.Processed)},
		{"lag", paint.Number(t.Lag)},
		{"repeated", paint.Number(t.Duplicates)},
		{"lost", paint.Number(t.Lost.Sum())},
		{"rebalances", paint.Number(t.Rebalances)},
		{"moved", paint.Number(t.PartitionsMoved)},
		{"partition-s unread", rate(t.Unread.Seconds())},
		{"latency p99", latency(t, t.LatencyP99)},
		{"peak lag", paint.Number(t.PeakLag)},
		{"latency p50", latency(t, t.LatencyP50)},
		{"records a second", rate(t.Throughput)},
		{"drained in", drain(t)},
		{"out of order", paint.Number(t.OutOfOrder)},
		{"in flight", paint.Number(t.InFlight)},
	}
}

// measures flows the scores into as few lines as it can.
func (f *Frame) measures(width int) []paint.Line {
	var lines []paint.Line
	if b := f.Totals.Bottleneck; b != "" {
		lines = paint.Hang(paint.Text(paint.Warn|paint.Bold, "bottleneck "), paint.Text(paint.Plain, b), width)
	}
	var l paint.Line
	for _, s := range f.Scores() {
		item := paint.Text(paint.Dim, s.Label+" ").Add(paint.Plain, s.Value)
		if len(l) > 0 && l.Width()+item.Width() > width {
			lines, l = append(lines, l), nil
		}
		l = l.Join(item)
		if l.Width()+2 <= width {
			l = l.Add(paint.Plain, "  ")
		}
	}
	return append(lines, l)
}
