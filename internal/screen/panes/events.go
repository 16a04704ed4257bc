package panes

import (
	"fmt"
	"strings"

	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Sieve says which events the events pane lists.
type Sieve struct {
	Group, Beside    string
	Minor, Unchecked bool
}

// Keeps reports whether an event is listed. Narration has its own place on the screen.
func (s Sieve) Keeps(e *trace.Event) bool {
	switch {
	case e.Group != "" && !e.About(s.Group) && !e.About(s.Beside), e.Kind == trace.Narration, e.Kind == trace.Question:
		return false
	case e.Kind == trace.ExpectPassed || e.Kind == trace.ExpectFailed:
		return !s.Unchecked && (s.Minor || e.Kind == trace.ExpectFailed)
	}
	return s.Minor || e.Kind.Level() > trace.Detail
}

func events(f *Frame, r room) content {
	var list []*trace.Event
	sieve := Sieve{f.Name, f.Beside, r.other, f.Unchecked}
	for _, e := range f.run.Events() {
		if sieve.Keeps(e) {
			list = append(list, e)
		}
	}
	decimals := 1
	if r.other {
		decimals = 3
	}
	return content{
		rows: len(list),
		row: func(i int) []paint.Line {
			e := list[i]
			style, glyph := eventLook(e)
			if f.now-e.At <= f.fresh {
				style |= paint.Bold
			}
			return paint.Hang(f.stamp(e.At, decimals).Add(style, glyph+" "), f.sentence(style, e.Text.String(), e.Consumer), r.width)
		},
		subject: func(i int) Subject { return Subject{Event: list[i].ID, Consumer: list[i].Consumer} },
		details: func(i int) Details { return eventDetails(list[i]) },
		tail:    true,
		empty:   "Nothing has happened yet.",
	}
}

func eventLook(e *trace.Event) (paint.Style, string) {
	switch level := e.Kind.Level(); {
	case e.Kind == trace.Step:
		return paint.Accent, "►"
	case level == trace.Trouble:
		return paint.Bad, "×"
	case level == trace.Warning:
		return paint.Warn, "!"
	case level == trace.Detail:
		return paint.Dim, " "
	}
	return paint.Plain, " "
}

// sentence gives a consumer its colour where the text begins with its name.
func (f *Frame) sentence(style paint.Style, text, consumer string) paint.Line {
	if rest, ok := strings.CutPrefix(text, consumer); ok && consumer != "" && strings.IndexAny(rest, " ':") == 0 {
		return f.name(consumer).Add(style, rest)
	}
	return paint.Text(style, text)
}

func eventDetails(e *trace.Event) Details {
	d := Details{Title: fmt.Sprintf("Event %d", e.ID)}
	d.add("what", e.Text.String())
	d.add("when", paint.Clock(e.At, 3))
	for _, k := range trace.Kinds {
		if k.Kind == e.Kind {
			d.add("kind", fmt.Sprintf("%s: %s", k.Kind, k.Meaning))
		}
	}
	d.add("group", e.Group)
	d.add("consumer", e.Consumer)
	if len(e.Partitions) > 0 {
		d.add("partitions", paint.Ranges(e.Partitions))
	}
	d.add("exception", string(e.Error))
	if e.Setting.Name != "" {
		d.add("setting", e.Setting.Name+"="+e.Setting.Value)
	}
	d.add("to avoid it", e.Advice.String())
	if e.Cause != 0 {
		d.add("cause", fmt.Sprintf("event %d", e.Cause))
	}
	return d
}
