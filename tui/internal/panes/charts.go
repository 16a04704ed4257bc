package panes

import (
	"fmt"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/view"
	"github.com/kafkasim/kafkasim/tui/internal/paint"
)

// charts lists two charts, the measures, each member's share of the work and
// each partition's lag over time.
func charts(f *Frame, r room) content {
	if f.Name == "" {
		return content{empty: "There is no group to measure yet."}
	}
	measures := f.measures(r.width)
	members := f.Totals.Members
	logs := 0
	if s := f.past().Samples; len(s) > 0 {
		logs = min(len(s[len(s)-1].PartitionLag), len(f.Partitions))
	}
	labels := min(18, r.width/4)
	const fixed = 2
	return content{
		rows: fixed + len(members) + logs,
		row: func(i int) []paint.Line {
			switch {
			case i == 0:
				height, half := min(max(r.height-len(measures), 5), 12, max(r.height, 2)), r.width/2
				return paint.Beside(f.lagChart(half-1, height), half, nil, f.throughputChart(r.width-half, height))
			case i == 1:
				return measures
			case i < fixed+len(members):
				m := members[i-fixed]
				l := shorten(f.name(m.Name), labels).Addf(paint.Dim, " busy %3.0f%% ", 100*m.Busy)
				return one(l.Join(paint.Gauge(f.colour(m.Name), m.Busy, r.width/4), tally("  processed", m.Processed, paint.Plain)))
			}
			return one(f.lagSpark(i-fixed-len(members), labels, r.width))
		},
		subject: func(i int) Subject {
			switch {
			case i < fixed:
				return Subject{}
			case i < fixed+len(members):
				return Subject{Consumer: members[i-fixed].Name}
			}
			return Subject{Partition: f.Partitions[i-fixed-len(members)].TopicPartition}
		},
	}
}

// series spreads the samples over columns that span the whole run, up to the
// present. A column takes the highest value in it.
func (f *Frame) series(columns int, value func(samples []view.Sample, i int) float64) []float64 {
	samples := f.past().Samples
	if len(samples) == 0 || columns < 1 {
		return nil
	}
	values := make([]float64, f.column(f.now, columns)+1)
	for i, s := range samples {
		last := len(values) - 1
		first := min(f.column(s.At, columns), last)
		if i+1 < len(samples) {
			last = min(max(f.column(samples[i+1].At, columns)-1, first), last)
		}
		for x, v := first, value(samples, i); x <= last; x++ {
			values[x] = max(values[x], v)
		}
	}
	return values
}

const chartAxis = 7

func (f *Frame) lagChart(width, height int) []paint.Line {
	if !f.hasLag() {
		values := f.series(width-chartAxis, func(s []view.Sample, i int) float64 { return float64(s[i].Waiting) })
		title := paint.Text(paint.Bold, "waiting ").Add(paint.Plain, paint.Number(f.Totals.Waiting)).Add(paint.Dim, "  no commit yet")
		return chart(title, paint.Warn, values, height)
	}
	values := f.series(width-chartAxis, func(s []view.Sample, i int) float64 { return float64(s[i].Lag) })
	return chart(paint.Text(paint.Bold, "lag ").Add(paint.Plain, paint.Number(f.Totals.Lag)), paint.Warn, values, height)
}

func (f *Frame) throughputChart(width, height int) []paint.Line {
	// A rate over less than a column, or a second, would show noise.
	window := max(f.end/sim.Time(max(width-chartAxis, 1)), min(1e9, f.end/10))
	values := f.series(width-chartAxis, func(s []view.Sample, i int) float64 {
		from := i
		for from > 0 && s[i].At-s[from].At < window {
			from--
		}
		if from == i {
			return 0
		}
		return float64(s[i].Processed-s[from].Processed) / max(s[i].At-s[from].At, window).Seconds()
	})
	title := paint.Text(paint.Bold, "processed ")
	if len(values) > 0 {
		title = title.Add(paint.Plain, rate(values[len(values)-1])+"/s")
	}
	return chart(title, paint.Good, values, height)
}

func rate(perSecond float64) string {
	if perSecond > 0 && perSecond < 10 {
		return fmt.Sprintf("%.1f", perSecond)
	}
	return paint.Number(int64(math.Round(perSecond)))
}

// chart draws values as an area, under a title and beside an axis.
func chart(title paint.Line, style paint.Style, values []float64, height int) []paint.Line {
	top := math.Ceil(slices.Max(append([]float64{1}, values...)))
	lines := one(paint.Text(paint.Plain, "  ").Join(title))
	rows := height - 1
	for row := rows - 1; row >= 0; row-- {
		label := ""
		if row == rows-1 {
			label = paint.Number(int64(top))
		} else if row == 0 {
			label = "0"
		}
		var cells paint.Cells
		for _, v := range values {
			if row == 0 && v == 0 {
				cells.Put(paint.Faint, '▁')
			} else {
				cells.Put(style, paint.Level(v/top*float64(rows)-float64(row)))
			}
		}
		lines = append(lines, paint.Text(paint.Dim, label).Right(chartAxis-1).Add(paint.Faint, "│").Join(cells.Line()))
	}
	return lines
}

// lagSpark draws one partition's lag, on a scale that all partitions share.
func (f *Frame) lagSpark(partition, labels, width int) paint.Line {
	top := int64(1)
	for _, s := range f.past().Samples {
		for _, lag := range s.PartitionLag {
			top = max(top, lag)
		}
	}
	p := &f.Partitions[partition]
	l := shorten(paint.Text(paint.Plain, p.String()), labels).Add(paint.Dim, " lag ")
	var cells paint.Cells
	for _, v := range f.series(width-l.Width(), func(s []view.Sample, i int) float64 {
		if partition >= len(s[i].PartitionLag) {
			return 0
		}
		return float64(s[i].PartitionLag[partition])
	}) {
		cells.Put(f.colour(p.Owner), max(paint.Level(v/float64(top)), '▁'))
	}
	return l.Join(cells.Line())
}
