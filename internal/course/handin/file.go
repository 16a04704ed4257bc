// Package handin reads, writes and grades the files in which students hand in
// their attempts at exercises:
//
//	student: Ana
//	attempts:
//	  stuck-group: {max.poll.records: 100}
//
// A file holds settings and nothing else, so there is no result to forge. Its
// names are looked up in the teacher's course, and are never taken as paths.
package handin

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/document"
	"github.com/kafkasim/kafkasim/internal/scenario/problem"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/textfile"
)

const (
	version     = "1"
	maxFileSize = 256 << 10
	maxSettings = 100
)

// File is a hand-in.
type File struct {
	// Student may be empty.
	Student  string
	Attempts []Attempt
}

// Attempt is a student's settings for one exercise.
type Attempt struct {
	Exercise string
	Set      []spec.Override
	// Err says why the settings could not be read. It spoils only this attempt.
	Err error
}

// Parse reads a hand-in. Name is the file's, for positions.
func Parse(name string, data []byte) (File, error) {
	r := reader{name}
	if len(data) > maxFileSize {
		return File{}, r.errorAt(node{Line: 1, Column: 1}, "the file is past a hand-in's limit of %d KB", maxFileSize>>10)
	}
	text, badLine := textfile.Decode(data)
	if badLine > 0 {
		return File{}, r.errorAt(node{Line: int32(badLine), Column: 1}, "%s", textfile.NotText)
	}
	report := problem.Report{File: name}
	root := document.Read(text, &report)
	if len(report.Problems) > 0 {
		first := report.Problems[0]
		return File{}, errors.New(first.Pos.Prefix() + first.Text)
	}
	return r.file(root)
}

type node = document.Node

type reader struct{ name string }

func (r reader) errorAt(n node, format string, args ...any) error {
	position := spec.Position{File: r.name, Line: int(n.Line), Column: int(n.Column)}
	return errors.New(position.Prefix() + fmt.Sprintf(format, args...))
}

func (r reader) file(root node) (File, error) {
	entries, err := r.entries(root, "a hand-in, which starts with attempts:")
	if err != nil {
		return File{}, err
	}
	var f File
	for _, e := range entries {
		switch e.key.Text {
		case "version":
			if e.value.Text != version {
				err = r.errorAt(e.value, "this kafkasim reads version %s of a hand-in; upgrade it", version)
			}
		case "student":
			f.Student, err = r.student(e.value)
		case "attempts":
			f.Attempts, err = r.attempts(e.value)
		default:
			err = r.errorAt(e.key, "a hand-in has no key %s%s", spelling.Quote(e.key.Text),
				spelling.Hint(e.key.Text, []string{"student", "attempts", "version"}, ""))
		}
		if err != nil {
			return File{}, err
		}
	}
	return f, nil
}

func (r reader) student(n node) (string, error) {
	switch {
	case n.Kind == document.Null:
		return "", nil
	case n.Kind != document.Scalar:
		return "", r.errorAt(n, "student: expected a name")
	}
	return spelling.Show(strings.TrimSpace(n.Text)), nil
}

func (r reader) attempts(n node) ([]Attempt, error) {
	entries, err := r.entries(n, "lines such as stuck-group: {max.poll.records: 100}")
	attempts := make([]Attempt, len(entries))
	for i, e := range entries {
		set, err := r.settings(e.value)
		attempts[i] = Attempt{Exercise: e.key.Text, Set: set, Err: err}
	}
	return attempts, err
}

func (r reader) settings(n node) ([]spec.Override, error) {
	if n.KeyCount() > maxSettings {
		return nil, r.errorAt(n, "an attempt may have %d settings", maxSettings)
	}
	entries, err := r.entries(n, "settings such as {max.poll.records: 100}")
	if err != nil {
		return nil, err
	}
	var set []spec.Override
	for _, e := range entries {
		if key, value, found := strings.Cut(e.key.Text, "="); found {
			return nil, r.errorAt(e.key, "write a setting with a colon, as in %s: %s", spelling.Show(key), spelling.Show(value))
		}
		value, err := r.value(e.value)
		if err != nil {
			return nil, err
		}
		o, err := specfile.ParseOverride(e.key.Text + "=" + value)
		if err != nil {
			return nil, r.errorAt(e.key, "%v", err)
		}
		set = append(set, o)
	}
	return set, nil
}

// value returns a setting's value as --set takes it.
func (r reader) value(n node) (string, error) {
	isWord := func(n node) bool { return n.Kind == document.Scalar }
	switch {
	case n.Kind == document.Null:
		return "null", nil
	case isWord(n):
		return n.Text, nil
	case n.Kind == document.Map || slices.ContainsFunc(n.Entries, func(item node) bool { return !isWord(item) }):
		return "", r.errorAt(n, "put quotes round a value that has braces, as in '{name}'")
	}
	words := make([]string, len(n.Entries))
	for i, item := range n.Entries {
		words[i] = item.Text
	}
	return strings.Join(words, ","), nil
}

type entry struct{ key, value node }

// entries returns those of a map, in order.
func (r reader) entries(n node, expected string) ([]entry, error) {
	if n.Kind != document.Map && n.Kind != document.Null {
		return nil, r.errorAt(n, "expected %s", expected)
	}
	var entries []entry
	for key, value := range n.Pairs() {
		if key.Kind != document.Scalar {
			return nil, r.errorAt(key, "expected %s", expected)
		}
		entries = append(entries, entry{key, value})
	}
	return entries, nil
}
