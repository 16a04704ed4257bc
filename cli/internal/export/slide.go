package export

import (
	"io"
	"slices"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/screen/svg"
	"github.com/kafkasim/kafkasim/internal/sim"
)

const captionLines = 3

// WriteSlide draws the view at the report's instant, on a page of 16:9, with the
// last thing that happened as its caption.
func (r *Report) WriteSlide(w io.Writer) error {
	body := r.view.draw(r.run, bodySize)
	return writeSlide(w, r.title, r.duration, slices.Concat(body, []paint.Line{nil}, r.caption(bodySize.width)))
}

func (r *Report) caption(width int) []paint.Line {
	m := r.story.latest
	if len(m.events) == 0 {
		return nil
	}
	label := paint.Text(paint.Accent, "┃ ")
	text := paint.Prose(m.sentences()[0])
	if m.at < r.duration {
		text = paint.Text(paint.Dim, "At "+stamp(m.at)+": ").Join(text)
	}
	width -= label.Width()
	lines := text.Wrap(width)
	if len(lines) > captionLines {
		last := lines[captionLines-1].Join(lines[captionLines:]...)
		lines = append(lines[:captionLines-1], last.Clip(width))
	}
	return paint.Indent(label, lines)
}

func writeSlide(w io.Writer, title string, at sim.Time, body []paint.Line) error {
	width := bodySize.width
	for _, line := range body {
		width = max(width, line.Width())
	}
	heading := paint.Spread(paint.Text(paint.Bold, title), paint.Text(paint.Dim, "simulated, at "+stamp(at)), width)
	lines := append([]paint.Line{heading, nil}, trimmed(body)...)
	_, err := io.WriteString(w, svg.Draw(render(lines), svg.Options{Title: title + ", at " + stamp(at), Slide: true}))
	return err
}
