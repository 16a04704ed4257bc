// Package dialog holds what opens over the screen and takes the keys: a sheet
// of text, a menu, a prompt and a form. They know nothing of Kafka.
package dialog

import (
	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// Dialog takes every key until it is done.
type Dialog interface {
	// Update takes a key press or a paste, and reports whether the dialog is done.
	Update(msg tea.Msg) (done bool)
	// Draw returns the screen with the dialog on it.
	Draw(screen []paint.Line, width int) []paint.Line
}

const widest = 96

// inner returns the room for text in a box on a screen of this width.
func inner(width int) int { return min(width-2, widest) - 4 }

// centred fades the screen and puts a box in its middle.
func centred(screen []paint.Line, width int, title string, keys paint.Line, body []paint.Line) []paint.Line {
	faded := make([]paint.Line, len(screen))
	for i, l := range screen {
		faded[i] = l.Faded()
	}
	box := paint.Box(paint.Text(paint.Bold, title), keys, body, inner(width)+4)
	return paint.Overlay(faded, box, (width-inner(width)-4)/2, max(len(screen)-len(box), 0)/2)
}

// Keys writes pairs of a key and what it does.
func Keys(pairs ...string) paint.Line {
	var l paint.Line
	for i := 0; i+1 < len(pairs); i += 2 {
		if i > 0 {
			l = l.Add(paint.Plain, "  ")
		}
		l = l.Add(paint.Accent|paint.Bold, pairs[i]).Add(paint.Dim, " "+pairs[i+1])
	}
	return l
}

// Step returns how far a key moves in a list, or zero if it does not.
func Step(key string, page int) int {
	const far = 1 << 30
	return map[string]int{
		"down": 1, "j": 1, "up": -1, "k": -1,
		"pgdown": page, "ctrl+d": page, "pgup": -page, "ctrl+u": -page,
		"end": far, "G": far, "home": -far, "g": -far,
	}[key]
}

// Window returns the first row to show, so that the cursor is among the rows shown.
func Window(top, cursor, rows, shown int) int {
	return max(min(top, cursor, rows-shown), cursor-shown+1, 0)
}

// Row draws a row of a list, marked if the cursor is on it.
func Row(l paint.Line, marked bool, width int) paint.Line {
	if marked {
		return paint.Text(paint.Accent, "► ").Join(l).Fit(width).With(paint.Selected)
	}
	return paint.Text(paint.Plain, "  ").Join(l).Clip(width)
}

func keyOf(msg tea.Msg) string {
	if k, ok := msg.(tea.KeyPressMsg); ok {
		return k.String()
	}
	return ""
}

func clamp(i, n int) int { return max(min(i, n-1), 0) }
