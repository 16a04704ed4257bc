package tui

import (
	"flag"
	"fmt"
	"html"
	"os"
	"regexp"
	"strings"
	"testing"
)

var picture = flag.Bool("picture", false, "rewrite docs/screen.svg")

// TestPicture draws the README's picture from the real screen:
//
//	go test ./tui -run Picture -picture
func TestPicture(t *testing.T) {
	if !*picture {
		t.Skip("run with -picture to rewrite docs/screen.svg")
	}
	d := play(t, "crash", 100, 28).at("46s").press("space")
	if err := os.WriteFile("../docs/screen.svg", []byte(svg(d.still().text, d.width)), 0o644); err != nil {
		t.Fatal(err)
	}
}

const (
	cellWidth, cellHeight, border = 9, 19, 14
	paper, ink                    = "#16181f", "#e2e5ec"
)

var (
	styledText = regexp.MustCompile("(?:\x1b\\[([0-9;]*)m)?([^\x1b]*)")
	inkCode    = regexp.MustCompile(`38;2;(\d+);(\d+);(\d+)`)
)

// shapes holds the glyphs that fonts draw with gaps: where each lies in its
// cell, from 0 to 1, and how dense it is.
var shapes = map[rune]struct{ x, y, width, height, opacity float64 }{
	'█': {0, .15, 1, .7, 1}, '▓': {0, .15, 1, .7, .7}, '▒': {0, .15, 1, .7, .45}, '░': {0, .15, 1, .7, .25},
	'▆': {0, .25, 1, .6, 1}, '━': {0, .42, 1, .16, 1}, '─': {0, .47, 1, .06, 1}, '│': {.44, 0, .12, 1, 1},
}

// svg places every character in its cell, so that any monospace font will do.
func svg(screen string, width int) string {
	var b strings.Builder
	lines := strings.Split(screen, "\n")
	fmt.Fprintf(&b, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %d %d" font-family="Menlo,Consolas,'DejaVu Sans Mono',monospace" font-size="15">`+"\n",
		width*cellWidth+2*border, len(lines)*cellHeight+2*border)
	fmt.Fprintf(&b, `<title>kafkasim, while a crashed consumer's session runs out</title><rect width="100%%" height="100%%" rx="8" fill="%s"/>`+"\n", paper)
	for row, line := range lines {
		x, y := border, border+row*cellHeight
		for _, part := range styledText.FindAllStringSubmatch(line, -1) {
			x = svgText(&b, x, y, part[1], []rune(part[2]))
		}
		b.WriteByte('\n')
	}
	return b.String() + "</svg>\n"
}

func svgText(b *strings.Builder, x, y int, codes string, text []rune) (end int) {
	fill, weight := ink, "normal"
	if rgb := inkCode.FindStringSubmatch(codes); rgb != nil {
		fill = "rgb(" + strings.Join(rgb[1:], ",") + ")"
	}
	flags := ";" + inkCode.ReplaceAllString(codes, "") + ";"
	if strings.Contains(flags, ";1;") {
		weight = "bold"
	}
	if strings.Contains(flags, ";7;") {
		fmt.Fprintf(b, `<rect x="%d" y="%d" width="%d" height="%d" fill="%s"/>`, x, y, len(text)*cellWidth, cellHeight, fill)
		fill = paper
	}
	for len(text) > 0 {
		n := 1
		shape, isShape := shapes[text[0]]
		for n < len(text) && (isShape && text[n] == text[0] || !isShape && text[0] != ' ' && text[n] != ' ' && shapes[text[n]].width == 0) {
			n++
		}
		if isShape {
			fmt.Fprintf(b, `<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s" opacity="%g"/>`, float64(x)+shape.x*cellWidth,
				float64(y)+shape.y*cellHeight, (float64(n-1)+shape.width)*cellWidth, shape.height*cellHeight, fill, shape.opacity)
		} else if text[0] != ' ' {
			fmt.Fprintf(b, `<text x="%d" y="%d" textLength="%d" fill="%s" font-weight="%s">%s</text>`, x, y+14, n*cellWidth, fill, weight, html.EscapeString(string(text[:n])))
		}
		x, text = x+n*cellWidth, text[n:]
	}
	return x
}
