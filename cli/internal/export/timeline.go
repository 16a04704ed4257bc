package export

import (
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// The colours of bars are light enough to carry dark text.
const (
	ink    = "#1f2328"
	red    = "#e5484d"
	blue   = "#3b82f6"
	green  = "#86d1a5"
	yellow = "#f7d154"
	sand   = "#fbe8a6"
	orange = "#f8a860"
	pink   = "#f58f8f"
	violet = "#c5a8f0"
	ice    = "#9fd3f5"
	grey   = "#cfd4da"
	brown  = "#c9a98c"
)

var (
	stateColours = map[protocol.GroupState]string{
		protocol.Stable: green, protocol.Empty: grey,
		protocol.PreparingRebalance: yellow, protocol.CompletingRebalance: sand,
		protocol.Assigning: sand, protocol.Reconciling: yellow,
	}
	phaseColours = map[view.Phase]string{
		view.PhaseReading: green, view.PhaseJoining: yellow, view.PhaseIdle: grey, view.PhaseStalled: orange,
		view.PhaseFrozen: ice, view.PhaseCutOff: brown, view.PhaseEvicted: violet, view.PhaseCrashed: pink,
	}
)

// A bar begins a stretch of a row, which lasts until the next. One without a
// colour is a gap.
type bar struct {
	from          sim.Time
	colour        string
	label, detail string
}

const (
	rowHeight = 20
	minBar    = 2 // so that a rebalance of milliseconds still shows
)

// drawTimeline draws the group's states over at most maxRows consumers.
func drawTimeline(c *canvas, axis timeAxis, g group, maxRows int) {
	var states []bar
	for _, s := range g.history.States {
		states = append(states, bar{s.From, stateColours[s.State], string(s.State), fmt.Sprintf(", generation %d", s.Generation)})
	}
	consumers := mostEventful(g.history.Consumers, maxRows)
	rows := make([][]bar, len(consumers))
	for i, consumer := range consumers {
		for _, s := range consumer.Spans {
			rows[i] = append(rows[i], bar{from: s.From, colour: phaseColours[s.Phase], label: string(s.Phase)})
		}
	}

	c.y += 12
	top := c.y
	drawn := drawRow(c, axis, "group", bold, states)
	c.y += 4
	for i, row := range rows {
		drawn = append(drawn, drawRow(c, axis, consumers[i].Name, plain, row)...)
	}
	axis.draw(c, top)
	drawLegend(c, drawn)
	if hidden := len(g.history.Consumers) - len(consumers); hidden > 0 {
		c.paragraph(plotLeft, faint, fmt.Sprintf("These are the %d most eventful consumers; %s more are left out.", len(consumers), wording.Number(int64(hidden))))
	}
}

// mostEventful keeps the n consumers that had most faults and stops, in their own order.
func mostEventful(consumers []view.ConsumerSpans, n int) []view.ConsumerSpans {
	faults := map[string]int{}
	for _, consumer := range consumers {
		for _, s := range consumer.Spans {
			if s.From > 0 && !slices.Contains([]view.Phase{view.PhaseJoining, view.PhaseReading, view.PhaseIdle}, s.Phase) {
				faults[consumer.Name]++
			}
		}
	}
	ranked := slices.Clone(consumers)
	slices.SortStableFunc(ranked, func(a, b view.ConsumerSpans) int { return faults[b.Name] - faults[a.Name] })
	kept := map[string]bool{}
	for _, consumer := range ranked[:min(n, len(ranked))] {
		kept[consumer.Name] = true
	}
	return slices.DeleteFunc(slices.Clone(consumers), func(s view.ConsumerSpans) bool { return !kept[s.Name] })
}

// drawRow returns the bars that were long enough to draw.
func drawRow(c *canvas, axis timeAxis, name, attributes string, bars []bar) (drawn []bar) {
	baseline := c.y + 14
	c.text(plotLeft-8, baseline, toLeft+attributes, fit(name, plotLeft-margin))
	drawnTo := plotLeft
	for i, b := range bars {
		to := axis.end
		if i+1 < len(bars) {
			to = bars[i+1].from
		}
		left, right := max(axis.x(b.from), drawnTo), axis.x(to)
		// A brief upset is widened, unless that would push later bars off their time.
		if upset := b.colour != green && b.colour != grey; upset && left == axis.x(b.from) && to > b.from {
			right = max(right, left+minBar)
		}
		if b.colour == "" || right <= left {
			continue
		}
		tip := fmt.Sprintf("%s: %s%s, from %s for %s", name, b.label, b.detail, sim.Span(b.from), sim.Span(to-b.from))
		c.box(left, c.y, right-left, rowHeight-2, b.colour, tip)
		if len(b.label)*cellWidth < right-left {
			c.text(left+4, baseline-1, ` font-size="11" pointer-events="none" fill="`+ink+`"`, b.label)
		}
		drawnTo, drawn = right, append(drawn, b)
	}
	c.y += rowHeight
	return drawn
}

// drawLegend names each colour that the bars use.
func drawLegend(c *canvas, bars []bar) {
	var seen []string
	x := pageWidth
	c.y += 4
	for _, b := range bars {
		if slices.Contains(seen, b.label) {
			continue
		}
		seen = append(seen, b.label)
		width := 30 + len(b.label)*cellWidth
		if x+width > pageWidth-margin {
			x, c.y = plotLeft, c.y+lineStep
		}
		c.box(x, c.y-10, 11, 11, b.colour, b.label)
		c.text(x+15, c.y, plain, b.label)
		x += width
	}
}
