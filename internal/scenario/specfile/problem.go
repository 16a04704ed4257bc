package specfile

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

// Notice tells of something that was accepted, but not quite as written.
type Notice struct {
	Pos  spec.Position
	Text string
	// curable marks one about settings that do not go together, which an
	// override can make untrue.
	curable bool
}

// String writes the notice as one line that is safe for a terminal.
func (n Notice) String() string { return safetext.Clean(n.Pos.Prefix() + "notice: " + n.Text) }

// Problem is one thing wrong with a scenario.
type Problem struct {
	Pos  spec.Position
	Text string
	// before and after hold the line of the file, if there is one, cut at the column.
	before, after string
}

// String writes the problem, and under it the line with its column marked.
func (p Problem) String() string {
	text := safetext.Clean(p.Pos.Prefix() + p.Text)
	if strings.TrimSpace(p.before) == "" && strings.TrimSpace(p.after) == "" {
		return text
	}
	// A line can be the whole of a large file.
	const reach, enough = 90, 100 * utf8.UTFMax
	left, right := []rune(p.before[max(len(p.before)-enough, 0):]), []rune(p.after[:min(len(p.after), enough)])
	before, after := safetext.Clean(string(left[max(len(left)-reach, 0):])), safetext.Clean(string(right[:min(len(right), reach)]))
	if len(left) > reach {
		before = "..." + before
	}
	if len(right) > reach {
		after += "..."
	}
	return fmt.Sprintf("%s\n  %s%s\n  %s^", text, before, after, strings.Repeat(" ", ansi.StringWidth(before)))
}

// Problems is all that is wrong with a scenario, in the order of its file.
type Problems []Problem

// maxProblems bounds the work and the output for a file that is wrong throughout.
const maxProblems = 100

func (ps Problems) Error() string {
	lines := make([]string, len(ps))
	for i, p := range ps {
		lines[i] = p.String()
	}
	if len(ps) >= maxProblems {
		lines = append(lines, fmt.Sprintf("stopped after %d errors", len(ps)))
	}
	return strings.Join(lines, "\n")
}

// report gathers problems and notices, each once.
type report struct {
	problems Problems
	notices  []Notice
	// failures counts repeats too, to tell whether some part was read cleanly.
	failures int
}

// maxFailures bounds the work where aliases repeat one problem.
const maxFailures = 20_000

func (r *report) full() bool { return len(r.problems) >= maxProblems || r.failures > maxFailures }

func (r *report) problem(pos spec.Position, text string) {
	r.failures++
	if p := (Problem{Pos: pos, Text: text}); !r.full() && !slices.Contains(r.problems, p) {
		r.problems = append(r.problems, p)
	}
}

func (r *report) noticed(text string) bool {
	return slices.ContainsFunc(r.notices, func(n Notice) bool { return n.Text == text })
}

func (r *report) notice(pos spec.Position, text string) {
	if len(r.notices) < maxProblems && !r.noticed(text) {
		r.notices = append(r.notices, Notice{Pos: pos, Text: text})
	}
}

// result sorts what was gathered, and adds the lines of source.
func (r *report) result(source string) ([]Notice, error) {
	if len(r.problems) == 0 {
		slices.SortStableFunc(r.notices, func(a, b Notice) int { return comparePositions(a.Pos, b.Pos) })
		return r.notices, nil
	}
	slices.SortStableFunc(r.problems, func(a, b Problem) int { return comparePositions(a.Pos, b.Pos) })
	r.problems.quote(source)
	return nil, r.problems
}

// quote gives sorted problems their lines, in one pass over the source.
func (ps Problems) quote(source string) {
	line, number, offset, column := "", 0, 0, 1
	for i := range ps {
		p := &ps[i]
		for ; number < p.Pos.Line; number++ {
			line, source, _ = strings.Cut(source, "\n")
			offset, column = 0, 1
		}
		for ; column < p.Pos.Column && offset < len(line); column++ {
			_, size := utf8.DecodeRuneInString(line[offset:])
			offset += size
		}
		p.before, p.after = line[:offset], line[offset:]
	}
}

func comparePositions(a, b spec.Position) int {
	return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
}

func lineOf(source string, number int) string {
	for line := range strings.SplitSeq(source, "\n") {
		if number--; number == 0 {
			return line
		}
	}
	return ""
}
