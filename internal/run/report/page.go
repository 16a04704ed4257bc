package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Page is where text for a person goes.
type Page struct {
	io.Writer
	// Width is the terminal's. Zero leaves each event on one line, for grep.
	Width int
}

// proseWidth is the longest line of narration.
const proseWidth = 80

func (p Page) line(prefix, text string) {
	fmt.Fprint(p, wording.Hang(prefix, safetext.Clean(text), p.Width))
}

func (p Page) prose(prefix, text string) {
	width := proseWidth
	if p.Width > 0 {
		width = min(width, p.Width)
	}
	fmt.Fprint(p, wording.Hang(prefix, safetext.Lines(strings.TrimSpace(text)), width))
}

func (p Page) blank() { fmt.Fprintln(p) }

// notes writes an event's setting and advice under it.
func (p Page) notes(indent int, setting, advice string) {
	margin := strings.Repeat(" ", indent)
	if setting != "" {
		p.line(margin+"setting: ", setting)
	}
	if advice != "" {
		p.line(margin+"advice:  ", advice)
	}
}

// stamps writes the instants of one run, all equally wide.
type stamps struct{ end sim.Time }

func (s stamps) width() int { return len(s.text(s.end)) }

func (s stamps) at(t sim.Time) string { return fmt.Sprintf("%*s", s.width(), s.text(t)) }

func (s stamps) text(t sim.Time) string {
	const day = 24 * time.Hour
	ms := t.Milliseconds()
	if s.end < 1000*time.Second {
		return fmt.Sprintf("%d.%03ds", ms/1000, ms%1000)
	}
	clock := fmt.Sprintf(":%02d:%02d.%03d", ms/60_000%60, ms/1000%60, ms%1000)
	if s.end < 2*day {
		return fmt.Sprintf("%d%s", t/time.Hour, clock)
	}
	return fmt.Sprintf("%dd %02d%s", t/day, t%day/time.Hour, clock)
}

// Explanation writes an answer, and under it how things came about.
func (p Page) Explanation(x view.Explanation) {
	p.line("", x.Answer)
	if len(x.Lines) == 0 {
		return
	}
	p.blank()
	times := stamps{x.Lines[len(x.Lines)-1].At}
	for _, l := range x.Lines {
		prefix := "  " + times.at(l.At) + "  "
		p.line(prefix, l.Text)
		p.notes(len(prefix)+2, l.Setting, l.Advice)
	}
}

// Stamp writes an instant as the story of a run of that length does.
func Stamp(t, end sim.Time) string { return stamps{end}.text(t) }
