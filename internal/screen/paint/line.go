// Package paint builds the screen out of lines of styled text. A line knows
// its width in cells and holds no control characters, whatever went into it,
// so nothing that a user names can overflow a pane or reach the terminal as
// an escape sequence.
package paint

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

type span struct {
	text  string
	width int
	style Style
}

func newSpan(style Style, text string) span {
	if oneToACell(text) {
		return span{text, utf8.RuneCountInString(text), style}
	}
	text = safetext.Clean(text)
	return span{text, ansi.StringWidth(text), style}
}

// oneToACell reports whether text holds only printable ASCII and our own glyphs.
func oneToACell(text string) bool {
	for _, r := range text {
		if (r < ' ' || r > '~') && glyphs[r] == 0 {
			return false
		}
	}
	return true
}

// Line is one row of text. Its methods return a new line.
type Line []span

// Text returns a line in one style.
func Text(style Style, text string) Line { return Line(nil).Add(style, text) }

// Textf is Text with formatting.
func Textf(style Style, format string, args ...any) Line {
	return Text(style, fmt.Sprintf(format, args...))
}

// Repeat returns a glyph n times over, or nothing if n is not positive.
func Repeat(style Style, glyph rune, n int) Line {
	if n <= 0 {
		return nil
	}
	return Line{{strings.Repeat(string(glyph), n), n, style}}
}

// Width returns the cells that text takes.
func Width(text string) int { return newSpan(Plain, text).width }

// Add appends text.
func (l Line) Add(style Style, text string) Line {
	if text == "" {
		return l
	}
	return append(slices.Clip(l), newSpan(style, text))
}

// Addf is Add with formatting.
func (l Line) Addf(style Style, format string, args ...any) Line {
	return l.Add(style, fmt.Sprintf(format, args...))
}

// Join appends lines.
func (l Line) Join(more ...Line) Line {
	l = slices.Clip(l)
	for _, m := range more {
		l = append(l, m...)
	}
	return l
}

// Width returns the cells that the line takes.
func (l Line) Width() (n int) {
	for _, s := range l {
		n += s.width
	}
	return n
}

func (l Line) String() string {
	var b strings.Builder
	for _, s := range l {
		b.WriteString(s.text)
	}
	return b.String()
}

// Fitting returns the first of the lines that fits, or else the last one, cut.
func Fitting(width int, lines ...Line) Line {
	for _, l := range lines {
		if l.Width() <= width {
			return l
		}
	}
	return lines[len(lines)-1].Clip(width)
}

// Shorten cuts a name in the middle, since names tend to differ at the end.
func (l Line) Shorten(width int) Line {
	if l.Width() <= width || width < 5 {
		return l.Clip(width)
	}
	tail := min(4, width/2)
	return l.Clip(width - tail).Join(l.Drop(l.Width() - tail))
}

// With adds flags to every part of the line.
func (l Line) With(flags Style) Line {
	l = slices.Clone(l)
	for i := range l {
		l[i].style |= flags
	}
	return l
}

// Faded returns the line as background to a dialog.
func (l Line) Faded() Line { return Line{{l.String(), l.Width(), Faint}} }

// take returns the first n cells, less one if that would split a wide character.
func (l Line) take(n int) Line {
	for i, s := range l {
		if s.width > n {
			return l[:i].Add(s.style, ansi.Truncate(s.text, max(n, 0), ""))
		}
		n -= s.width
	}
	return l
}

// Drop returns what follows the first n cells.
func (l Line) Drop(n int) Line {
	for i, s := range l {
		if n <= 0 {
			return l[i:]
		}
		if s.width > n {
			rest := Text(s.style, ansi.TruncateLeft(s.text, n, ""))
			if rest.Width() > s.width-n {
				rest = Text(s.style, ansi.TruncateLeft(s.text, n+1, ""))
			}
			return rest.Right(s.width - n).Join(l[i+1:])
		}
		n -= s.width
	}
	return nil
}

// Clip cuts a line that is wider than width, and marks the cut.
func (l Line) Clip(width int) Line {
	switch {
	case width <= 0:
		return nil
	case l.Width() <= width:
		return l
	}
	return l.take(width-1).Add(Dim, "…")
}

// Fit makes the line exactly width wide, aligned left.
func (l Line) Fit(width int) Line {
	l = l.Clip(width)
	return l.Join(Repeat(Plain, ' ', width-l.Width()))
}

// Right makes the line exactly width wide, aligned right.
func (l Line) Right(width int) Line {
	l = l.Clip(width)
	return Repeat(Plain, ' ', width-l.Width()).Join(l)
}

// Spread puts left and right at the two ends of a line. Left gives way.
func Spread(left, right Line, width int) Line {
	right = right.Clip(width)
	room := width - right.Width()
	return left.Clip(room - 1).Fit(room).Join(right)
}

// Cells builds a line one glyph at a time.
type Cells struct {
	line  Line
	run   []rune
	style Style
}

// Put appends a glyph that is one cell wide.
func (c *Cells) Put(style Style, glyph rune) {
	if style != c.style {
		c.Line()
		c.style = style
	}
	c.run = append(c.run, glyph)
}

// Line returns what has been put so far.
func (c *Cells) Line() Line {
	if len(c.run) > 0 {
		c.line = append(c.line, span{string(c.run), len(c.run), c.style})
		c.run = c.run[:0]
	}
	return c.line
}
