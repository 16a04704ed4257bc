package quickyaml

// flowValue reads a value inside brackets. Parent is the indentation of the
// block that holds them.
func (r *reader) flowValue(parent int) {
	e := r.place(r.pos)
	anchored := r.peek() == '&'
	if anchored {
		r.anchor()
		r.skipFlowSpace(parent)
	}
	r.flowContent(e, parent, anchored)
}

// flowContent reads a value whose place and anchor are known.
func (r *reader) flowContent(e Event, parent int, anchored bool) {
	switch c := r.peek(); {
	case c == '[':
		e.Kind = List
		r.flowCollection(e, ']', parent)
	case c == '{':
		e.Kind = Map
		r.flowCollection(e, '}', parent)
	case c == '*' && !anchored:
		e.Kind, e.Text = Alias, r.name()
		r.emit(e)
	default:
		e.Kind, e.Text = r.scalar(parent, true)
		r.emit(e)
	}
}

func (r *reader) flowCollection(e Event, shut byte, parent int) {
	r.pos++
	r.emit(e)
	for r.skipFlowSpace(parent); r.peek() != shut && !r.failed; {
		if e.Kind == Map {
			r.flowPair(parent)
		} else {
			r.flowValue(parent)
		}
		if r.skipFlowSpace(parent); r.peek() == ',' {
			r.pos++
			r.skipFlowSpace(parent)
		} else if r.peek() != shut {
			r.giveUp()
		}
	}
	r.pos++
	r.emit(Event{Kind: End})
}

func (r *reader) flowPair(parent int) {
	key, hasColon := r.scalarOrKey(parent, true)
	if int(key.Column) <= parent {
		r.giveUp()
	}
	r.emit(key)
	switch r.skipFlowSpace(parent); {
	case r.peek() == ',' || r.peek() == '}':
		r.emit(r.place(r.pos))
	case hasColon:
		r.flowValue(parent)
	default:
		r.giveUp()
	}
}

func (r *reader) skipFlowSpace(parent int) {
	if r.skipSpaces(); r.peek() > '#' {
		return // The usual case, which is worth a short cut.
	}
	for r.skipToLineEnd() && r.peek() != eof {
		if r.skipBreaks(parent); r.atMarker() {
			r.giveUp()
		}
	}
}
