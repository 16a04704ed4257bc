package panes

import (
	"strings"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/screen/picture"
)

// Viewport is the reader's place in one pane.
type Viewport struct {
	Pane ID
	// Filter keeps the rows that contain it.
	Filter string
	// Other picks the pane's other form.
	Other bool

	selected    bool
	cursor, top int
	// subject keeps the cursor on its row as the list changes around it.
	subject Subject
	// room and rowAt describe the last drawing.
	room  room
	rowAt []int
}

func (v *Viewport) content(f *Frame) content {
	r := v.room
	r.other, r.filtered = v.Other, v.Filter != ""
	r.browsing = v.selected || r.filtered
	if r.width == 0 {
		r.width, r.height = 78, 10
	}
	c := table[v.Pane].content(f, r)
	if c.subject == nil {
		c.subject = func(int) Subject { return Subject{} }
	}
	if v.Filter != "" && c.rowAt == nil {
		c = c.matching(v.Filter)
	}
	v.follow(c)
	return c
}

func (c content) matching(filter string) content {
	var kept []int
	lower := strings.ToLower(filter)
	for i := range c.rows {
		var text strings.Builder
		for _, l := range c.row(i) {
			text.WriteString(strings.TrimSpace(l.String()) + " ")
		}
		about := c.subject(i)
		text.WriteString(about.Consumer + " " + about.Partition.Topic)
		if strings.Contains(strings.ToLower(text.String()), lower) {
			kept = append(kept, i)
		}
	}
	out := c
	out.rows, out.empty = len(kept), "Nothing matches. Esc clears the filter."
	out.row = func(i int) []paint.Line { return c.row(kept[i]) }
	out.subject = func(i int) Subject { return c.subject(kept[i]) }
	if c.details != nil {
		out.details = func(i int) Details { return c.details(kept[i]) }
	}
	return out
}

func (v *Viewport) follow(c content) {
	if c.rows == 0 {
		v.selected = false
	}
	if !v.selected {
		return
	}
	v.cursor = min(v.cursor, c.rows-1)
	if v.subject != (Subject{}) && c.subject(v.cursor) != v.subject {
		// A record that has scrolled out of the picture leaves its partition selected.
		partition := subjectOf(picture.Subject{Kind: picture.Partition, Group: v.subject.Group, Partition: v.subject.Partition})
		for i := range c.rows {
			switch c.subject(i) {
			case v.subject:
				v.cursor = i
				return
			case partition:
				v.cursor = i
			}
		}
	}
	v.subject = c.subject(v.cursor)
}

// Move moves the selection by some rows, or makes one. It reports whether the
// pane has any rows.
func (v *Viewport) Move(f *Frame, by int) bool {
	had := v.selected
	v.selected = true
	c := v.content(f)
	switch {
	case c.rows == 0:
		return false
	case had:
		v.cursor = min(max(v.cursor+by, 0), c.rows-1)
	case c.tail:
		v.cursor = c.rows - 1
	default:
		v.cursor = 0
	}
	v.subject = c.subject(v.cursor)
	return true
}

// Page returns how many rows a page key moves.
func (v *Viewport) Page() int { return max(v.room.height-1, 1) }

// Click selects the row drawn on a line of the body.
func (v *Viewport) Click(f *Frame, line int) {
	if line < 0 || line >= len(v.rowAt) || v.rowAt[line] < 0 {
		return
	}
	// Selecting can lengthen a list at its old end.
	before := v.content(f).rows
	v.selected = true
	added := v.content(f).rows - before
	v.cursor, v.top, v.subject = v.rowAt[line]+added, v.top+added, Subject{}
}

// ClickAt selects what is drawn at a column of a line of the body.
func (v *Viewport) ClickAt(f *Frame, x, line int) {
	c := v.content(f)
	if c.rowAt == nil {
		v.Click(f, line)
		return
	}
	row := c.rowAt(x-1, line)
	v.selected = row >= 0
	v.cursor = max(row, 0)
	v.subject = Subject{}
	v.follow(c)
}

// Deselect drops the selection, and reports whether there was one.
func (v *Viewport) Deselect() bool {
	was := v.selected
	v.selected = false
	return was
}

// Subject returns what the selected row is about, or the zero Subject.
func (v *Viewport) Subject(f *Frame) Subject {
	if c := v.content(f); v.selected {
		return c.subject(v.cursor)
	}
	return Subject{}
}

// Details describes the selected row, if there is more to say about it.
func (v *Viewport) Details(f *Frame) (Details, bool) {
	c := v.content(f)
	if !v.selected || c.details == nil {
		return Details{}, false
	}
	d := c.details(v.cursor)
	return d, d.Title != ""
}

// Draw returns the pane's body, height lines of it, and a note for its title.
func (v *Viewport) Draw(f *Frame, width, height int, focused bool) (body []paint.Line, note paint.Line) {
	v.room = room{width: max(width-2, 1), height: max(height, 1)}
	c := v.content(f)
	margin := paint.Text(paint.Plain, " ")
	marked := -1
	if v.selected && focused {
		marked = v.cursor
	}
	v.rowAt = v.rowAt[:0]
	if c.whole != nil {
		return paint.Tall(paint.Indent(margin, c.whole(marked)), height), c.note
	}
	for _, l := range c.head[:min(len(c.head), max(height-1, 0))] {
		body, v.rowAt = append(body, margin.Join(l.Clip(v.room.width))), append(v.rowAt, -1)
	}
	if c.rows == 0 {
		body = append(body, paint.Indent(margin, paint.Paragraphs(paint.Dim, c.empty, v.room.width))...)
	}
	v.scroll(c, height-len(body))
	next := v.top
	for ; next < c.rows && len(body) < height; next++ {
		for j, l := range c.row(next) {
			switch {
			case next != marked:
				l = margin.Join(l.Clip(v.room.width))
			case j == 0:
				l = paint.Text(paint.Accent, "►").Join(l.Fit(width - 1)).With(paint.Selected)
			default:
				l = margin.Join(l.Fit(width - 1)).With(paint.Selected)
			}
			body, v.rowAt = append(body, l), append(v.rowAt, next)
		}
	}
	return paint.Tall(body, height), v.note(c, next)
}

func (v *Viewport) note(c content, next int) paint.Line {
	switch {
	case v.Filter != "":
		return paint.Text(paint.Accent, "/").Join(paint.Text(paint.Accent, v.Filter).Clip(16)).Addf(paint.Dim, " %d", c.rows)
	case next < c.rows && !v.selected:
		return paint.Textf(paint.Dim, "%d more ↓", c.rows-next)
	case v.selected && (v.top > 0 || next < c.rows):
		return paint.Textf(paint.Dim, "%d of %d", v.cursor+1, c.rows)
	}
	return c.note
}

// scroll picks the first row, so that the selection or the tail shows and no
// room is wasted.
func (v *Viewport) scroll(c content, lines int) {
	endingAt := func(last int) int {
		used := 0
		for i := last; i >= 0; i-- {
			used += len(c.row(i))
			if used > lines {
				return min(i+1, last)
			}
		}
		return 0
	}
	switch {
	case v.selected:
		v.top = max(min(v.top, v.cursor, endingAt(c.rows-1)), endingAt(v.cursor))
	case c.tail:
		v.top = endingAt(c.rows - 1)
	default:
		v.top = 0
	}
}

// Selected reports whether a row is selected.
func (v *Viewport) Selected() bool { return v.selected }
