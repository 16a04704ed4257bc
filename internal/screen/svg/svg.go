// Package svg draws a terminal's screen as an SVG picture.
//
// Lines and blocks are drawn as shapes, so they join whatever the font, and each
// piece of text is held to its own cells. There is no style sheet, which
// programs for slides often ignore.
package svg

import (
	"encoding/xml"
	"fmt"
	"image/color"
	"strings"
	"unicode"
	"unicode/utf8"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

// Monospace fonts are at most 0.6 of their size wide, so text fits its cells
// even where textLength is ignored.
const (
	cellWidth  = 12
	cellHeight = 24
	fontSize   = 20
	baseline   = 19
	border     = 20
	fonts      = `Menlo,'DejaVu Sans Mono',Consolas,'Liberation Mono',monospace`
)

// Options says how to present a screen.
type Options struct {
	// Title is for those who cannot see the picture.
	Title string
	// Dark picks the paper, and should match the theme that rendered the screen.
	Dark bool
	// Slide centres the screen on a page of 16:9.
	Slide bool
}

// Draw takes lines of text with their colours as escape sequences, as
// paint.Theme renders them.
func Draw(screen string, o Options) string {
	d := &drawing{paper: "#ffffff", ink: "#1f2328"}
	if o.Dark {
		d = &drawing{paper: "#16181f", ink: "#e2e5ec"}
	}
	text := uv.NewStyledString(screen)
	cells := uv.NewScreenBuffer(text.UnicodeWidth(), text.Height())
	cells.Method = ansi.GraphemeWidth
	text.Draw(cells, cells.Bounds())
	for row, line := range cells.Lines {
		d.line(row*cellHeight, line)
	}

	width, height := cells.Width()*cellWidth, cells.Height()*cellHeight
	pageWidth, pageHeight := width+2*border, height+2*border
	var size string
	if o.Slide {
		unit := max((pageWidth+15)/16, (pageHeight+8)/9)
		pageWidth, pageHeight = 16*unit, 9*unit
		size = ` width="1920" height="1080"`
	}
	var b strings.Builder
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d"%s role="img" font-family="%s" font-size="%d">`+"\n",
		pageWidth, pageHeight, size, fonts, fontSize)
	fmt.Fprintf(&b, `<title>%s</title><rect width="100%%" height="100%%" fill="%s"/>`+"\n", Escape(o.Title), d.paper)
	fmt.Fprintf(&b, `<g transform="translate(%d %d)">`+"\n", (pageWidth-width)/2, (pageHeight-height)/2)
	for _, p := range append(d.backgrounds, d.shapes...) {
		fmt.Fprintf(&b, `<path %s d="%s"/>`+"\n", p.attributes, p.data.String())
	}
	return b.String() + d.text.String() + "</g>\n</svg>\n"
}

// Escape makes one line of text safe inside an element or an attribute.
func Escape(text string) string {
	var b strings.Builder
	_ = xml.EscapeText(&b, []byte(safetext.Clean(text))) // a Builder cannot fail
	return b.String()
}

type drawing struct {
	paper, ink          string
	backgrounds, shapes layer
	text                strings.Builder
}

// A layer has one path for each look, so that no seam shows where its parts meet.
type layer []*path

type path struct {
	attributes string
	data       strings.Builder
}

func (l *layer) add(attributes, data string) {
	for _, p := range *l {
		if p.attributes == attributes {
			p.data.WriteString(data)
			return
		}
	}
	p := &path{attributes: attributes}
	p.data.WriteString(data)
	*l = append(*l, p)
}

// line draws a row of cells, in runs that look alike.
func (d *drawing) line(y int, cells uv.Line) {
	for start := 0; start < len(cells); {
		first := cells[start]
		end := min(start+max(first.Width, 1), len(cells))
		for end < len(cells) && cells[end].Style.Equal(&first.Style) && continues(cells, start, end) {
			end++
		}
		d.run(area{x: start * cellWidth, y: y, width: (end - start) * cellWidth}, cells[start:end])
		start = end
	}
}

// continues reports whether the cell at i can be drawn along with those from start.
func continues(cells uv.Line, start, i int) bool {
	first, next := cells[start].Content, cells[i].Content
	switch {
	case !isPlain(first):
		return next == first && (first == " " || stretches(first))
	case next == " ":
		// XML would collapse a second space, or one at the end.
		return i+1 < len(cells) && isPlain(cells[i+1].Content) && cells[i+1].Style.Equal(&cells[i].Style)
	}
	return isPlain(next)
}

// isPlain reports whether a cell holds a character that any monospace font
// has. Others may come from a font of another width, so each is placed alone.
func isPlain(cell string) bool {
	r, size := utf8.DecodeRuneInString(cell)
	return size == len(cell) && (r > ' ' && r <= '~' || unicode.In(r, unicode.Latin) && r < 0x180)
}

func (d *drawing) run(at area, cells uv.Line) {
	style := cells[0].Style
	ink, paper := hex(style.Fg, d.ink), hex(style.Bg, d.paper)
	if style.Attrs&uv.AttrReverse != 0 {
		ink, paper = paper, ink
	}
	if paper != d.paper {
		d.backgrounds.add(`fill="`+paper+`"`, at.rectangle(0, 0, at.width, cellHeight))
	}
	var text strings.Builder
	for _, cell := range cells {
		text.WriteString(cell.Content)
	}
	if strings.TrimSpace(text.String()) == "" || d.shape(at, cells[0].Content, ink) {
		return
	}
	place := fmt.Sprintf(`x="%d" text-anchor="middle"`, at.x+at.width/2)
	if len(cells) > 1 && isPlain(cells[0].Content) {
		place = fmt.Sprintf(`x="%d" textLength="%d"`, at.x, at.width)
	}
	if style.Attrs&uv.AttrBold != 0 {
		place += ` font-weight="bold"`
	}
	fmt.Fprintf(&d.text, `<text %s y="%d" fill="%s">%s</text>`+"\n", place, at.y+baseline, ink, Escape(text.String()))
}

func hex(c color.Color, otherwise string) string {
	if c == nil {
		return otherwise
	}
	r, g, b, _ := c.RGBA()
	return fmt.Sprintf("#%02x%02x%02x", r>>8, g>>8, b>>8)
}
