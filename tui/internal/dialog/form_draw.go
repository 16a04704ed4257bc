package dialog

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// Draw shows the entries around the cursor, then help or an error.
func (f *Form) Draw(screen []paint.Line, width int) []paint.Line {
	room := inner(width)
	var head []paint.Line
	if f.Searchable && f.search == "" {
		head = append(head, paint.Text(paint.Dim, "Type to find a setting."))
	} else if f.Searchable {
		head = append(head, paint.Text(paint.Dim, "find ").Add(paint.Bold, f.search).Add(paint.Inverse, " "))
	}
	note := paint.Tall(f.note(room), min(5, len(screen)/3))
	names := 0
	for _, e := range f.Entries {
		names = min(max(names, paint.Width(e.Name)+2), room/2)
	}
	// The box keeps its size as a search narrows the list.
	rows, height := f.rows(), min(len(f.Entries), max(len(screen)-3-len(head)-len(note), 1))
	f.top = Window(f.top, f.cursor, len(rows), height)
	var list []paint.Line
	for i := f.top; i < min(f.top+height, len(rows)); i++ {
		list = append(list, Row(f.line(rows[i], i == f.cursor, names, room), i == f.cursor, room))
	}
	var place paint.Line
	if height < len(rows) {
		place = paint.Textf(paint.Dim, "%d of %d", f.cursor+1, len(rows))
	}
	body := slices.Concat(head, paint.Tall(list, height), []paint.Line{paint.Rule(paint.Faint, nil, place, room)}, note)
	return centred(screen, width, f.Title, f.keys(), body)
}

func (f *Form) line(row int, marked bool, names, room int) paint.Line {
	if row == submitRow {
		return paint.Text(paint.Accent|paint.Bold, "Done: "+f.SubmitName)
	}
	e := f.Entries[row]
	l := paint.Text(paint.Plain, e.Name).Fit(names)
	switch {
	case marked && f.editing != nil && f.editing.Value() == "":
		return l.Join(f.editing.draw(room-names-2)).Add(paint.Dim, " "+e.Default)
	case marked && f.editing != nil:
		return l.Join(f.editing.draw(room - names - 2))
	case e.Value == "":
		l = l.Add(paint.Dim, e.Default)
	default:
		l = l.Add(paint.Bold, e.Value)
	}
	if e.Changed {
		l = l.Add(paint.Warn, "  changed")
	}
	return l
}

func (f *Form) note(room int) []paint.Line {
	switch e := f.entry(); {
	case f.problem != nil:
		return paint.Paragraphs(paint.Bad, f.problem.Error(), room)
	case f.warned:
		return paint.Paragraphs(paint.Warn, "Your changes are not applied. Press "+f.submitKey()+" to "+f.SubmitName+", or Esc again to drop them.", room)
	case e != nil:
		return paint.Paragraphs(paint.Plain, e.Help, room)
	case f.search != "":
		return paint.Paragraphs(paint.Warn, "No setting matches. Esc clears the search.", room)
	}
	var changes []string
	for _, e := range f.Entries {
		if e.Changed {
			changes = append(changes, e.Name+"="+cmp.Or(e.Value, "its default"))
		}
	}
	return paint.Paragraphs(paint.Plain, "Enter applies "+strings.Join(changes, ", ")+". Or type to find another setting.", room)
}

func (f *Form) submitKey() string {
	if f.Searchable {
		return "ctrl+s"
	}
	return "a"
}

func (f *Form) keys() paint.Line {
	switch {
	case f.editing == nil:
		return Keys("enter", "edit", "del", "reset", f.submitKey(), f.SubmitName, "esc", "close")
	case len(f.entry().Choices) > 0:
		return Keys("tab", "next choice", "enter", "keep", "esc", "cancel")
	}
	return Keys("enter", "keep", "esc", "cancel")
}
