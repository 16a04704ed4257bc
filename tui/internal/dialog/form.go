package dialog

import (
	"cmp"
	"slices"
	"strings"

	tea "charm.land/bubbletea/v2"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// Form edits a list of settings, with the help of the one under the cursor.
type Form struct {
	Title   string
	Entries []Entry
	// Submit takes the entries. After an error the form stays open and shows it.
	Submit     func([]Entry) error
	SubmitName string

	cursor, top int
	editing     *field
	problem     error
	// warned is set once Esc has been refused because of changes.
	warned bool
}

// Entry is one setting. An empty Value stands for Default.
type Entry struct {
	Name, Value, Default, Help string
	// Choices are the values that Tab goes through.
	Choices []string
	// Check, if set, refuses a value or returns its usual spelling.
	Check func(string) (string, error)
	// Changed is set by the form.
	Changed bool
}

// Update moves among the entries, edits one, or submits them.
func (f *Form) Update(msg tea.Msg) bool {
	key, warned := keyOf(msg), f.warned
	f.problem, f.warned = nil, false
	if f.editing != nil {
		f.edit(key, msg)
		return false
	}
	f.cursor = clamp(f.cursor+Step(key, 10), len(f.Entries))
	switch key {
	case "esc", "q":
		f.warned = !warned && slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.Changed })
		return !f.warned
	case "enter":
		f.editing = newField(f.Entries[f.cursor].Value)
	case "backspace", "delete":
		f.set("")
	case "a", "ctrl+s":
		f.problem = f.Submit(f.Entries)
		return f.problem == nil
	}
	return false
}

func (f *Form) edit(key string, msg tea.Msg) {
	switch choices := f.Entries[f.cursor].Choices; {
	case key == "esc":
		f.editing = nil
	case key == "enter":
		f.set(strings.TrimSpace(f.editing.Value()))
	case key == "tab" && len(choices) > 0:
		f.editing.set(choices[(slices.Index(choices, cmp.Or(f.editing.Value(), f.Entries[f.cursor].Default))+1)%len(choices)])
	default:
		f.editing.edit(msg)
	}
}

func (f *Form) set(value string) {
	e := &f.Entries[f.cursor]
	if value != "" && e.Check != nil {
		if value, f.problem = e.Check(value); f.problem != nil {
			return
		}
	}
	e.Changed = e.Changed || value != e.Value
	e.Value, f.editing = value, nil
}

// Draw shows the entries around the cursor, then help or an error.
func (f *Form) Draw(screen []paint.Line, width int) []paint.Line {
	room := inner(width)
	note := paint.Paragraphs(paint.Plain, f.Entries[f.cursor].Help, room)
	if f.problem != nil {
		note = paint.Paragraphs(paint.Bad, f.problem.Error(), room)
	} else if f.warned {
		note = paint.Paragraphs(paint.Warn, "Your changes are not applied. Press a to "+f.SubmitName+", or Esc again to drop them.", room)
	}
	note = paint.Tall(note, min(5, len(screen)/3))
	names := 0
	for _, e := range f.Entries {
		names = min(max(names, paint.Width(e.Name)+2), room/2)
	}
	shown := min(len(f.Entries), max(len(screen)-3-len(note), 1))
	f.top = Window(f.top, f.cursor, len(f.Entries), shown)
	var body []paint.Line
	for i := f.top; i < f.top+shown; i++ {
		e := f.Entries[i]
		l := paint.Text(paint.Plain, e.Name).Fit(names)
		switch {
		case i == f.cursor && f.editing != nil:
			if l = l.Join(f.editing.draw(room - names - 2)); f.editing.Value() == "" {
				l = l.Add(paint.Dim, " "+e.Default)
			}
		case e.Value == "":
			l = l.Add(paint.Dim, e.Default)
		default:
			l = l.Add(paint.Bold, e.Value)
		}
		if e.Changed && (i != f.cursor || f.editing == nil) {
			l = l.Add(paint.Warn, "  changed")
		}
		body = append(body, Row(l, i == f.cursor, room))
	}
	var place paint.Line
	if shown < len(f.Entries) {
		place = paint.Textf(paint.Dim, "%d of %d", f.cursor+1, len(f.Entries))
	}
	body = append(append(body, paint.Rule(paint.Faint, nil, place, room)), note...)
	keys := Keys("enter", "edit", "del", "reset", "a", f.SubmitName, "esc", "close")
	if f.editing != nil {
		keys = Keys("enter", "keep", "esc", "cancel")
		if len(f.Entries[f.cursor].Choices) > 0 {
			keys = Keys("tab", "next choice", "enter", "keep", "esc", "cancel")
		}
	}
	return centred(screen, width, f.Title, keys, body)
}
