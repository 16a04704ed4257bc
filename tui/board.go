package tui

import (
	"slices"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

// board is the picture and the panes, and the reader's place in them.
type board struct {
	ui    *console
	stage *stage

	// pictured is set while the screen is the picture, with the panes that
	// sight brings in, and not all of the panes.
	pictured bool
	sight    spec.Sight
	// unveiled shows the parts that a lesson has not brought in.
	unveiled bool
	// spare is set while the picture leaves room for the events and the charts.
	spare bool

	// views holds the reader's place in each pane of each side.
	views [2][panes.Picture + 1]panes.Viewport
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
		for id := range panes.Picture + 1 {
			bd.views[side][id].Pane = id
		}
	}
	return bd
}

func (bd *board) view() *panes.Viewport { return bd.viewOf(cell{bd.stage.side, bd.focus}) }

func (bd *board) viewOf(c cell) *panes.Viewport {
	if c.pane == panes.Picture && !bd.stage.comparing() {
		// One picture has both groups in it.
		c.side = 0
	}
	return &bd.views[c.side][c.pane]
}

// goTo gives a view the focus. A pane that is not on the picture's screen takes the reader to the panes.
func (bd *board) goTo(id panes.ID) {
	bd.pictured = id == panes.Picture || bd.pictured && slices.Contains(bd.around(), id)
	bd.focus = id
	bd.attention = id
	if id >= panes.Events && id < panes.Count {
		bd.tab = id
	}
}

// brought returns the views that the narration has brought in.
func (bd *board) brought() (views []panes.ID) {
	if !bd.sight.NoPicture || bd.focus == panes.Picture {
		views = append(views, panes.Picture)
	}
	for _, name := range append(slices.Clip(bd.sight.Kept), bd.sight.Pointed) {
		if id, ok := panes.Named(name); ok && id != panes.Picture && !slices.Contains(views, id) {
			views = append(views, id)
		}
	}
	return views
}

// around returns the views of the picture's screen.
func (bd *board) around() []panes.ID {
	views := bd.brought()
	for _, id := range []panes.ID{panes.Events, panes.Charts} {
		if bd.spare && !slices.Contains(views, id) {
			views = append(views, id)
		}
	}
	return views
}

// flip goes from the picture to the panes, or back.
func (bd *board) flip() {
	bd.zoomed = false
	if !bd.pictured {
		bd.goTo(panes.Picture)
		return
	}
	bd.pictured = false
	bd.goTo(bd.focus % panes.Count)
}

// cycle moves the focus through the views beside the picture, or else through all panes.
func (bd *board) cycle(by int) {
	switch views := bd.around(); {
	case bd.pictured && len(views) > 1:
		bd.goTo(views[(slices.Index(views, bd.focus)+by+len(views))%len(views)])
	case bd.focus == panes.Picture:
		bd.flip()
	default:
		bd.goTo((bd.focus + panes.Count + panes.ID(by)) % panes.Count)
	}
}

// unveil shows all parts of the picture, or again only those of the lesson.
func (bd *board) unveil() {
	if bd.sight.Parts == nil {
		bd.ui.warn("Nothing is held back here.")
		return
	}
	bd.unveiled = !bd.unveiled
}

// parts returns those on show. The panes' own screen holds nothing back.
func (bd *board) parts() spec.PartSet {
	if bd.pictured && !bd.unveiled {
		return bd.sight.Parts
	}
	return nil
}

// letGo drops the picture's selection, which would hold the focus to its group.
func (bd *board) letGo() { bd.viewOf(cell{bd.stage.side, panes.Picture}).Deselect() }

func (bd *board) turnTo(group string) {
	if group != "" {
		bd.letGo()
		bd.stage.turnTo(group)
	}
}

func (bd *board) switchGroup(by int) {
	bd.letGo()
	bd.stage.switchGroup(by)
}

// subject returns what is selected, or the zero Subject.
func (bd *board) subject() panes.Subject { return bd.view().Subject(bd.stage.frame()) }

// follow brings up what narration points at.
func (bd *board) follow(say spec.Say, asking bool) {
	id, pointing := panes.Named(say.Pane)
	switch {
	case bd.pictured && bd.sight.NoPicture && !pointing && len(bd.around()) > 1:
		views := bd.around()
		bd.goTo(views[len(views)-1])
	case pointing:
		bd.tab = panes.Events
		bd.goTo(id)
	case bd.pictured:
		// After a seek, that is where the narration last pointed.
		last, ok := panes.Named(bd.sight.Pointed)
		if !ok {
			last = panes.Picture
		}
		bd.goTo(last)
	case asking && bd.attention == panes.Timeline:
		// A question takes room, and is about the present.
		bd.goTo(panes.Partitions)
	}
	bd.turnTo(say.Group)
}

// listed reports whether an event is one that n stops at.
func (bd *board) listed(e *trace.Event) bool {
	minor := bd.views[bd.stage.side][panes.Events].Other
	return panes.Sieve{Group: bd.stage.group, Beside: bd.stage.beside, Minor: minor, Unchecked: bd.stage.unchecked()}.Keeps(e)
}

// latest returns the last such event, or nil.
func (bd *board) latest() *trace.Event {
	for _, e := range slices.Backward(bd.stage.run().Events()) {
		if bd.listed(e) {
			return e
		}
	}
	return nil
}

func (bd *board) move(key string) {
	bd.attention = bd.focus
	if v := bd.view(); !v.Move(bd.stage.frame(), dialog.Step(key, v.Page())) {
		bd.ui.warn("There is nothing to select here yet.")
	}
	bd.stage.turnTo(bd.subject().Group)
}

func (bd *board) filter() {
	if bd.focus == panes.Picture {
		bd.goTo(panes.Partitions)
	}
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
		if r.pane != panes.Picture || bd.stage.comparing() {
			bd.stage.side = r.side
		}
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
			bd.view().ClickAt(f, m.X-r.x, m.Y-r.y)
		}
		bd.stage.turnTo(bd.subject().Group)
		return
	}
}
