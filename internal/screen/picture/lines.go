package picture

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// arms says in which directions a line leaves a cell.
type arms struct{ up, down, left, right bool }

var joints = map[arms]rune{
	{up: true, down: true}:                          '│',
	{left: true, right: true}:                       '─',
	{down: true, right: true}:                       '╭',
	{down: true, left: true}:                        '╮',
	{up: true, right: true}:                         '╰',
	{up: true, left: true}:                          '╯',
	{up: true, down: true, right: true}:             '├',
	{up: true, down: true, left: true}:              '┤',
	{down: true, left: true, right: true}:           '┬',
	{up: true, left: true, right: true}:             '┴',
	{up: true, down: true, left: true, right: true}: '┼',
}

// stroke is how a line is drawn.
type stroke struct {
	style        paint.Style
	across, down rune
}

func solid(style paint.Style) stroke  { return stroke{style, '─', '│'} }
func dashed(style paint.Style) stroke { return stroke{style, '╌', '╎'} }

// trunk draws the upright line that joins rows on its left to rows on its right.
func (s *sheet) trunk(x int, left, right []int, pen stroke) {
	rows := slices.Concat(left, right)
	top, bottom := slices.Min(rows), slices.Max(rows)
	for y := top; y <= bottom; y++ {
		glyph := joints[arms{y > top, y < bottom, slices.Contains(left, y), slices.Contains(right, y)}]
		switch glyph {
		case '│':
			glyph = pen.down
		case '─':
			glyph = pen.across
		}
		s.Put(x, y, pen.style, glyph)
	}
}

// box draws a border.
func (s *sheet) box(r rect, pen stroke) {
	last := r.bottom() - 1
	s.Across(r.x, r.right(), r.y, pen.style, pen.across)
	s.Across(r.x, r.right(), last, pen.style, pen.across)
	for y := r.y; y <= last; y++ {
		s.Put(r.x, y, pen.style, pen.down)
		s.Put(r.right()-1, y, pen.style, pen.down)
	}
	s.Put(r.x, r.y, pen.style, '╭')
	s.Put(r.right()-1, r.y, pen.style, '╮')
	s.Put(r.x, last, pen.style, '╰')
	s.Put(r.right()-1, last, pen.style, '╯')
}

var space = paint.Text(paint.Plain, " ")

// padded puts a space on each side of a line, to set it into a border.
func padded(l paint.Line) paint.Line { return space.Join(l, space) }
