package tui

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/scenario/catalog"
	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// home is the first screen: shelves on the left, and what is on one of them
// on the right.
type home struct {
	*app
	// shelves is those on show, and away the others: the course, or what lies
	// beyond it. beyond says which is which.
	shelves, away []shelf
	beyond        bool
	// shelf and cursor are the selected shelf and row; the tops are the first on screen.
	shelf, cursor, shelfTop, top int
	// search, if set, lists the matching rows of every shelf instead.
	search string
}

// shelf is a chapter of the course, or another heading.
type shelf struct {
	title string
	rows  []row
}

// row is something to open.
type row struct {
	name string
	// item is set for a part of the course.
	item *course.Item
	// load is called when the row is first drawn, so that starting up stays quick.
	load func() (Source, error)
}

// newHome puts the workloads and recordings beyond the built-in course, and leaves them out of a teacher's.
func newHome(a *app, builtin bool) *home {
	h := &home{app: a}
	for _, chapter := range a.Course.Chapters {
		s := shelf{title: chapter.Title}
		for i := range chapter.Items {
			item := &chapter.Items[i]
			s.rows = append(s.rows, row{item.Name, item, func() (Source, error) { return h.sourceOf(item), nil }})
		}
		h.shelves = append(h.shelves, s)
	}
	h.shelves = append(h.shelves, h.sandboxes())
	if builtin {
		h.away = []shelf{h.shelfOf("Workloads", catalog.Workload), h.shelfOf("Recordings of real Kafka", catalog.Recording)}
		h.away = slices.DeleteFunc(h.away, func(s shelf) bool { return len(s.rows) == 0 })
	}
	if item, ok := a.Progress.Resume(a.Course); ok {
		h.pointAt(item.ID)
	}
	return h
}

func (h *home) shelfOf(title string, kind catalog.Kind) shelf {
	s := shelf{title: title}
	for _, e := range h.Catalog.Of(kind) {
		s.rows = append(s.rows, h.rowOf(e.Name, e.Read, false))
	}
	return s
}

func (h *home) rowOf(name string, read func() ([]byte, error), endless bool) row {
	return row{name: name, load: sync.OnceValues(func() (Source, error) {
		data, err := read()
		if err != nil {
			return Source{}, err
		}
		s, _, err := specfile.Parse(name, data, h.parse)
		return Source{Name: name, Scenario: s, Text: data, endless: endless}, err
	})}
}

func (h *home) sourceOf(item *course.Item) Source {
	// A file that has gone missing is still played, and saved afresh.
	file, _ := loader.Find(cmp.Or(item.Path, item.ID), h.Catalog)
	return Source{Name: item.Name, Scenario: item.Scenario, Text: file.Data, Path: item.Path, item: item, Reload: func() (*spec.Scenario, []specfile.Notice, error) {
		file, err := loader.Find(item.Path, nil)
		if err != nil {
			return nil, nil, err
		}
		s, notices, err := specfile.Parse(file.Name, file.Data, h.parse)
		if err == nil {
			item.Scenario = s
		}
		return s, notices, err
	}}
}

// recognise gives a built-in lesson that was named on the command line its
// place in the course, unless flags have changed it.
func (h *home) recognise(s Source) Source {
	for item := range h.Course.Items() {
		if s.Path == "" && s.Variant == "" && item.Name == s.Name && bytes.Equal(specfile.Encode(item.Scenario), specfile.Encode(s.Scenario)) {
			s.item = &item
			h.pointAt(item.ID)
		}
	}
	return s
}

// goBeyond shows what lies beyond the course, or else the course.
func (h *home) goBeyond(beyond bool) {
	if beyond != h.beyond && len(h.away) > 0 {
		h.shelves, h.away = h.away, h.shelves
		h.beyond = beyond
		h.goTo(0, 0)
	}
}

func (h *home) goTo(shelf, row int) {
	h.shelf = shelf
	h.cursor = row
	h.search = ""
}

func (h *home) pointAt(id string) {
	h.goBeyond(false)
	for i, s := range h.shelves {
		for j, r := range s.rows {
			if r.item != nil && r.item.ID == id {
				h.goTo(i, j)
			}
		}
	}
}

func (h *home) openItem(item course.Item) {
	h.pointAt(item.ID)
	h.openSelected()
}

func (h *home) openSelected() {
	rows := h.rows()
	if len(rows) == 0 {
		h.warn("Nothing matches. Esc clears the search.")
		return
	}
	if s, err := rows[h.cursor].load(); !h.report(err) {
		h.report(h.open(s))
	}
}

func (h *home) rows() []row {
	if h.search == "" {
		return h.shelves[h.shelf].rows
	}
	var found []row
	for _, s := range h.shelves {
		for _, r := range s.rows {
			if strings.Contains(strings.ToLower(r.name+" "+r.title()+" "+r.scenario().About), strings.ToLower(h.search)) {
				found = append(found, r)
			}
		}
	}
	return found
}

func (r row) scenario() *spec.Scenario {
	if r.item != nil {
		return r.item.Scenario
	}
	s, err := r.load()
	if err != nil {
		return &spec.Scenario{About: err.Error()}
	}
	return s.Scenario
}

func (r row) title() string { return cmp.Or(r.scenario().Title, r.name) }

type homeKey struct{ label, short, help string }

var homeKeys = []homeKey{
	{"enter", "open", "Open the selected scenario"},
	{"↑ ↓", "select", "Select a scenario (also j, k)"},
	{"← →", "chapter", "Go to another chapter (also h, l, tab)"},
	{"s", "sandbox", "Open the sandbox"},
	{"/", "search", "Search all chapters; esc clears the search"},
	{"m", "", "Show the workloads and the recordings of real Kafka, or the course again"},
	{"!", "", "Show why a file of a teacher's folder was left out"},
}

func (h *home) keys() []homeKey {
	return slices.DeleteFunc(slices.Clone(homeKeys), func(k homeKey) bool { return k.label == "m" && len(h.away) == 0 })
}

func (h *home) key(key string) {
	switch key {
	case "enter", "space":
		h.openSelected()
	case "left", "h", "shift+tab", "[", "right", "l", "tab", "]":
		by := sign(key, "left", "h", "shift+tab", "[")
		h.goTo((h.shelf+by+len(h.shelves))%len(h.shelves), 0)
	case "s":
		h.goBeyond(false)
		h.goTo(len(h.shelves)-1, 0)
		h.openSelected()
	case "m":
		h.goBeyond(!h.beyond)
	case "/":
		h.dialog = &dialog.Prompt{
			Label: "search /", Start: h.search,
			Change: func(text string) {
				h.search = text
				h.cursor = 0
			},
			Accept: func(string) error { return nil },
		}
	case "esc":
		h.goBeyond(h.beyond && h.search != "")
		h.goTo(h.shelf, 0)
	case "!":
		h.showProblems()
	case "?":
		h.help()
	case "q":
		h.quit()
	default:
		h.move(dialog.Step(key, 10))
	}
}

// move goes on into the next shelf from the end of one.
func (h *home) move(by int) {
	last := len(h.rows()) - 1
	switch {
	case h.search == "" && by == 1 && h.cursor == last && h.shelf+1 < len(h.shelves):
		h.goTo(h.shelf+1, 0)
	case h.search == "" && by == -1 && h.cursor == 0 && h.shelf > 0:
		h.shelf--
		h.cursor = len(h.rows()) - 1
	default:
		h.cursor = max(min(h.cursor+by, last), 0)
	}
}

func (h *home) showProblems() {
	if len(h.Course.Problems) == 0 {
		h.tell("No file was left out.")
		return
	}
	h.dialog = &dialog.Sheet{Title: "Files left out", Text: func(width int) []paint.Line {
		return paint.Paragraphs(paint.Plain, errors.Join(h.Course.Problems...).Error(), width)
	}}
}

func (h *home) help() {
	h.dialog = &dialog.Sheet{Title: "Keys", Text: func(width int) []paint.Line {
		var lines []paint.Line
		for _, k := range h.keys() {
			lines = append(lines, helpLines(k.label, k.help, width)...)
		}
		const more = "New to Kafka? Press enter, and take the lessons in order. A scenario has keys of its own: press ? there too."
		return slices.Concat(lines, helpLines("q", "Quit", width), []paint.Line{nil}, paint.Paragraphs(paint.Plain, more, width))
	}}
}
