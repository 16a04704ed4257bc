// Package problem gathers what is wrong with a scenario, and says where.
package problem

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Notice tells of something that was accepted, but not quite as written.
type Notice struct {
	Pos  spec.Position
	Text string
	// Curable marks one about settings that do not go together, which an
	// override can make untrue.
	Curable bool
}

// String writes the notice as one line that is safe for a terminal.
func (n Notice) String() string { return safetext.Clean(n.Pos.Prefix() + "notice: " + n.Text) }

// Has reports whether one of the notices has this text.
func Has(notices []Notice, text string) bool {
	return slices.ContainsFunc(notices, func(n Notice) bool { return n.Text == text })
}

// Problem is one thing wrong with a scenario.
type Problem struct {
	Pos  spec.Position
	Text string
	// line is the line of the file, if there is one.
	line string
}

// String writes the problem, and under it the line with its column marked.
func (p Problem) String() string {
	text := safetext.Clean(p.Pos.Prefix() + p.Text)
	if strings.TrimSpace(p.line) == "" {
		return text
	}
	// A line can be the whole of a large file.
	const reach = 90
	before, after, column := "", "", 0
	for _, char := range p.line {
		column++
		switch distance := column - p.Pos.Column; {
		case distance < -reach:
			before = "..."
		case distance < 0:
			before += string(char)
		case distance < reach:
			after += string(char)
		case distance == reach:
			after += "..."
		}
	}
	before = safetext.Clean(before)
	return fmt.Sprintf("%s\n  %s%s\n  %s^", text, before, safetext.Clean(after), strings.Repeat(" ", ansi.StringWidth(before)))
}

// Problems is all that is wrong with a scenario, in the order of its file.
type Problems []Problem

// These bound the work and the output for a file that is wrong throughout.
const (
	mostShown   = 100
	mostCounted = 1000
)

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	if len(ps) >= mostShown {
		lines = append(lines, fmt.Sprintf("stopped after %d errors", len(ps)))
	}
	return strings.Join(lines, "\n")
}

// Report gathers problems and notices, each once.
type Report struct {
	// File is empty for what was typed, which has no positions.
	File     string
	Problems Problems
	Notices  []Notice
	// Failures counts repeats too, to tell whether some part was read cleanly.
	Failures int
	stopped  bool
}

// Place returns a position in the report's file.
func (r *Report) Place(line, column int) spec.Position {
	if r.File == "" {
		return spec.Position{}
	}
	return spec.Position{File: r.File, Line: line, Column: column}
}

// Full reports whether further problems would be dropped, so that work can end.
func (r *Report) Full() bool {
	return r.stopped || len(r.Problems) >= mostShown || r.Failures > mostCounted
}

// Stop makes the report full. It follows a problem past which nothing is worth reading.
func (r *Report) Stop() { r.stopped = true }

// Fail adds a problem.
func (r *Report) Fail(pos spec.Position, format string, args ...any) {
	r.Failures++
	p := Problem{Pos: pos, Text: fmt.Sprintf(format, args...)}
	if !r.Full() && !slices.Contains(r.Problems, p) {
		r.Problems = append(r.Problems, p)
	}
}

// PastLimit adds that the scenario has too many of something, and stops.
func (r *Report) PastLimit(pos spec.Position, most int, what string) {
	r.Fail(pos, "the scenario is past the limit of %s %s", wording.Number(int64(most)), what)
	r.Stop()
}

// Wants reports whether a notice with this text would be kept.
func (r *Report) Wants(text string) bool { return len(r.Notices) < mostShown && !Has(r.Notices, text) }

// Note adds a notice.
func (r *Report) Note(n Notice) {
	if r.Wants(n.Text) {
		r.Notices = append(r.Notices, n)
	}
}

// Result sorts what was gathered, and gives problems their lines of source.
func (r *Report) Result(source string) ([]Notice, error) {
	if len(r.Problems) == 0 {
		slices.SortStableFunc(r.Notices, func(a, b Notice) int { return compare(a.Pos, b.Pos) })
		return r.Notices, nil
	}
	slices.SortStableFunc(r.Problems, func(a, b Problem) int { return compare(a.Pos, b.Pos) })
	line, number := "", 0
	for i := range r.Problems {
		for ; number < r.Problems[i].Pos.Line; number++ {
			line, source, _ = strings.Cut(source, "\n")
		}
		r.Problems[i].line = line
	}
	return nil, r.Problems
}

func compare(a, b spec.Position) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}
