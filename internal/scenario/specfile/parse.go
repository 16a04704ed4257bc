// Package specfile reads and writes scenario files, and steps typed at the prompt.
//
// Each part of the format is declared once, as a form. The reader, the writer,
// completion and the JSON Schema all come from the forms. Reading goes in three
// stages: package document makes a tree of the YAML, the forms make a
// spec.Scenario of the tree, and package validate checks what ties its parts together.
package specfile

import (
	"fmt"
	"runtime"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/document"
	"github.com/kafkasim/kafkasim/internal/scenario/problem"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/textfile"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

type (
	// Notice tells of something that was accepted, but not quite as written.
	Notice = problem.Notice
	// Problems is the error for a scenario that is not valid.
	Problems = problem.Problems

	node = document.Node
)

// Options says what is known beyond the file.
type Options struct {
	// Assignors names a user's own assignors. Built-in ones may be among them.
	Assignors []string
	// OnNotice, if set, gets the notices of Apply and ParseStep.
	OnNotice func(Notice)
}

const largeFile = 4 << 20

// Parse reads and validates a scenario, with each of its variants. Name is the
// file's name, for positions. An error is of type Problems.
func Parse(name string, data []byte, options Options) (*spec.Scenario, []Notice, error) {
	d := newDecoder(name, options)
	start := spec.Position{File: name, Line: 1, Column: 1}
	if len(data) > spec.MaxFileSize {
		return nil, nil, Problems{{Pos: start, Text: fmt.Sprintf("the file is past the limit of %d MB", spec.MaxFileSize>>20)}}
	}
	text, badLine := textfile.Decode(data)
	if badLine > 0 {
		return nil, nil, Problems{{Pos: spec.Position{File: name, Line: badLine, Column: 1}, Text: textfile.NotText}}
	}
	s := &spec.Scenario{}
	d.root = document.Read(text, &d.Report)
	if len(text) > largeFile {
		// The library's tree is garbage now. Left to itself, the collector would first let the heap double.
		runtime.GC()
	}
	d.surveyClients()
	if d.root.Exists() && d.readScenario(s) {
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
	problem.Report
	Options
	root node
	// key is that of the value being read, to start its messages.
	key string
	// value is that of the key being read, in a map whose keys the user chooses.
	value node
	// declared holds the text of each step, topic, group and consumer, so that
	// a message can point at a word in it.
	declared map[spec.Position]node
	// consumers counts those read so far. brokers is how many the scenario has.
	consumers, brokers int
	// unmodelled holds the real properties that were passed over.
	unmodelled []node
	// client is the one whose settings config holds at this point. stepClients
	// has it for each step that changes settings, and inUse lists all that the scenario has.
	client      *config.Client
	stepClients map[spec.Position]*config.Client
	inUse       []*config.Client
	// surveying is set on a first reading, which only finds out the clients.
	surveying bool
}

func newDecoder(file string, options Options) *decoder {
	return &decoder{Options: options, client: config.Clients[0], Report: problem.Report{File: file}, declared: map[spec.Position]node{}}
}

func (d *decoder) position(n node) spec.Position { return d.Place(int(n.Line), int(n.Column)) }

// declare returns the position of head, and remembers what is there. If head is a key, value is that key's.
func (d *decoder) declare(head, value node) spec.Position {
	pos := d.position(head)
	d.declared[pos] = head
	if value.Exists() {
		d.declared[pos] = node{Line: head.Line, Column: head.Column, Entries: []node{head, value}}
	}
	return pos
}

func (d *decoder) fail(n node, format string, args ...any) { d.Fail(d.position(n), format, args...) }

func (d *decoder) notice(n node, format string, args ...any) {
	d.Note(Notice{Pos: d.position(n), Text: fmt.Sprintf(format, args...)})
}

func (d *decoder) pastLimit(n node, most int, what string) {
	d.PastLimit(d.position(n), most, what)
}

// invalid reports a bad value under its key.
func (d *decoder) invalid(n node, format string, args ...any) {
	d.fail(n, "%s: %s", spelling.Show(d.key), fmt.Sprintf(format, args...))
}

func (d *decoder) finish(source string) ([]Notice, error) {
	if len(d.unmodelled) > 0 {
		var names []string
		for _, n := range d.unmodelled {
			names = append(names, spelling.Show(n.Text))
		}
		slices.Sort(names)
		d.notice(d.unmodelled[0], "not simulated, so of no effect here: %s", wording.List(slices.Compact(names), "and"))
	}
	return d.Result(source)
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
