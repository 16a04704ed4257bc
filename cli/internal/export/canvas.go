package export

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/screen/svg"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// The page's measures, in pixels. They are whole numbers, so a drawing has the
// same bytes on every machine.
const (
	pageWidth = 960
	margin    = 24
	plotLeft  = 140
	plotRight = pageWidth - margin - 16
	lineStep  = 18
	cellWidth = 7 // roughly a character of the usual text
)

// A canvas is an SVG that grows downwards. It uses attributes and no style
// sheet, which programs for slides often ignore.
type canvas struct {
	body strings.Builder
	y    int // the top of the free space
}

// Attributes for text.
const (
	plain    = ``
	bold     = ` font-weight="bold"`
	faint    = ` opacity="0.7"`
	toLeft   = ` text-anchor="end"`
	centred  = ` text-anchor="middle"`
	alarming = ` fill="` + red + `"`
)

func (c *canvas) text(x, y int, attributes, text string) {
	fmt.Fprintf(&c.body, `<text x="%d" y="%d"%s>%s</text>`+"\n", x, y, attributes, svg.Escape(text))
}

// paragraph writes text from x to the right margin, and moves below it.
func (c *canvas) paragraph(x int, attributes, text string) {
	for line := range strings.SplitSeq(wrap(text, (pageWidth-margin-x)/cellWidth), "\n") {
		c.y += lineStep
		c.text(x, c.y, attributes, line)
	}
}

func (c *canvas) heading(size int, text string) {
	for line := range strings.SplitSeq(wrap(text, (pageWidth-2*margin)*3/(2*size)), "\n") {
		c.y += size * 3 / 2
		c.text(margin, c.y, fmt.Sprintf(` font-size="%d"`, size)+bold, line)
	}
}

// box draws a rectangle with a tooltip.
func (c *canvas) box(x, y, width, height int, fill, tip string) {
	fmt.Fprintf(&c.body, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"><title>%s</title></rect>`+"\n", x, y, width, height, fill, svg.Escape(tip))
}

func (c *canvas) gridLine(x1, y1, x2, y2 int) {
	fmt.Fprintf(&c.body, `<path d="M%d %dL%d %d" stroke="currentColor" opacity="0.15"/>`+"\n", x1, y1, x2, y2)
}

// svg closes the drawing. A standalone one brings its own paper and ink.
func (c *canvas) svg(title string, standalone bool) string {
	height := c.y + margin/2
	var size, paper string
	if standalone {
		size = fmt.Sprintf(` width="%d" height="%d" color="%s"`, pageWidth, height, ink)
		paper = `<rect width="100%" height="100%" fill="#ffffff"/>` + "\n"
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d"%s role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="currentColor">`+
		"\n<title>%s</title>\n%s%s</svg>\n", pageWidth, height, size, svg.Escape(title), paper, c.body.String())
}

func fit(text string, pixels int) string {
	return ansi.Truncate(safetext.Clean(text), pixels/(cellWidth+1), "…")
}

// wrap breaks at spaces, and elsewhere only in a word longer than a line.
func wrap(text string, cells int) string {
	return ansi.Hardwrap(wording.Wrap(safetext.Clean(text), cells), cells, false)
}
