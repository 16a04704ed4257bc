package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// board is the panes, and the reader's place in them.
type board struct {
	ui    *console
	stage *stage

	// views holds the reader's place in each pane of each side.
	views [2][panes.Count]panes.Viewport
	// attention is the pane that is served first: the last to be focused or pointed at.
	focus, tab, attention panes.ID
	zoomed                bool
	// pointer is the narration whose pane is marked.
	pointer spec.Say
	// regions is where the panes were last drawn.
	regions []region
}

func newBoard(ui *console, st *stage) *board {
	bd := &board{ui: ui, stage: st, tab: panes.Events}
	for side := range bd.views {
		for id := range panes.Count {
			bd.views[side][id].Pane = id
		}
	}
	return bd
}

func (bd *board) view() *panes.Viewport { return &bd.views[bd.stage.side][bd.focus] }

func (bd *board) goTo(id panes.ID) {
	bd.focus, bd.attention = id, id
	if id >= panes.Events {
		bd.tab = id
	}
}

// subject returns what is selected, or the zero Subject.
func (bd *board) subject() panes.Subject { return bd.view().Subject(bd.stage.frame()) }

// follow brings up the pane that narration points at.
func (bd *board) follow(say spec.Say, asking bool) {
	if id, ok := panes.Named(say.Pane); ok {
		bd.tab = panes.Events
		bd.goTo(id)
	} else if asking && bd.attention == panes.Timeline {
		// A question takes room, and is about the present.
		bd.goTo(panes.Partitions)
	}
	bd.stage.turnTo(say.Group)
}

// listed reports whether an event is one that n stops at.
func (bd *board) listed(e *trace.Event) bool {
	minor := bd.views[bd.stage.side][panes.Events].Other
	return panes.Sieve{Group: bd.stage.group, Beside: bd.stage.beside, Minor: minor, Unchecked: bd.stage.unchecked()}.Keeps(e)
}

func (bd *board) move(key string) {
	bd.attention = bd.focus
	if v := bd.view(); !v.Move(bd.stage.frame(), dialog.Step(key, v.Page())) {
		bd.ui.warn("This pane has no rows to select yet.")
	}
}

func (bd *board) filter() {
	v := bd.view()
	bd.attention = bd.focus
	bd.ui.dialog = &dialog.Prompt{
		Label: "filter " + bd.focus.Title() + " /", Start: v.Filter,
		Change: func(text string) { v.Filter = text },
		Accept: func(string) error { return nil },
	}
}

func (bd *board) switchForm() {
	if bd.focus.Mode() == "" {
		bd.ui.warn("This pane has only one form. Panes 1, 4, 5, 6 and 9 have two.")
		return
	}
	for side := range bd.views {
		v := &bd.views[side][bd.focus]
		v.Other = !v.Other
	}
}

// widen undoes the last narrowing of the view, and reports whether there was one.
func (bd *board) widen() bool {
	switch v := bd.view(); {
	case v.Selected():
		v.Deselect()
	case v.Filter != "":
		v.Filter = ""
	case bd.zoomed:
		bd.zoomed = false
	default:
		return false
	}
	return true
}

// point takes a click or a turn of the wheel. A click on the timeline seeks.
func (bd *board) point(m tea.Mouse, wheel rune, seek func(sim.Time)) {
	for _, r := range bd.regions {
		if m.X < r.x || m.X >= r.x+r.width || m.Y < r.y || m.Y >= r.y+r.height || r.side >= len(bd.stage.sides()) {
			continue
		}
		// A pane that is on screen stays where it is, under the pointer.
		bd.stage.side = r.side
		bd.focus = r.pane
		f := bd.stage.frame()
		at, onAxis := f.TimeAt(m.X-r.x, r.width)
		switch {
		case !r.body:
			bd.goTo(r.pane)
		case wheel != 0:
			bd.view().Move(f, dialog.Step(tea.KeyPressMsg{Code: wheel}.String(), 1))
		case r.pane == panes.Timeline && onAxis:
			seek(at)
		default:
			bd.view().Click(f, m.Y-r.y)
		}
		return
	}
}
