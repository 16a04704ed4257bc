package svg

import (
	"fmt"
	"strings"
)

// An area is one or more cells of a row, in the picture's units.
type area struct{ x, y, width int }

func (a area) rectangle(left, top, width, height int) string {
	return fmt.Sprintf("M%d %dh%dv%dh%dz", a.x+left, a.y+top, width, height, -width)
}

// arms are the sides of its cell that a box-drawing character reaches.
type arms uint8

const (
	left arms = 1 << iota
	right
	up
	down
	across  = left | right
	upright = up | down
)

type pen uint8

const (
	light pen = iota
	rounded
	dashed
	heavy
)

// pens holds each one's attributes. A pattern of dashes fits a cell both ways.
var pens = [...]string{
	light:   `stroke-width="2"`,
	rounded: `stroke-width="2"`,
	dashed:  `stroke-width="2" stroke-dasharray="7 5"`,
	heavy:   `stroke-width="5"`,
}

var lines = map[string]struct {
	arms arms
	pen  pen
}{
	"─": {across, light}, "│": {upright, light}, "┼": {across | upright, light},
	"┌": {right | down, light}, "┐": {left | down, light}, "└": {right | up, light}, "┘": {left | up, light},
	"├": {upright | right, light}, "┤": {upright | left, light}, "┬": {across | down, light}, "┴": {across | up, light},
	"╴": {left, light}, "╶": {right, light}, "╵": {up, light}, "╷": {down, light},
	"╭": {right | down, rounded}, "╮": {left | down, rounded}, "╰": {right | up, rounded}, "╯": {left | up, rounded},
	"╌": {across, dashed}, "┄": {across, dashed}, "╎": {upright, dashed}, "┆": {upright, dashed},
	"━": {across, heavy}, "┃": {upright, heavy}, "║": {upright, heavy}, "╸": {left, heavy}, "╺": {right, heavy},
}

// blocks holds how many eighths of its cell each fills from the bottom, and how densely.
var blocks = map[string]struct {
	eighths int
	opacity float64
}{
	"█": {8, 1}, "▓": {8, 0.7}, "▒": {8, 0.45}, "░": {8, 0.22},
	"▁": {1, 1}, "▂": {2, 1}, "▃": {3, 1}, "▄": {4, 1}, "▅": {5, 1}, "▆": {6, 1}, "▇": {7, 1},
}

// arrowheads end lines, so they have to meet them. Each is a path from the
// middle of its cell's left side.
var arrowheads = map[string]string{"►": "v-6l12 6l-12 6z", "◄": "l12 -6v12z"}

// stretches reports whether a row of a character can be drawn as one shape.
func stretches(char string) bool { return lines[char].arms == across || blocks[char].eighths > 0 }

// shape draws a character that fonts leave gaps around, and reports whether it is one.
func (d *drawing) shape(at area, char, ink string) (drawn bool) {
	line, isLine := lines[char]
	block, isBlock := blocks[char]
	arrowhead, isArrowhead := arrowheads[char]
	switch {
	case isLine:
		d.shapes.add(fmt.Sprintf(`fill="none" stroke="%s" %s`, ink, pens[line.pen]), at.strokes(line.arms, line.pen))
	case isBlock:
		height := cellHeight * block.eighths / 8
		d.shapes.add(fmt.Sprintf(`fill="%s" opacity="%g"`, ink, block.opacity), at.rectangle(0, cellHeight-height, at.width, height))
	case isArrowhead:
		d.shapes.add(`fill="`+ink+`"`, fmt.Sprintf("M%d %d%s", at.x, at.y+cellHeight/2, arrowhead))
	}
	return isLine || isBlock || isArrowhead
}

// strokes returns a path from the middle of the area to some of its sides.
func (a area) strokes(reach arms, p pen) string {
	midX, midY := a.x+a.width/2, a.y+cellHeight/2
	x1, x2, y1, y2 := midX, midX, midY, midY
	if reach&left != 0 {
		x1 = a.x
	}
	if reach&right != 0 {
		x2 = a.x + a.width
	}
	if reach&up != 0 {
		y1 = a.y
	}
	if reach&down != 0 {
		y2 = a.y + cellHeight
	}

	if isCorner := x2-x1 == cellWidth/2 && y2-y1 == cellHeight/2; isCorner {
		sideX, sideY := x1+x2-midX, y1+y2-midY
		if p == rounded {
			return fmt.Sprintf("M%d %dQ%d %d %d %dV%d", sideX, midY, midX, midY, midX, (midY+sideY)/2, sideY)
		}
		return fmt.Sprintf("M%d %dH%dV%d", sideX, midY, midX, sideY)
	}
	var data strings.Builder
	if x1 < x2 {
		fmt.Fprintf(&data, "M%d %dH%d", x1, midY, x2)
	}
	if y1 < y2 {
		fmt.Fprintf(&data, "M%d %dV%d", midX, y1, y2)
	}
	return data.String()
}
