package quickyaml

import "strings"

// blockValue reads the document, or what follows a dash or a key's colon, and
// moves to the next line with content. Parent is the indentation of that dash
// or key. A line that lines up with no collection ends them all, and so is
// left unread.
func (r *reader) blockValue(parent int, afterKey bool) {
	e := r.place(r.pos)
	// mayNest says whether a block list or map can start here.
	mayNest := !afterKey
	if r.skipSpaces(); mayNest && r.peek() == '\t' {
		r.giveUp()
	}
	anchored := false
	for {
		if r.skipToLineEnd() {
			r.endLine()
			if mayNest = true; r.indent <= parent && (r.indent < parent || !afterKey || !r.atSign('-')) {
				r.emit(e)
				return
			}
		}
		if anchored {
			break
		}
		if e = r.place(r.pos); r.peek() != '&' {
			break
		}
		r.anchor()
		anchored, mayNest = true, false
	}
	indent := r.pos - r.lineStart
	switch c := r.peek(); {
	case mayNest && r.atSign('-'):
		r.blockList(e, indent)
	case c == '|' || c == '>':
		e.Kind, e.Text = Scalar, r.blockScalar(parent)
		r.emit(e)
	case c == '[' || c == '{' || c == '*':
		r.flowContent(e, parent, anchored)
		r.endLine()
	default:
		first, isKey := r.scalarOrKey(parent, false)
		if isKey && mayNest {
			r.blockMap(e, first, indent)
			return
		} else if isKey {
			r.giveUp()
		}
		e.Kind, e.Text = first.Kind, first.Text
		r.emit(e)
		r.endLine()
	}
}

func (r *reader) blockList(e Event, indent int) {
	e.Kind = List
	r.emit(e)
	for more := !r.failed; more; more = r.indent == indent && r.atSign('-') {
		r.pos++
		r.blockValue(indent, false)
	}
	r.emit(Event{Kind: End})
}

// blockMap starts after the colon of its first key.
func (r *reader) blockMap(e, key Event, indent int) {
	e.Kind = Map
	r.emit(e)
	for {
		r.emit(key)
		if r.blockValue(indent, true); r.indent != indent {
			break
		}
		var isKey bool
		if key, isKey = r.scalarOrKey(indent, false); !isKey {
			r.giveUp()
		}
	}
	r.emit(Event{Kind: End})
}

// blockScalar reads text that starts with | or >.
func (r *reader) blockScalar(parent int) string {
	folds := r.peek() == '>'
	r.pos++
	chomp := r.peek()
	if chomp == '-' || chomp == '+' {
		r.pos++
	}
	if !r.skipToLineEnd() || parent == root {
		r.giveUp()
	}
	var text []byte
	// indent is zero until the first line of text, and breaks counts the line feeds not yet written.
	indent, widest, breaks, wasFlush := 0, 0, -1, false
	for r.peek() == '\n' {
		r.pos++
		breaks++
		start := r.pos
		line := r.restOfLine()
		spaces := len(line) - len(strings.TrimLeft(line, " "))
		if line != "" && r.peek() == eof && strings.Trim(line, " \t") == "" {
			r.giveUp()
			break
		}
		if widest = max(widest, spaces); spaces == len(line) && (indent == 0 || spaces <= indent) {
			continue
		}
		if indent == 0 {
			indent = max(widest, parent+1)
		}
		if spaces < indent {
			r.pos = start
			break
		}
		flush := !isBlank(line[indent])
		if folds && wasFlush && flush {
			text = fold(text, breaks)
		} else {
			text = appendBreaks(text, breaks)
		}
		text, breaks, wasFlush = append(text, line[indent:]...), 0, flush
	}
	switch {
	case chomp == '+':
		text = appendBreaks(text, breaks)
	case chomp != '-' && len(text) > 0:
		text = appendBreaks(text, min(breaks, 1))
	}
	r.nextLine()
	return string(text)
}
