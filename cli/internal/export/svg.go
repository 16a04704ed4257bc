package export

import (
	"io"

	"github.com/kafkasim/kafkasim/internal/run/report"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// What fits in a picture.
const (
	svgConsumers = 16
	svgEvents    = 20
)

// WriteSVG draws the report as one picture, with the main events of its story.
func (r *Report) WriteSVG(w io.Writer) error {
	c := &canvas{y: margin / 3}
	c.heading(22, r.title)
	if r.about != "" {
		c.paragraph(margin, faint, r.about)
	}
	for _, g := range r.groups {
		c.y += 12
		c.heading(16, "Group "+g.name)
		for _, f := range g.facts {
			c.text(plotLeft-8, c.y+lineStep, toLeft+faint, f.Label)
			c.paragraph(plotLeft+4, plain, f.Text)
		}
		r.drawGroup(c, g, svgConsumers)
	}
	if note := r.groupsNote(); note != "" {
		c.paragraph(margin, faint, note)
	}

	c.y += 12
	c.heading(16, "What happened")
	c.y += 4
	events, omitted := r.story.best(svgEvents)
	for _, e := range events {
		attributes := plain
		switch {
		case e.Kind.Level() == trace.Trouble:
			attributes = alarming + bold
		case e.Kind == trace.Step:
			attributes = bold
		}
		c.text(plotLeft-8, c.y+lineStep, toLeft+faint, report.Stamp(e.At, r.duration))
		c.paragraph(plotLeft+4, attributes, e.sentence())
	}
	if omitted > 0 {
		c.paragraph(plotLeft+4, faint, omittedNote(omitted))
	}
	c.y += 8
	c.paragraph(margin, faint, credit)
	_, err := io.WriteString(w, c.svg(r.title, true))
	return err
}

func (r *Report) drawGroup(c *canvas, g group, maxConsumers int) {
	axis := timeAxis{r.duration}
	drawTimeline(c, axis, g, maxConsumers)
	drawLag(c, axis, g)
}
