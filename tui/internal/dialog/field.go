package dialog

import (
	"charm.land/bubbles/v2/textinput"
	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// field is a line of text being edited. Bubbles does the editing; it is drawn
// here so that it takes the theme and holds no control characters.
type field struct{ textinput.Model }

func newField(text string) *field {
	f := &field{textinput.New()}
	f.CharLimit = 4000
	f.SetVirtualCursor(false)
	f.Focus()
	f.set(text)
	return f
}

func (f *field) set(text string) {
	f.SetValue(text)
	f.CursorEnd()
}

func (f *field) edit(msg tea.Msg) { f.Model, _ = f.Update(msg) }

// draw keeps the cursor in view.
func (f *field) draw(width int) paint.Line {
	runes, at := []rune(f.Value()+" "), f.Position()
	l := paint.Text(paint.Plain, string(runes[:at])).Add(paint.Inverse, string(runes[at]))
	if over := l.Width() + 1 - width; over > 0 {
		l = paint.Text(paint.Dim, "…").Join(l.Drop(over + 1))
	}
	return l.Add(paint.Plain, string(runes[at+1:])).Clip(width)
}
