// Package importer makes a scenario from files that people already have.
//
// Only the values of properties that the simulation honours are kept or shown,
// so no password, key or address can come through.
package importer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/textfile"
)

// File is a consumer's properties, a log with ConsumerConfig blocks, or the
// output of kafka-consumer-groups --describe. Its content says which.
type File struct {
	Name string
	Data []byte
}

// Result is a scenario, and how it differs from what was given.
type Result struct {
	// YAML is the scenario's file, which starts with the notes as comments.
	YAML  []byte
	Notes []string
}

// Import joins the files into one scenario. Assignors names a user's own.
func Import(files []File, assignors []string) (Result, error) {
	in := &input{assignors: assignors, subscribed: map[string][]string{}}
	for _, f := range files {
		if err := in.read(f); err != nil {
			return Result{}, err
		}
	}
	body := specfile.Encode(in.build())
	_, notices, err := specfile.Parse("", body, specfile.Options{Assignors: assignors})
	if err != nil {
		return Result{}, fmt.Errorf("these files do not make a scenario: %w", err)
	}
	for _, n := range notices {
		in.guess("%s", n.Text)
	}
	var r Result
	var header strings.Builder
	for _, note := range slices.Concat(in.guessed, in.leftOut) {
		r.Notes = append(r.Notes, note)
		header.WriteString("# " + note + "\n")
	}
	r.YAML = append([]byte(header.String()), body...)
	return r, nil
}

// input is all that the files say.
type input struct {
	assignors []string
	clients   []client
	rows      []row
	// subscribed holds the topics that a log shows for each group.
	subscribed       map[string][]string
	guessed, leftOut []string
}

func (in *input) guess(format string, args ...any) { note(&in.guessed, "Guessed: "+format, args) }

func (in *input) leaveOut(format string, args ...any) { note(&in.leftOut, "Left out: "+format, args) }

const maxNotes = 40

func note(notes *[]string, format string, args []any) {
	text := strings.Map(printable, safetext.Clean(fmt.Sprintf(format, args...))) + "."
	if len(*notes) == maxNotes {
		text = "...and more of the same."
	}
	if len(*notes) <= maxNotes && !slices.Contains(*notes, text) {
		*notes = append(*notes, text)
	}
}

// printable drops the characters that YAML does not allow even in a comment.
func printable(r rune) rune {
	if r == '\ufeff' || r == '\ufffe' || r == '\uffff' {
		return -1
	}
	return r
}

func (in *input) read(f File) error {
	if len(f.Data) > spec.MaxFileSize {
		return failure(f.Name, 1, "the file is past the limit of %d MB; cut out the part that matters", spec.MaxFileSize>>20)
	}
	text, badLine := textfile.Decode(f.Data)
	if badLine > 0 {
		return failure(f.Name, badLine, textfile.NotText)
	}
	text = ansiColour.ReplaceAllString(strings.ReplaceAll(text, "\u00a0", " "), "")
	clients, rows := len(in.clients), len(in.rows)
	rest, err := in.readTables(f.Name, text)
	if err != nil {
		return err
	}
	if strings.Contains(rest, logHeading) {
		in.readLog(f.Name, rest)
	} else if err := in.readProperties(f.Name, rest, len(in.rows) > rows); err != nil {
		return err
	}
	if len(in.clients) > clients || len(in.rows) > rows {
		return nil
	}
	if strings.Contains(text, "#PARTITIONS") || strings.Contains(text, "#MEMBERS") {
		return failure(f.Name, 1, "this is the output of --members or --state; run kafka-consumer-groups --describe without them")
	}
	return failure(f.Name, 1, "found no consumer properties, no %q block, and no rows of kafka-consumer-groups --describe", logHeading)
}

// failure never shows the line, which may hold a secret.
func failure(file string, line int, format string, args ...any) error {
	return specfile.Problems{{Pos: spec.Position{File: cmp.Or(file, "input"), Line: line, Column: 1}, Text: fmt.Sprintf(format, args...)}}
}
