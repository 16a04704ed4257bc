package document

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

var (
	unquotedBound = regexp.MustCompile(`: +>=? *\d`)
	unspacedColon = regexp.MustCompile(`^\s*[\w.-]+[:=][^\s]`)
)

const slashes = "a comment starts with #, not with //"

// syntaxError reports text that is not YAML, with the likely cause.
func (r *reader) syntaxError(text string, err error) {
	var failure *yaml.LoadError
	if !errors.As(err, &failure) {
		failure = &yaml.LoadError{Message: err.Error()}
	}
	mark, message := failure.Mark, failure.Message
	if mark.Line == 0 {
		mark.Line, mark.Column = locate(text, min(max(mark.Index, 0), len(text)))
	}
	opened := failure.ContextMark
	line := lineOf(text, mark.Line)
	near := lineOf(text, mark.Line-1) + "\n" + line
	indent := line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0-"))]
	if r.markedLine > 0 {
		indent = "" // JSON may be indented with anything.
	}
	switch {
	case errors.Is(err, errTooManyValues):
	case strings.Contains(message, "depth"):
		message = fmt.Sprintf(tooDeep, spec.MaxNesting)
	case strings.Contains(indent, "\t") || strings.Contains(message, "tab character"):
		mark.Column, message = 1+max(strings.Index(line, "\t"), 0), "this line is indented with a tab; YAML needs spaces"
	case strings.Contains(indent, "\u00a0"):
		mark.Column, message = 1, "this line is indented with no-break spaces, as from a web page; use plain spaces"
	case strings.Contains(near, ":\u00a0"):
		mark.Line, mark.Column = mark.Line-strings.Count(near[strings.LastIndex(near, ":\u00a0"):], "\n"), 1
		message = "a colon on this line is followed by a no-break space, as from a web page; use a plain space"
	case strings.HasPrefix(strings.TrimSpace(line), "```"):
		message = "this line is a Markdown fence; remove it, and the one at the end"
	case strings.HasPrefix(text, "//"):
		mark.Line, mark.Column, message = 1, 1, slashes
	case strings.HasPrefix(strings.TrimSpace(near), "//"):
		mark.Line, mark.Column, message = max(mark.Line-1, 1), 1, slashes
	case unquotedBound.MatchString(line):
		message = "YAML reads > as the start of folded text; put quotes round a bound, as in '> 100'"
	case opened.Line > 0 && strings.Contains(failure.ContextMsg, "quoted scalar") && !strings.Contains(message, "escape"):
		mark, message = opened, "this quotation mark is never closed"
	case opened.Line > 0 && strings.Contains(message, "expected ','"):
		if opened.Line != mark.Line {
			mark = opened
		}
		message = "a bracket is not closed, or a comma is missing; put quotes round text that has one of , : ? [ ] { }"
	case opened.Line > 0 && strings.Contains(message, "expected ':'"):
		mark, message = opened, "this line is not KEY: VALUE; it needs a colon, and a space after the colon"
	case strings.Contains(message, "mapping values are not allowed") && unspacedColon.MatchString(lineOf(text, mark.Line-1)):
		mark.Line, mark.Column, message = mark.Line-1, 1, "this line is not KEY: VALUE; it needs a colon, and a space after the colon"
	case strings.Contains(message, "mapping values are not allowed"):
		message = "this colon is out of place; check the indentation, and put quotes round text that has a colon"
	case strings.Contains(message, "expected key"), strings.Contains(message, "expected '-'"), strings.Contains(message, "entries are not allowed"):
		message = "this does not line up with the lines above it, or follows a value that has ended; check the indentation and the quotes"
	case strings.Contains(message, "cannot start any token"), strings.Contains(message, "alphabetic or numeric"):
		message = "YAML gives this character a meaning; put quotes round the value"
	case strings.Contains(message, "escape"):
		message = `a backslash inside "double quotes" starts an escape; use 'single quotes'`
	default:
		message = "this is not valid YAML: " + message
	}
	r.refuse(r.at(mark.Line, mark.Column), "%s", message)
}

func locate(text string, offset int) (line, column int) {
	before := text[:offset]
	return 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(before[strings.LastIndex(before, "\n")+1:])
}

func lineOf(text string, number int) string {
	for line := range strings.SplitSeq(text, "\n") {
		number--
		if number == 0 {
			return line
		}
	}
	return ""
}
