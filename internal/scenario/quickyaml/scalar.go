package quickyaml

import (
	"strconv"
	"strings"
	"unicode/utf8"
)

func (r *reader) anchor() { r.emit(Event{Kind: Anchor, Text: r.name()}) }

// name reads the name after & or *.
func (r *reader) name() string {
	start := r.pos + 1
	for r.pos++; isNameByte(r.peek()); {
		r.pos++
	}
	name, next := r.text[start:r.pos], r.peek()
	if name == "" || !isSpace(next) && next != ',' && next != ']' && next != '}' {
		r.giveUp()
	}
	return name
}

func isNameByte(c byte) bool { return ' ' < c && c <= '~' && c != ':' && !isFlowSign(c) }

func isFlowSign(c byte) bool { return c == ',' || c == '[' || c == ']' || c == '{' || c == '}' }

// scalarOrKey reads a scalar, and the colon that makes it a key if there is one.
func (r *reader) scalarOrKey(parent int, inFlow bool) (e Event, isKey bool) {
	start := r.pos
	e = r.place(start)
	e.Kind, e.Text = r.scalar(parent, inFlow)
	if r.skipBlanks(); r.peek() != ':' || !inFlow && !r.atSign(':') || strings.IndexByte(r.text[start:r.pos], '\n') >= 0 {
		return e, false
	}
	r.pos++
	return e, true
}

func (r *reader) scalar(parent int, inFlow bool) (Kind, string) {
	switch r.peek() {
	case '"', '\'':
		return Scalar, r.quoted(parent)
	case '-':
		if next := r.at(r.pos + 1); isSpace(next) || isFlowSign(next) {
			r.giveUp()
		}
	case eof, '?', ':', ',', '[', ']', '{', '}', '#', '&', '*', '!', '|', '>', '%', '@', '`':
		r.giveUp()
	}
	text := r.plain(parent, inFlow)
	if text == "~" || text == "null" || text == "Null" || text == "NULL" {
		return Null, text
	}
	return Scalar, text
}

// plain reads text without quotes, which may go on over several lines.
func (r *reader) plain(parent int, inFlow bool) string {
	first := r.plainLine(inFlow)
	if !isSpace(r.peek()) {
		return first
	}
	var text []byte
	for {
		end := r.pos
		r.skipBlanks()
		breaks, indent := r.skipBreaks(parent)
		more := ""
		if breaks > 0 && (inFlow || indent > parent) && !r.atMarker() {
			more = r.plainLine(inFlow)
		}
		if more == "" {
			if !r.failed {
				r.pos = end
			}
			break
		}
		text = append(fold(text, breaks), more...)
	}
	if text == nil {
		return first
	}
	return first + string(text)
}

var mayEndPlain = [256]bool{' ': true, '\t': true, '\n': true, '#': true, ':': true, ',': true, '[': true, ']': true, '{': true, '}': true}

// plainLine stops after the last character of the text on this line.
func (r *reader) plainLine(inFlow bool) string {
	start, end := r.pos, r.pos
scan:
	for i := start; i < len(r.text); i++ {
		if !mayEndPlain[r.text[i]] {
			end = i + 1
			continue
		}
		switch r.text[i] {
		case ' ', '\t':
			continue
		case '\n':
			break scan
		case '#':
			if i == start || i > end {
				break scan
			}
		case ':':
			if next := r.at(i + 1); isSpace(next) || inFlow && (next == ',' || next == ']' || next == '}') {
				break scan
			}
		case ',', '[', ']', '{', '}':
			if inFlow {
				break scan
			}
		}
		end = i + 1
	}
	r.pos = end
	return r.text[start:end]
}

func (r *reader) quoted(parent int) string {
	quote := r.peek()
	r.pos++
	var text []byte
	for !r.failed {
		start := r.pos
		for c := r.peek(); c != quote && c != '\n' && c != eof && (c != '\\' || quote == '\''); c = r.peek() {
			r.pos++
		}
		part := r.text[start:r.pos]
		switch c := r.peek(); {
		case c == eof:
			r.giveUp()
		case c == '\n':
			text = fold(append(text, strings.TrimRight(part, " \t")...), r.quotedBreaks(parent))
		case c == '\\':
			text = r.escape(append(text, part...), parent)
		case c == '\'' && r.at(r.pos+1) == c:
			text = append(append(text, part...), c)
			r.pos += 2
		default:
			if r.pos++; text == nil {
				return part
			}
			return string(append(text, part...))
		}
	}
	return ""
}

func (r *reader) quotedBreaks(parent int) int {
	breaks, _ := r.skipBreaks(parent)
	if r.atMarker() {
		r.giveUp()
	}
	return breaks
}

var (
	escapes = [256]string{'0': "\x00", 'a': "\a", 'b': "\b", 't': "\t", 'n': "\n", 'v': "\v", 'f': "\f", 'r': "\r", 'e': "\x1b",
		' ': " ", '"': `"`, '/': "/", '\\': `\`, 'N': "\u0085", '_': "\u00a0", 'L': "\u2028", 'P': "\u2029"}
	hexDigits = [256]int{'x': 2, 'u': 4, 'U': 8}
)

// escape reads from a backslash, and appends what it stands for.
func (r *reader) escape(text []byte, parent int) []byte {
	r.pos++
	c := r.peek()
	if c == '\n' {
		return appendBreaks(text, r.quotedBreaks(parent)-1)
	}
	start := min(r.pos+1, len(r.text))
	r.pos = min(start+hexDigits[c], len(r.text))
	if escapes[c] != "" {
		return append(text, escapes[c]...)
	}
	code, err := strconv.ParseUint(r.text[start:r.pos], 16, 31)
	if err != nil || !utf8.ValidRune(rune(code)) {
		r.giveUp()
	}
	return utf8.AppendRune(text, rune(code))
}

// fold joins two lines: one line feed becomes a space, and more lose the first.
func fold(text []byte, breaks int) []byte {
	if breaks == 1 {
		return append(text, ' ')
	}
	return appendBreaks(text, breaks-1)
}

func appendBreaks(text []byte, breaks int) []byte {
	for range breaks {
		text = append(text, '\n')
	}
	return text
}
