package export

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// A timeAxis runs from the start of the run to its end.
type timeAxis struct{ end sim.Time }

func (a timeAxis) x(t sim.Time) int {
	return plotLeft + int(min(t, a.end).Microseconds()*(plotRight-plotLeft)/max(a.end.Microseconds(), 1))
}

// step is the least round interval that gives at most eight ticks.
func (a timeAxis) step() time.Duration {
	const most = 8
	for _, scale := range []struct {
		unit  time.Duration
		steps []time.Duration
	}{
		{time.Millisecond, []time.Duration{1, 5, 20, 50, 100, 250, 500}},
		{time.Second, []time.Duration{1, 2, 5, 10, 15, 30}},
		{time.Minute, []time.Duration{1, 2, 5, 10, 15, 30}},
		{time.Hour, []time.Duration{1, 2, 3, 6, 12, 24, 48, 120}},
	} {
		for _, n := range scale.steps {
			if a.end <= most*n*scale.unit {
				return n * scale.unit
			}
		}
	}
	return 15 * 24 * time.Hour
}

// draw rules the plot from top down to the free space, and labels it there.
func (a timeAxis) draw(c *canvas, top int) {
	for t := sim.Time(0); t <= a.end; t += a.step() {
		c.gridLine(a.x(t), top, a.x(t), c.y+4)
		c.text(a.x(t), c.y+lineStep, centred+faint, sim.Span(t).String())
	}
	c.y += lineStep
}

// countStep is the least of 1, 2, 5, 10, 20… that reaches peak in four steps.
func countStep(peak int64) int64 {
	for power := int64(1); ; power *= 10 {
		for _, n := range []int64{1, 2, 5} {
			if 4*n*power >= peak {
				return n * power
			}
		}
	}
}
