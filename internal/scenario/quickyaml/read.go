// Package quickyaml reads everyday YAML, and so JSON, as a stream of events.
//
// The YAML library offers only a whole tree, which for a file of 10 MB takes
// seconds and hundreds of megabytes. This reader keeps nothing, and knows no
// errors: it gives up on what is wrong or unusual, such as a tag, a key that is
// not text or a second document. The library stays the authority on those.
package quickyaml

import (
	"strings"
	"unicode/utf8"
)

// Kind says what an event is.
type Kind uint8

// List and Map are followed by their items, or their keys and values in turn, and then by End.
const (
	Null Kind = iota
	Scalar
	List
	Map
	Alias
	// Anchor names the value that comes next.
	Anchor
	End
)

// Event is a value, or the start or end of one.
type Event struct {
	Kind Kind
	// Line and Column count from 1, in characters. An Anchor and an End have neither.
	Line, Column int32
	// Text is a scalar's text, a null's spelling, or the name of an alias or an anchor.
	Text string
}

// Read passes a document's events to handle, until that returns false. It
// reports whether it read all of the text; if not, the events so far may be
// wrong. Lines must end in line feeds, and handle must bound the nesting.
func Read(text string, handle func(Event) bool) bool {
	ok, ascii := ordinary(text)
	if !ok {
		return false
	}
	r := &reader{text: text, handle: handle, ascii: ascii, lineEnd: -1}
	if strings.HasPrefix(text, "%YAML 1.1\n---\n") {
		r.pos = len("%YAML 1.1\n")
	}
	r.nextLine()
	r.skipMarker("---")
	if r.indent < 0 {
		return false
	}
	r.blockValue(root, false)
	r.skipMarker("...")
	return !r.failed && r.pos == len(text)
}

// ordinary reports whether text is free of the characters that YAML forbids,
// or takes for line breaks, and whether it is all ASCII.
func ordinary(text string) (ok, ascii bool) {
	ascii = true
	for i := 0; i < len(text); i++ {
		if c := text[i]; ' ' <= c && c <= '~' || c == '\n' || c == '\t' {
			continue
		}
		c, size := utf8.DecodeRuneInString(text[i:])
		if size == 1 || c < 0xa0 || c == '\u2028' || c == '\u2029' || c == '\ufeff' || c == 0xfffe || c == 0xffff {
			return false, false
		}
		ascii, i = false, i+size-1
	}
	return true, ascii
}

// root is the indentation of what holds the document.
const root = -1

type reader struct {
	text   string
	handle func(Event) bool
	pos    int
	failed bool
	ascii  bool
	// lineStart and indent describe the line that nextLine found. Indent is
	// root at the end of the document.
	lineStart, indent int
	// line and column are those of the offset placed, whose line ends at lineEnd.
	placed, lineEnd int
	line, column    int32
}

// giveUp moves to the end of the text, where every loop stops.
func (r *reader) giveUp() { r.failed, r.pos, r.indent = true, len(r.text), root }

func (r *reader) emit(e Event) {
	if r.failed || !r.handle(e) {
		r.giveUp()
	}
}

// place returns a null at an offset. Offsets must not go back.
func (r *reader) place(offset int) Event {
	for r.lineEnd < offset {
		r.placed, r.line, r.column = r.lineEnd+1, r.line+1, 1
		line, _, _ := strings.Cut(r.text[r.placed:], "\n")
		r.lineEnd = r.placed + len(line)
	}
	if r.ascii {
		r.column += int32(offset - r.placed)
	} else {
		r.column += int32(utf8.RuneCountInString(r.text[r.placed:offset]))
	}
	r.placed = offset
	return Event{Line: r.line, Column: r.column}
}

// eof is the byte past the end of the text.
const eof = 0

func (r *reader) at(offset int) byte {
	if offset < len(r.text) {
		return r.text[offset]
	}
	return eof
}

func (r *reader) peek() byte { return r.at(r.pos) }

func isBlank(c byte) bool { return c == ' ' || c == '\t' }

func isSpace(c byte) bool { return isBlank(c) || c == '\n' || c == eof }

// atSign reports whether the next character is c, standing alone as - and : do.
func (r *reader) atSign(c byte) bool { return r.peek() == c && isSpace(r.at(r.pos+1)) }

// atMarker reports whether a document starts or ends here.
func (r *reader) atMarker() bool {
	c := r.peek()
	return (c == '-' || c == '.') && r.at(r.pos+1) == c && r.at(r.pos+2) == c && isSpace(r.at(r.pos+3)) &&
		(r.pos == 0 || r.text[r.pos-1] == '\n')
}

func (r *reader) skipMarker(marker string) {
	if r.atMarker() && r.peek() == marker[0] {
		r.pos += len(marker)
		r.endLine()
	}
}

func (r *reader) skipSpaces() int {
	start := r.pos
	for r.peek() == ' ' {
		r.pos++
	}
	return r.pos - start
}

func (r *reader) skipBlanks() {
	for isBlank(r.peek()) {
		r.pos++
	}
}

// restOfLine stops at the line feed.
func (r *reader) restOfLine() string {
	line, _, _ := strings.Cut(r.text[r.pos:], "\n")
	r.pos += len(line)
	return line
}

// skipToLineEnd passes blanks and a comment, and reports whether the line ends there.
func (r *reader) skipToLineEnd() bool {
	if r.skipBlanks(); r.peek() == '#' && (r.pos == 0 || isSpace(r.text[r.pos-1])) {
		r.restOfLine()
	}
	return r.peek() == '\n' || r.peek() == eof
}

// endLine expects no more on this line, and moves to the next that has content.
func (r *reader) endLine() {
	if !r.skipToLineEnd() {
		r.giveUp()
	} else if r.peek() == '\n' {
		r.pos++
	}
	r.nextLine()
}

// nextLine moves from the start of a line to the first content on it or below it.
func (r *reader) nextLine() {
	for {
		r.lineStart = r.pos
		r.indent = r.skipSpaces()
		switch {
		case r.peek() == '\t':
			r.giveUp()
			return
		case r.peek() == eof, r.atMarker():
			r.indent = root
			return
		case !r.skipToLineEnd():
			return
		}
		r.pos = min(r.pos+1, len(r.text))
	}
}

// skipBreaks moves from a line feed inside a value to the next content. It
// returns how many lines it went down, and how far in.
func (r *reader) skipBreaks(parent int) (breaks, indent int) {
	for r.peek() == '\n' {
		r.pos++
		breaks, indent = breaks+1, r.skipSpaces()
		if r.peek() == '\t' && indent <= parent {
			r.giveUp()
		}
		r.skipBlanks()
	}
	return breaks, indent
}
