// Package panes draws what a run looks like at one instant. Each pane turns a
// Frame into rows for a given width; a Viewport scrolls, selects and filters
// them. Nothing here changes the run or knows a rule of Kafka.
package panes

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Frame is one group of a run at one instant.
type Frame struct {
	view.Group
	// Beside names a group whose events are listed with this one's.
	Beside string
	// Unchecked leaves expectations out of the events.
	Unchecked bool
	// Parts holds what a lesson has brought in so far.
	Parts spec.PartSet
	// Alone leaves the other groups out of the picture.
	Alone bool

	run      *engine.Run
	now, end sim.Time
	// fresh is how long a change stays highlighted.
	fresh time.Duration
	index map[string]int
	// history and former are filled in when first needed.
	former  map[string][]*view.Member
	history *view.History
}

// NewFrame looks at a group of a run that lasts until end. The group may be
// empty, for a run that has none yet.
func NewFrame(run *engine.Run, group string, end sim.Time, fresh time.Duration) *Frame {
	f := &Frame{run: run, now: run.Now(), end: max(end, 1), fresh: fresh}
	if group == "" {
		f.history = &view.History{}
		return f
	}
	f.Group = run.Group(group)
	f.index = make(map[string]int, len(f.Consumers))
	for i, c := range f.Consumers {
		f.index[c.Name] = i
	}
	return f
}

func (f *Frame) past() *view.History {
	if f.history == nil {
		h := f.run.History(f.Name)
		f.history = &h
	}
	return f.history
}

// Consumer returns the group's consumer of that name, or nil.
func (f *Frame) Consumer(name string) *view.Consumer {
	if i, ok := f.index[name]; ok {
		return &f.Consumers[i]
	}
	return nil
}

func (f *Frame) colour(consumer string) paint.Style {
	if i, ok := f.index[consumer]; ok {
		return paint.Member(i)
	}
	return paint.Plain
}

// name writes a consumer's name in its colour.
func (f *Frame) name(consumer string) paint.Line {
	if consumer == "" {
		return paint.Text(paint.Dim, "nobody")
	}
	return paint.Text(f.colour(consumer)|paint.Bold, consumer)
}

func (f *Frame) nameWidth(most int) int {
	width := 1
	for i := range f.Consumers {
		width = max(width, paint.Width(f.Consumers[i].Name))
	}
	return min(width, most)
}

// shorten makes a name exactly width wide.
func shorten(name paint.Line, width int) paint.Line { return name.Shorten(width).Fit(width) }

// shortenTopic cuts only the topic out of text that starts with one, so that
// the partition and the offsets stay whole.
func shortenTopic(text, topic string, width int) paint.Line {
	rest := text[len(topic):]
	return paint.Text(paint.Plain, topic).Clip(max(width-len(rest), 2)).Add(paint.Plain, rest).Fit(width)
}

// order lists the consumers as declared or, if they are more than fit in
// rows, with those in trouble first.
func (f *Frame) order(rows int) []*view.Consumer {
	list := make([]*view.Consumer, len(f.Consumers))
	for i := range list {
		list[i] = &f.Consumers[i]
	}
	if len(list) <= rows {
		return list
	}
	var troubled, calm []*view.Consumer
	for _, c := range list {
		if statusOf(c).style == paint.Bad {
			troubled = append(troubled, c)
		} else {
			calm = append(calm, c)
		}
	}
	return slices.Concat(troubled, calm)
}

// stamp writes an instant in a column that suits the whole run.
func (f *Frame) stamp(t sim.Time, decimals int) paint.Line {
	return paint.Text(paint.Dim, paint.Clock(t, decimals)).Right(len(paint.Clock(f.end, decimals))).Add(paint.Plain, " ")
}
