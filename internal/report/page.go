package report

import (
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/safetext"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/view"
)

// Page is where text for a person goes.
type Page struct {
	io.Writer
	// Width is the terminal's. Zero leaves each event on one line, for grep.
	Width int
}

// proseWidth is the longest line of narration.
const proseWidth = 80

// hang writes text after a prefix, and wraps it to line up under itself.
func (p Page) hang(prefix, text string, width int) {
	indent := ansi.StringWidth(prefix)
	if width > 0 {
		text = Wrap(text, max(width-indent, 20))
	}
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(p, strings.TrimRight(prefix+line, " "))
		prefix = strings.Repeat(" ", indent)
	}
}

// Wrap breaks lines only at spaces, so that orders-3 stays in one piece.
func Wrap(text string, width int) string {
	var b strings.Builder
	for i, line := range strings.Split(text, "\n") {
		if i > 0 {
			b.WriteByte('\n')
		}
		used := 0
		for j, word := range strings.Split(line, " ") {
			switch w := ansi.StringWidth(word); {
			case j == 0:
				used = w
			case used+1+w > width:
				b.WriteByte('\n')
				used = w
			default:
				b.WriteByte(' ')
				used += 1 + w
			}
			b.WriteString(word)
		}
	}
	return b.String()
}

func (p Page) line(prefix, text string) { p.hang(prefix, safetext.Clean(text), p.Width) }

func (p Page) prose(prefix, text string) {
	width := proseWidth
	if p.Width > 0 {
		width = min(width, p.Width)
	}
	p.hang(prefix, safetext.Lines(strings.TrimSpace(text)), width)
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
