package panes

import (
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// ID is a pane's place in spec.Panes.
type ID int

// The panes, and how many there are.
const (
	Partitions ID = iota
	Members
	Timeline
	Events
	Offsets
	Records
	Workers
	Charts
	Protocol
	Rebalances
	Count
)

var table = [Count]struct {
	title, short string
	// mode says what the pane's other form shows, if it has one.
	mode    string
	content func(*Frame, room) content
}{
	Partitions: {"Partitions", "Parts", "grid or list", partitions},
	Members:    {"Members", "Memb", "", members},
	Timeline:   {"Timeline", "Time", "", timeline},
	Events:     {"Events", "Events", "minor events", events},
	Offsets:    {"Offsets", "Offs", "compacted", offsets},
	Records:    {"Records", "Recs", "trouble only", records},
	Workers:    {"Workers", "Work", "", workers},
	Charts:     {"Charts", "Chart", "", charts},
	Protocol:   {"Protocol", "Proto", "all routine ones", sequence},
	Rebalances: {"Rebalances", "Rebal", "", rebalances},
}

// Named returns the pane that narration calls by a name.
func Named(name spec.Pane) (ID, bool) {
	for i, p := range spec.Panes {
		if p == name {
			return ID(i), true
		}
	}
	return 0, false
}

// Title returns the pane's name on screen.
func (id ID) Title() string { return table[id].title }

// Short returns its name for a crowded row of tabs.
func (id ID) Short() string { return table[id].short }

// Digit returns the key that goes to the pane.
func (id ID) Digit() string { return string(rune('0' + (id+1)%10)) }

// Mode says what the pane's other form shows. It is empty if there is none.
func (id ID) Mode() string { return table[id].mode }

// Wants returns the rows that a pane needs to show all of its list, title
// included. It is meant for the three panes at the top of the screen.
func (id ID) Wants(f *Frame) int {
	switch id {
	case Partitions:
		return 2 + max(len(f.Partitions), 1)
	case Timeline:
		return 3 + len(f.Consumers)
	}
	rows := 0
	for i := range f.Consumers {
		c := &f.Consumers[i]
		if rows += 1 + len(f.leftBehind(c)); f.reconciles() && c.Member != nil {
			rows++
		}
	}
	return 1 + max(rows, 1)
}

// room is what a pane may fill, and how.
type room struct {
	width, height int
	other         bool
	filtered      bool
	// browsing is set once the reader may want more rows than fit.
	browsing bool
}

// content is a pane's list. Rows are drawn only when they are on screen.
type content struct {
	note paint.Line
	head []paint.Line
	rows int
	row  func(i int) []paint.Line
	// subject and details may be nil.
	subject func(i int) Subject
	details func(i int) Details
	// tail keeps the last row in view until the reader picks another.
	tail bool
	// empty is shown in place of no rows.
	empty string
	// whole, if set, draws all rows at once as a picture.
	whole func(cursor int) []paint.Line
}

// Subject is what a row is about. Its most specific field counts.
type Subject struct {
	Event    sim.EventID
	Consumer string
	// IsGroup is set for the group as a whole.
	IsGroup bool
	// Partition has no Topic unless the row is about a partition or a record.
	Partition protocol.TopicPartition
	IsRecord  bool
	Offset    int64
}

// Details is all that is known about a row.
type Details struct {
	Title string
	Facts []Fact
}

// Fact is a line of Details.
type Fact struct{ Label, Value string }

func (d *Details) add(label, value string) {
	if value != "" {
		d.Facts = append(d.Facts, Fact{label, value})
	}
}

// Lines lays the facts out in two columns.
func (d Details) Lines(width int) []paint.Line {
	labels := 0
	for _, f := range d.Facts {
		labels = max(labels, paint.Width(f.Label)+2)
	}
	var lines []paint.Line
	for _, f := range d.Facts {
		label := paint.Text(paint.Dim, f.Label).Fit(min(labels, width/2))
		lines = append(lines, paint.Hang(label, paint.Text(paint.Plain, f.Value), width)...)
	}
	return lines
}

func one(l paint.Line) []paint.Line { return []paint.Line{l} }
