// Package specfile reads and writes scenario files, and steps typed at the prompt.
//
// Each part of the format is declared once, as a form. The reader, the writer,
// the check of names, completion and the JSON Schema all come from the forms.
package specfile

import (
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/textfile"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Options says what is known beyond the file.
type Options struct {
	// Assignors names a user's own assignors. Built-in ones may be among them.
	Assignors []string
	// OnNotice, if set, gets the notices of Apply and ParseStep.
	OnNotice func(Notice)
}

// Parse reads and validates a scenario, with each of its variants. Name is the
// file's name, for positions. An error is of type Problems.
func Parse(name string, data []byte, options Options) (*spec.Scenario, []Notice, error) {
	d := newDecoder(name, options)
	start := spec.Position{File: name, Line: 1, Column: 1}
	if len(data) > spec.MaxFileSize {
		return nil, nil, Problems{{Pos: start, Text: fmt.Sprintf("the file is past the limit of %d MB", spec.MaxFileSize>>20)}}
	}
	text, guessed, err := textfile.Decode(data)
	if err != nil {
		return nil, nil, Problems{{Pos: start, Text: err.Error()}}
	}
	if guessed {
		d.notice(start, "the file is not UTF-8, so it was read as Windows-1252")
	}
	s := &spec.Scenario{}
	if d.root = d.load(text); d.root.exists() && d.readScenario(s) {
		d.validateFile(s)
	}
	notices, err := d.finish(text)
	if err != nil {
		return nil, nil, err
	}
	return s, notices, nil
}

// Encode writes a scenario as a file that Parse reads back as the same scenario.
func Encode(s *spec.Scenario) []byte { return []byte(scenarioForm(s).write()[1:] + "\n") }

// decoder holds what is needed while one file, step or set of overrides is read.
type decoder struct {
	report
	Options
	// file is empty for what was typed, which has no positions.
	file string
	root node
	// key is that of the value being read, to start its messages.
	key string
	// value is that of the key being read, in a map whose keys the user chooses.
	value     node
	declared  declarations
	consumers int
	// cutShort is set once entries past a limit have been passed over, so that
	// a name that seems undeclared may not be.
	cutShort bool
	// actions holds a form for each kind of step met so far.
	actions map[spec.Verb]*boundAction
	// unmodelled holds the real properties that were passed over.
	unmodelled []node
}

func newDecoder(file string, options Options) *decoder {
	return &decoder{Options: options, file: file, actions: map[spec.Verb]*boundAction{}}
}

func (d *decoder) position(n node) spec.Position {
	if n.tree == nil {
		return spec.Position{}
	}
	c := n.tree.at(n.cell)
	return d.place(c.line, c.column)
}

func (d *decoder) place(line, column int32) spec.Position {
	if d.file == "" {
		return spec.Position{}
	}
	return spec.Position{File: d.file, Line: int(line), Column: int(column)}
}

func (d *decoder) failAtPlace(line, column int32, format string, args ...any) {
	d.problem(d.place(line, column), fmt.Sprintf(format, args...))
}

func (d *decoder) fail(n node, format string, args ...any) {
	d.problem(d.position(n), fmt.Sprintf(format, args...))
}

// invalid reports a bad value under its key.
func (d *decoder) invalid(n node, format string, args ...any) {
	d.fail(n, "%s: %s", spelling.Show(d.key), fmt.Sprintf(format, args...))
}

func (d *decoder) finish(source string) ([]Notice, error) {
	if len(d.unmodelled) > 0 {
		var names []string
		for _, n := range d.unmodelled {
			names = append(names, spelling.Show(n.text))
		}
		slices.Sort(names)
		d.notice(d.position(d.unmodelled[0]), "not simulated, so of no effect here: "+wording.List(slices.Compact(names), "and"))
	}
	return d.result(source)
}

// finishTyped ends the reading of something that is not a file.
func (d *decoder) finishTyped() error {
	notices, err := d.finish("")
	for _, n := range notices {
		if d.OnNotice != nil {
			d.OnNotice(n)
		}
	}
	return err
}
