package dialog

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"
)

// Form edits a list of settings, with the help of the one under the cursor.
type Form struct {
	Title   string
	Entries []Entry
	// Submit takes the entries. After an error the form stays open and shows it.
	Submit     func([]Entry) error
	SubmitName string
	// Searchable makes typing narrow the list.
	Searchable bool

	search string
	// cursor and top index rows.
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
	// Mixed is set if it stands for several values, so that resetting it is a change.
	Mixed bool
	// Changed is set by the form.
	Changed bool
}

// submitRow stands among the rows for submitting. A searchable form needs it,
// since there a letter cannot be a command.
const submitRow = -1

// rows returns the entries on show, by index: those whose names hold every word
// of the search, or else those whose help does.
func (f *Form) rows() (rows []int) {
	if f.Searchable && f.search == "" && f.changed() {
		rows = append(rows, submitRow)
	}
	var byHelp []int
	for i, e := range f.Entries {
		if holdsWords(e.Name, f.search) {
			rows = append(rows, i)
		} else if holdsWords(e.Help, f.search) {
			byHelp = append(byHelp, i)
		}
	}
	if len(rows) == 0 {
		return byHelp
	}
	return rows
}

func holdsWords(text, words string) bool {
	text = strings.ToLower(text)
	return !slices.ContainsFunc(strings.Fields(strings.ToLower(words)), func(word string) bool { return !strings.Contains(text, word) })
}

// entry returns the one under the cursor, or nil.
func (f *Form) entry() *Entry {
	if rows := f.rows(); len(rows) > 0 && rows[f.cursor] != submitRow {
		return &f.Entries[rows[f.cursor]]
	}
	return nil
}

func (f *Form) changed() bool {
	return slices.ContainsFunc(f.Entries, func(e Entry) bool { return e.Changed })
}

func (f *Form) searchFor(text string) {
	f.search = text
	f.cursor = 0
}

// typed returns the text of a key press or a paste.
func typed(msg tea.Msg) string {
	switch msg := msg.(type) {
	case tea.KeyPressMsg:
		return msg.Text
	case tea.PasteMsg:
		return strings.TrimSpace(msg.Content)
	}
	return ""
}

// Update moves among the entries, searches them, edits one, or submits them.
func (f *Form) Update(msg tea.Msg) bool {
	key, warned := keyOf(msg), f.warned
	f.problem = nil
	f.warned = false
	switch e := f.entry(); {
	case f.editing != nil:
		f.edit(key, msg)
	case f.Searchable && typed(msg) != "":
		f.searchFor(f.search + typed(msg))
	case f.Searchable && key == "backspace":
		_, last := utf8.DecodeLastRuneInString(f.search)
		f.searchFor(f.search[:len(f.search)-last])
	case key == "esc" && f.search != "":
		f.searchFor("")
	case key == "esc" || key == "q":
		f.warned = !warned && f.changed()
		return !f.warned
	case key == "enter" && e != nil:
		f.editing = newField(e.Value)
	case (key == "backspace" || key == "delete") && e != nil:
		f.set("")
	case key == "a" || key == "ctrl+s" || key == "enter" && f.search == "":
		f.problem = f.Submit(f.Entries)
		return f.problem == nil
	default:
		f.cursor = clamp(f.cursor+Step(key, 10), len(f.rows()))
	}
	return false
}

func (f *Form) edit(key string, msg tea.Msg) {
	switch choices := f.entry().Choices; {
	case key == "esc":
		f.editing = nil
	case key == "enter":
		f.set(strings.TrimSpace(f.editing.Value()))
	case key == "tab" && len(choices) > 0:
		f.editing.set(choices[(slices.Index(choices, cmp.Or(f.editing.Value(), f.entry().Default))+1)%len(choices)])
	default:
		f.editing.edit(msg)
	}
}

func (f *Form) set(value string) {
	e := f.entry()
	if value != "" && e.Check != nil {
		value, f.problem = e.Check(value)
		if f.problem != nil {
			return
		}
	}
	e.Changed = e.Changed || e.Mixed || value != e.Value
	e.Value = value
	f.editing = nil
	if f.Searchable && f.changed() {
		f.searchFor("")
	}
}
