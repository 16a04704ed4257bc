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
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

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
	document, err := r.document(data)
	if err != nil {
		return File{}, err
	}
	return r.file(document.Content[0])
}

type reader struct{ name string }

func (r reader) errorAt(n *yaml.Node, format string, args ...any) error {
	position := spec.Position{File: r.name, Line: max(n.Line, 1), Column: max(n.Column, 1)}
	return errors.New(position.Prefix() + fmt.Sprintf(format, args...))
}

// document returns the file's YAML. That of an empty file holds an empty map.
func (r reader) document(data []byte) (*yaml.Node, error) {
	found := &yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{{Kind: yaml.MappingNode}}}
	if len(data) > maxFileSize {
		return nil, r.errorAt(found, "the file is past a hand-in's limit of %d KB", maxFileSize>>10)
	}
	text, badLine := textfile.Decode(data)
	if badLine > 0 {
		return nil, r.errorAt(&yaml.Node{Line: badLine, Column: 1}, textfile.NotText)
	}
	loader, err := yaml.NewLoader(strings.NewReader(text))
	if err != nil {
		return nil, err
	}
	for documents := 0; ; {
		var document yaml.Node
		err := loader.Load(&document)
		switch {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, r.syntaxError(data, err)
		case len(document.Content) == 0 || isNull(document.Content[0]):
			continue
		case documents > 0:
			return nil, r.errorAt(document.Content[0], "a second document starts here, after ---; put all the attempts in one")
		}
		found = &document
		documents++
	}
}

// syntaxError borrows the scenario reader's account of what is not YAML, which
// names the likely cause.
func (r reader) syntaxError(data []byte, err error) error {
	if failure, ok := errors.AsType[*yaml.LoadError](err); ok {
		_, _, told := specfile.Parse(r.name, data, specfile.Options{})
		if problems, ok := errors.AsType[specfile.Problems](told); ok && failure.Mark.Line > 0 {
			return errors.New(problems[0].Pos.Prefix() + problems[0].Text)
		}
	}
	return fmt.Errorf("%s: %w", r.name, err)
}

func (r reader) file(root *yaml.Node) (File, error) {
	entries, err := r.entries(root, "a hand-in, which starts with attempts:")
	if err != nil {
		return File{}, err
	}
	var f File
	for _, e := range entries {
		switch e.key.Value {
		case "version":
			if e.value.Value != version {
				err = r.errorAt(e.value, "this kafkasim reads version %s of a hand-in; upgrade it", version)
			}
		case "student":
			f.Student, err = r.student(e.value)
		case "attempts":
			f.Attempts, err = r.attempts(e.value)
		default:
			err = r.errorAt(e.key, "a hand-in has no key %s%s", spelling.Quote(e.key.Value),
				spelling.Hint(e.key.Value, []string{"student", "attempts", "version"}, ""))
		}
		if err != nil {
			return File{}, err
		}
	}
	return f, nil
}

func (r reader) student(n *yaml.Node) (string, error) {
	switch {
	case isNull(n):
		return "", nil
	case n.Kind != yaml.ScalarNode:
		return "", r.errorAt(n, "student: expected a name")
	}
	return spelling.Show(strings.TrimSpace(n.Value)), nil
}

func (r reader) attempts(n *yaml.Node) ([]Attempt, error) {
	entries, err := r.entries(n, "lines such as stuck-group: {max.poll.records: 100}")
	attempts := make([]Attempt, len(entries))
	for i, e := range entries {
		set, err := r.settings(e.value)
		attempts[i] = Attempt{Exercise: e.key.Value, Set: set, Err: err}
	}
	return attempts, err
}

func (r reader) settings(n *yaml.Node) ([]spec.Override, error) {
	if len(n.Content) > 2*maxSettings {
		return nil, r.errorAt(n, "an attempt may have %d settings", maxSettings)
	}
	entries, err := r.entries(n, "settings such as {max.poll.records: 100}")
	if err != nil {
		return nil, err
	}
	var set []spec.Override
	for _, e := range entries {
		if key, value, found := strings.Cut(e.key.Value, "="); found {
			return nil, r.errorAt(e.key, "write a setting with a colon, as in %s: %s", spelling.Show(key), spelling.Show(value))
		}
		value, err := r.value(e.value)
		if err != nil {
			return nil, err
		}
		o, err := specfile.ParseOverride(e.key.Value + "=" + value)
		if err != nil {
			return nil, r.errorAt(e.key, "%v", err)
		}
		set = append(set, o)
	}
	return set, nil
}

// value returns a setting's value as --set takes it.
func (r reader) value(n *yaml.Node) (string, error) {
	isWord := func(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode }
	switch {
	case isNull(n):
		return "null", nil
	case isWord(n):
		return n.Value, nil
	case n.Kind == yaml.MappingNode || slices.ContainsFunc(n.Content, func(item *yaml.Node) bool { return !isWord(item) }):
		return "", r.errorAt(n, "put quotes round a value that has braces, as in '{name}'")
	}
	words := make([]string, len(n.Content))
	for i, item := range n.Content {
		words[i] = item.Value
	}
	return strings.Join(words, ","), nil
}

type entry struct{ key, value *yaml.Node }

// entries returns those of a map, in order.
func (r reader) entries(n *yaml.Node, expected string) ([]entry, error) {
	if n.Kind != yaml.MappingNode && !isNull(n) {
		return nil, r.errorAt(n, "expected %s", expected)
	}
	var entries []entry
	seen := map[string]bool{}
	for pair := range slices.Chunk(n.Content, 2) {
		e := entry{key: pair[0], value: pair[1]}
		switch {
		case e.key.Kind != yaml.ScalarNode:
			return nil, r.errorAt(e.key, "expected %s", expected)
		case e.value.Kind == yaml.AliasNode:
			return nil, r.errorAt(e.value, "a hand-in takes no aliases; write the value out")
		case seen[e.key.Value]:
			return nil, r.errorAt(e.key, "%s is here twice; keep one", spelling.Quote(e.key.Value))
		}
		seen[e.key.Value] = true
		entries = append(entries, e)
	}
	return entries, nil
}

func isNull(n *yaml.Node) bool {
	return n.Kind == yaml.ScalarNode && n.ShortTag() == "!!null"
}
