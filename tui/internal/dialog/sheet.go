package dialog

import (
	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// Sheet is text to read, which scrolls if it is long.
type Sheet struct {
	Title string
	Text  func(width int) []paint.Line
	// Action, if set, is offered on ActionKey and closes the sheet.
	Action                func()
	ActionKey, ActionName string

	top, page int
}

// Update scrolls or closes the sheet.
func (s *Sheet) Update(msg tea.Msg) bool {
	key := keyOf(msg)
	if s.Action != nil && key == s.ActionKey {
		s.Action()
		return true
	}
	if key == "space" {
		key = "pgdown"
	}
	s.top = max(s.top+Step(key, s.page), 0)
	return key == "esc" || key == "enter" || key == "q" || key == "?"
}

// Draw shows as much of the text as fits.
func (s *Sheet) Draw(screen []paint.Line, width int) []paint.Line {
	lines := s.Text(inner(width))
	s.page = min(len(lines), max(len(screen)-2, 1))
	s.top = min(s.top, len(lines)-s.page)
	var keys []string
	if s.top+s.page < len(lines) {
		keys = append(keys, "↓", "more")
	} else if s.top > 0 {
		keys = append(keys, "↑", "back")
	}
	if s.Action != nil {
		keys = append(keys, s.ActionKey, s.ActionName)
	}
	return centred(screen, width, s.Title, Keys(append(keys, "esc", "close")...), lines[s.top:s.top+s.page])
}
