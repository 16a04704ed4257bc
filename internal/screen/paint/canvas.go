package paint

// Canvas is a rectangle that can be drawn on anywhere. What falls outside it
// is dropped.
type Canvas struct {
	width, height int
	cells         []cell
}

// cell holds a glyph, or is part of a piece of text whose characters are not
// one to a cell. Such text stays whole: drawing over part of it erases it all.
type cell struct {
	glyph rune
	style Style
	whole *span
}

// NewCanvas returns a blank canvas.
func NewCanvas(width, height int) *Canvas {
	width, height = max(width, 0), max(height, 0)
	return &Canvas{width: width, height: height, cells: make([]cell, width*height)}
}

func (c *Canvas) holds(x, y int) bool { return x >= 0 && x < c.width && y >= 0 && y < c.height }

func (c *Canvas) row(y int) []cell { return c.cells[y*c.width : (y+1)*c.width] }

func (c *Canvas) set(x, y int, to cell) {
	if !c.holds(x, y) {
		return
	}
	row := c.row(y)
	if old := row[x].whole; old != nil {
		for i := range row {
			if row[i].whole == old {
				row[i] = cell{}
			}
		}
	}
	row[x] = to
}

// Put draws a glyph that is one cell wide.
func (c *Canvas) Put(x, y int, style Style, glyph rune) {
	c.set(x, y, cell{glyph: glyph, style: style})
}

// Across draws a glyph from one column up to, not including, another.
func (c *Canvas) Across(from, to, y int, style Style, glyph rune) {
	for x := from; x < to; x++ {
		c.Put(x, y, style, glyph)
	}
}

// Write draws a line from x, and returns the column after it.
func (c *Canvas) Write(x, y int, l Line) int {
	if x < 0 {
		l, x = l.Drop(-x), 0
	}
	for _, s := range l.Clip(c.width - x) {
		if !oneToACell(s.text) {
			whole := s
			for i := range s.width {
				c.set(x+i, y, cell{whole: &whole})
			}
			x += s.width
			continue
		}
		for _, glyph := range s.text {
			c.Put(x, y, s.style, glyph)
			x++
		}
	}
	return x
}

// Blank reports whether a cell is on the canvas, with nothing drawn in it.
func (c *Canvas) Blank(x, y int) bool { return c.holds(x, y) && c.row(y)[x] == cell{} }

// Mark adds flags to some cells of a row.
func (c *Canvas) Mark(from, to, y int, flags Style) {
	for x := from; x < to; x++ {
		if !c.holds(x, y) {
			continue
		}
		at := &c.row(y)[x]
		at.style |= flags
		if at.whole != nil {
			at.whole.style |= flags
		}
	}
}

// Lines returns what has been drawn, without the blanks that end a row.
func (c *Canvas) Lines() []Line {
	lines := make([]Line, c.height)
	for y := range lines {
		row := c.row(y)
		for len(row) > 0 && row[len(row)-1] == (cell{}) {
			row = row[:len(row)-1]
		}
		var cells Cells
		for x := 0; x < len(row); x++ {
			if whole := row[x].whole; whole != nil {
				cells.line = append(cells.Line(), *whole)
				x += whole.width - 1
			} else {
				cells.Put(row[x].style, max(row[x].glyph, ' '))
			}
		}
		lines[y] = cells.Line()
	}
	return lines
}
