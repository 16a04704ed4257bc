// Package picture draws a run as a teacher would on a whiteboard: a producer,
// partitions as rows of records, consumers as boxes, and the lines between them.
//
// A drawing depends only on a view.Scene and the Options. What moves is placed
// by how long ago, in virtual time, the scene says that it happened. So a
// paused run stands still, and a rewound one looks as it did. Nothing here
// knows a rule of Kafka.
//
// Each group gets a band, which has more or less detail as its room allows.
// A group with too many partitions is summed up by consumer, and groups that
// race, or do not fit, get a progress bar each.
package picture

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
)

// Options says what to draw, and in how much room.
type Options struct {
	Width, Height int
	Parts         spec.PartSet
	// Group is drawn in full if not all can be. Alone leaves the others out.
	Group string
	Alone bool
	// Other swaps progress bars for the full drawing, or the other way round.
	Other bool
	// Beat is the virtual time that a motion takes. With none, nothing moves.
	Beat     time.Duration
	Selected Subject
}

// Request returns what a scene must hold for these options.
func (o Options) Request() view.SceneRequest {
	const mostGroups = 8
	r := view.SceneRequest{Group: o.Group, Groups: mostGroups, Partitions: o.Height, Reach: int64(o.Width / 5)}
	if o.Alone {
		r.Groups = 1
	}
	return r
}

// Kind says what sort of thing a Subject is. The keyboard meets them in this order.
type Kind int

// The kinds.
const (
	Nothing Kind = iota
	Consumer
	Partition
	Group
	Producer
	Offsets
	Record
)

// Subject is something in the picture. It has the fields that its kind needs.
type Subject struct {
	Kind            Kind
	Group, Consumer string
	// Partition has only a Topic for a producer.
	Partition protocol.TopicPartition
	Offset    int64
}

// Drawing is a picture, and where things are in it.
type Drawing struct {
	// Lines has Options.Height lines, none wider than Options.Width.
	Lines   []paint.Line
	targets []target
}

type target struct {
	Subject
	area rect
}

type rect struct{ x, y, width, height int }

func (r rect) right() int  { return r.x + r.width }
func (r rect) bottom() int { return r.y + r.height }

func (r rect) holds(x, y int) bool { return x >= r.x && x < r.right() && y >= r.y && y < r.bottom() }

// Subjects returns all that can be selected, by kind and then from the top.
func (d Drawing) Subjects() []Subject {
	subjects := make([]Subject, len(d.targets))
	for i, t := range d.targets {
		subjects[i] = t.Subject
	}
	slices.SortStableFunc(subjects, func(a, b Subject) int { return int(a.Kind - b.Kind) })
	return subjects
}

// At returns what was drawn last at a place, or the zero Subject.
func (d Drawing) At(x, y int) Subject {
	for _, t := range slices.Backward(d.targets) {
		if t.area.holds(x, y) {
			return t.Subject
		}
	}
	return Subject{}
}

// sheet is a drawing under way.
type sheet struct {
	Options
	*paint.Canvas
	scene   *view.Scene
	targets []target
	// handle is the name of what is selected, once that has been drawn.
	handle rect
}

// Draw draws a scene that was gathered for o.Request().
func Draw(scene view.Scene, o Options) Drawing {
	s := &sheet{Options: o, Canvas: paint.NewCanvas(o.Width, o.Height), scene: &scene}
	s.arrange(rect{0, 0, o.Width, o.Height})
	if h := s.handle; h.width > 0 {
		s.Mark(h.x, h.right(), h.y, paint.Selected|paint.Bold)
		s.Put(h.x-1, h.y, paint.Accent|paint.Bold|paint.Inverse, '[')
		s.Put(h.right(), h.y, paint.Accent|paint.Bold|paint.Inverse, ']')
	}
	return Drawing{Lines: s.Lines(), targets: s.targets}
}

// offer makes something selectable. A selection is shown around its handle.
func (s *sheet) offer(subject Subject, area, handle rect) {
	if area.y >= s.Height || area.x >= s.Width {
		return
	}
	s.targets = append(s.targets, target{subject, area})
	if subject == s.Selected {
		s.handle = handle
	}
}

// label writes a line that is its own handle, and returns the column after it.
func (s *sheet) label(subject Subject, x, y int, l paint.Line) int {
	at := rect{x, y, l.Width(), 1}
	s.offer(subject, at, at)
	return s.Write(x, y, l)
}
