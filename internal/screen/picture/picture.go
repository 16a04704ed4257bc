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
	"github.com/kafkasim/kafkasim/internal/sim"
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

// progress returns how far a motion that began at some time has got, from 0
// to 1, and whether it is under way.
func (s *sheet) progress(began sim.Time) (float64, bool) {
	if began == sim.Never || began > s.scene.Now || s.scene.Now-began >= s.Beat {
		return 0, false
	}
	return float64(s.scene.Now-began) / float64(s.Beat), true
}

// lately reports whether something happened within the last few beats.
func (s *sheet) lately(at sim.Time, beats time.Duration) bool {
	return at != sim.Never && s.scene.Now-at < beats*s.Beat
}

type point struct{ x, y int }

// route returns the cells of a path that goes across, up or down at turn, and across again.
func route(from point, turn int, to point) []point {
	var path []point
	for x := from.x; x < turn; x++ {
		path = append(path, point{x, from.y})
	}
	for y := from.y; y != to.y; y += min(max(to.y-y, -1), 1) {
		path = append(path, point{turn, y})
	}
	for x := turn; x <= to.x; x++ {
		path = append(path, point{x, to.y})
	}
	return path
}

// travel draws a record on its way along a path, if it still is.
func (s *sheet) travel(path []point, began sim.Time, style paint.Style) {
	if share, moving := s.progress(began); moving && len(path) > 0 {
		at := path[int(share*float64(len(path)))]
		s.Put(at.x, at.y, style|paint.Bold, '●')
	}
}

// arms says in which directions a line leaves a cell.
type arms struct{ up, down, left, right bool }

var joints = map[arms]rune{
	{up: true, down: true}:                          '│',
	{left: true, right: true}:                       '─',
	{down: true, right: true}:                       '╭',
	{down: true, left: true}:                        '╮',
	{up: true, right: true}:                         '╰',
	{up: true, left: true}:                          '╯',
	{up: true, down: true, right: true}:             '├',
	{up: true, down: true, left: true}:              '┤',
	{down: true, left: true, right: true}:           '┬',
	{up: true, left: true, right: true}:             '┴',
	{up: true, down: true, left: true, right: true}: '┼',
}

// stroke is how a line is drawn.
type stroke struct {
	style        paint.Style
	across, down rune
}

func solid(style paint.Style) stroke  { return stroke{style, '─', '│'} }
func dashed(style paint.Style) stroke { return stroke{style, '╌', '╎'} }

// trunk draws the upright line that joins rows on its left to rows on its right.
func (s *sheet) trunk(x int, left, right []int, pen stroke) {
	rows := slices.Concat(left, right)
	top, bottom := slices.Min(rows), slices.Max(rows)
	for y := top; y <= bottom; y++ {
		glyph := joints[arms{y > top, y < bottom, slices.Contains(left, y), slices.Contains(right, y)}]
		switch glyph {
		case '│':
			glyph = pen.down
		case '─':
			glyph = pen.across
		}
		s.Put(x, y, pen.style, glyph)
	}
}

// box draws a border.
func (s *sheet) box(r rect, pen stroke) {
	last := r.bottom() - 1
	s.Across(r.x, r.right(), r.y, pen.style, pen.across)
	s.Across(r.x, r.right(), last, pen.style, pen.across)
	for y := r.y; y <= last; y++ {
		s.Put(r.x, y, pen.style, pen.down)
		s.Put(r.right()-1, y, pen.style, pen.down)
	}
	s.Put(r.x, r.y, pen.style, '╭')
	s.Put(r.right()-1, r.y, pen.style, '╮')
	s.Put(r.x, last, pen.style, '╰')
	s.Put(r.right()-1, last, pen.style, '╯')
}

var space = paint.Text(paint.Plain, " ")

// padded puts a space on each side of a line, to set it into a border.
func padded(l paint.Line) paint.Line { return space.Join(l, space) }
