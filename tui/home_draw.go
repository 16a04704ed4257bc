package tui

import (
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/text/wording"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// The rows above the lists, and those that describe the selection.
const homeTop, homeAbout = 2, 6

func (h *home) shelfWidth() int { return min(h.width*3/8, 36) }

// listHeight leaves the description close under the lists on a tall screen.
func (h *home) listHeight() int { return min(h.height-homeTop-homeAbout-1, 30) }

func (h *home) draw() []paint.Line {
	left, height := h.shelfWidth(), h.listHeight()
	right := min(h.width-left-1, 100)
	rows := h.rows()
	title := h.shelves[h.shelf].title
	if h.search != "" {
		title = fmt.Sprintf("%s for %q", wording.Count(len(rows), "match"), h.search)
	}
	var note paint.Line
	if len(rows) > height {
		note = paint.Textf(paint.Dim, "%d of %d", h.cursor+1, len(rows))
	}
	shelves := []paint.Line{h.shelvesTitle(left)}
	h.shelfTop = dialog.Window(h.shelfTop, h.shelf, len(h.shelves), height)
	for i := h.shelfTop; i < min(h.shelfTop+height, len(h.shelves)); i++ {
		shelves = append(shelves, h.shelfLine(i, left))
	}
	list := []paint.Line{paint.Rule(paint.Accent, paint.Text(paint.Accent|paint.Bold, title), note, h.width-left-1)}
	h.top = dialog.Window(h.top, h.cursor, len(rows), height)
	for i := h.top; i < min(h.top+height, len(rows)); i++ {
		list = append(list, dialog.Row(h.rowLine(rows[i], right-3), i == h.cursor, right))
	}
	screen := slices.Concat([]paint.Line{h.header()}, paint.Beside(paint.Tall(shelves, height+1), left, divider, list))
	if len(rows) > 0 {
		screen = append(screen, h.about(rows[h.cursor])...)
	}
	var hints []hint
	for _, k := range h.keys() {
		if k.short != "" {
			hints = append(hints, hint{k.label, k.short})
		}
	}
	foot := h.foot(footer(hints, h.width))
	return append(paint.Tall(screen, h.height-len(foot)), foot...)
}

func (h *home) shelvesTitle(width int) paint.Line {
	switch {
	case h.beyond:
		return paint.Rule(paint.Faint, paint.Text(paint.Bold, "More"), dialog.Keys("m", "course"), width)
	case len(h.away) > 0:
		return paint.Rule(paint.Faint, paint.Text(paint.Bold, "Chapters"), dialog.Keys("m", "more"), width)
	}
	return paint.Rule(paint.Faint, paint.Text(paint.Bold, "Chapters"), nil, width)
}

func (h *home) header() paint.Line {
	var right paint.Line
	if done, all := h.count(h.shelves...); all > 0 {
		right = paint.Gauge(paint.Good, float64(done)/float64(all), 10).Addf(paint.Dim, " %d of %d done", done, all)
	}
	left := paint.Text(paint.Accent|paint.Bold, " kafkasim").Add(paint.Dim, "  how Kafka consumers really behave")
	if n := len(h.Course.Problems); n > 0 {
		left = paint.Text(paint.Accent|paint.Bold, " kafkasim").Addf(paint.Warn, "  %s left out; ! says why", wording.Count(n, "file"))
	}
	return paint.Spread(left, right, h.width-1)
}

// count returns how many of the course's items on some shelves are done.
func (h *home) count(shelves ...shelf) (done, all int) {
	for _, s := range shelves {
		for _, r := range s.rows {
			if r.item == nil {
				continue
			}
			all++
			if h.Progress.Of(r.item.ID).Done {
				done++
			}
		}
	}
	return done, all
}

func (h *home) shelfLine(i, width int) paint.Line {
	s := h.shelves[i]
	count := paint.Textf(paint.Dim, "%d", len(s.rows))
	if done, all := h.count(s); all > 0 && done == all {
		count = paint.Text(paint.Good, "√")
	} else if all > 0 {
		count = paint.Textf(paint.Dim, "%d/%d", done, all)
	}
	title := paint.Text(paint.Plain, "  "+s.title)
	if i == h.shelf && h.search == "" {
		title = paint.Text(paint.Accent|paint.Bold, "● "+s.title)
	}
	return paint.Spread(title, count, width-1)
}

func (h *home) rowLine(r row, width int) paint.Line {
	if r.item == nil {
		return paint.Text(paint.Plain, r.title())
	}
	record := h.Progress.Of(r.item.ID)
	mark := paint.Text(paint.Faint, "○ ")
	if record.Done {
		mark = paint.Text(paint.Good|paint.Bold, "√ ")
	}
	var score paint.Line
	if record.Asked > 0 && r.item.Kind == course.Quiz {
		score = paint.Textf(paint.Dim, "%d/%d", record.Right, record.Asked)
	}
	return paint.Spread(mark.Add(paint.Plain, r.title()), score, width+1)
}

// about describes the selection. The title comes again, since the list may have cut it short.
func (h *home) about(r row) []paint.Line {
	s, width := r.scenario(), min(h.width-2, 110)
	lines := paint.Paragraphs(paint.Bold, r.title(), width)
	if s.About != "" {
		lines = append(lines, paint.Paragraphs(paint.Plain, s.About, width)...)
	}
	// Before the lesson, its myth would give the answer away.
	if s.Lesson != nil && s.Lesson.Myth != "" && r.item != nil && h.Progress.Of(r.item.ID).Done {
		lines = append(lines, paint.Hang(paint.Text(paint.Warn|paint.Bold, "Myth refuted: "), paint.Text(paint.Plain, s.Lesson.Myth), width)...)
	}
	var command paint.Line
	if r.name != sandboxName && (r.item == nil || r.item.Path == "") {
		command = paint.Text(paint.Dim, "kafkasim play "+r.name)
	}
	return append([]paint.Line{paint.Rule(paint.Faint, nil, command, h.width)}, paint.Indent(margin, lines)...)
}

// click selects a shelf or a row, and opens a row that was selected already.
func (h *home) click(x, y int) {
	y -= homeTop
	switch {
	case y < 0 || y >= h.listHeight():
	case x < h.shelfWidth():
		if h.shelfTop+y < len(h.shelves) {
			h.goTo(h.shelfTop+y, 0)
		}
	case h.top+y == h.cursor:
		h.openSelected()
	case h.top+y < len(h.rows()):
		h.cursor = h.top + y
	}
}
