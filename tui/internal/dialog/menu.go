package dialog

import (
	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// Menu is a choice among a few things.
type Menu struct {
	Title string
	// Text, if set, stands above the choices.
	Text    string
	Choices []Choice

	cursor, top int
}

// Choice is one line of a menu. It has either Do or Switch.
type Choice struct {
	// Key, if set, picks it at once.
	Key   string
	Label paint.Line
	// Do closes the menu. It may be nil, for a choice that does nothing else.
	Do func()
	// Switch is flipped, and the menu stays open.
	Switch *bool
}

// Update moves in the menu or picks from it.
func (m *Menu) Update(msg tea.Msg) bool {
	key := keyOf(msg)
	for i, c := range m.Choices {
		if c.Key != "" && c.Key == key {
			m.cursor, key = i, "enter"
			break
		}
	}
	m.cursor = clamp(m.cursor+Step(key, 10), len(m.Choices))
	if key != "enter" && key != "space" {
		return key == "esc" || key == "q"
	}
	switch c := m.Choices[m.cursor]; {
	case c.Switch != nil:
		*c.Switch = !*c.Switch
		return false
	case c.Do != nil:
		c.Do()
	}
	return true
}

// Draw shows the choices around the cursor.
func (m *Menu) Draw(screen []paint.Line, width int) []paint.Line {
	var body []paint.Line
	if m.Text != "" {
		body = append(paint.Paragraphs(paint.Plain, m.Text, inner(width)), nil)
	}
	shown := min(len(m.Choices), max(len(screen)-2-len(body), 1))
	m.top = Window(m.top, m.cursor, len(m.Choices), shown)
	for i := m.top; i < m.top+shown; i++ {
		c := m.Choices[i]
		var l paint.Line
		if c.Key != "" {
			l = l.Add(paint.Accent|paint.Bold, c.Key+"  ")
		}
		if c.Switch != nil && *c.Switch {
			l = l.Add(paint.Good|paint.Bold, "on   ")
		} else if c.Switch != nil {
			l = l.Add(paint.Dim, "off  ")
		}
		body = append(body, Row(l.Join(c.Label), i == m.cursor, inner(width)))
	}
	return centred(screen, width, m.Title, Keys("↑↓", "move", "enter", "choose", "esc", "close"), body)
}
