package tui

import (
	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
)

func (p *player) move(key string) {
	p.attention = p.focus
	if v := p.view(); !v.Move(p.frame(), dialog.Step(key, v.Page())) {
		p.warn("This pane has no rows to select yet.")
	}
}

func (p *player) enter() {
	v := p.view()
	next, hasNext := p.nextItem()
	details, hasDetails := v.Details(p.frame())
	switch about := v.Subject(p.frame()); {
	case hasDetails:
		sheet := &dialog.Sheet{Title: details.Title, Text: details.Lines}
		if about != (panes.Subject{}) {
			sheet.Action, sheet.ActionKey, sheet.ActionName = func() { p.explain(about) }, "w", "why"
		}
		p.dialog = sheet
	case about != panes.Subject{}:
		p.explain(about)
	case p.narrator.Waiting():
		p.toggle()
	case p.ended() && hasNext:
		p.moveOn(func() { p.home.openItem(next) })
	default:
		p.warn("Select a row first, with ↑ or ↓.")
	}
}

func (p *player) filter() {
	v := p.view()
	p.attention = p.focus
	p.dialog = &dialog.Prompt{
		Label: "filter " + p.focus.Title() + " /", Start: v.Filter,
		Change: func(text string) { v.Filter = text },
		Accept: func(string) error { return nil },
	}
}

func (p *player) switchForm() {
	if p.focus.Mode() == "" {
		p.warn("This pane has only one form. Panes 1, 4, 5, 6 and 9 have two.")
		return
	}
	for side := range p.views {
		v := &p.views[side][p.focus]
		v.Other = !v.Other
	}
}

// back undoes the last narrowing of the view, and at last leaves the player.
func (p *player) back() {
	switch v := p.view(); {
	case p.machine.Seeking():
		p.machine.Cancel()
		p.playing, p.arrived = false, nil
	case v.Deselect():
	case v.Filter != "":
		v.Filter = ""
	case p.zoomed:
		p.zoomed = false
	case !p.leaving && !p.ended():
		// One Esc too many should not lose the reader's place.
		p.leaving = true
		p.tell("Press Esc again to go to the home screen.")
	default:
		p.moveOn(p.close)
	}
}

// point takes a click or a turn of the wheel.
func (a *app) point(m tea.Mouse) {
	wheel := map[tea.MouseButton]rune{tea.MouseWheelUp: tea.KeyUp, tea.MouseWheelDown: tea.KeyDown}[m.Button]
	switch {
	case a.job != nil || wheel == 0 && m.Button != tea.MouseLeft:
	case a.dialog == nil && a.player != nil:
		a.player.point(m, wheel)
	case wheel != 0:
		a.key(tea.KeyPressMsg{Code: wheel})
	case a.dialog == nil:
		a.home.click(m.X, m.Y)
	}
}

func (p *player) point(m tea.Mouse, wheel rune) {
	for _, r := range p.regions {
		if m.X < r.x || m.X >= r.x+r.width || m.Y < r.y || m.Y >= r.y+r.height || r.side >= len(p.sides()) {
			continue
		}
		// A pane that is on screen stays where it is, under the pointer.
		p.side, p.focus = r.side, r.pane
		at, onAxis := p.frame().TimeAt(m.X-r.x, r.width)
		switch {
		case !r.body:
			p.goTo(r.pane)
		case wheel != 0:
			p.view().Move(p.frame(), dialog.Step(tea.KeyPressMsg{Code: wheel}.String(), 1))
		case r.pane == panes.Timeline && onAxis:
			p.seek(at)
		default:
			p.view().Click(p.frame(), m.Y-r.y)
		}
		return
	}
}
