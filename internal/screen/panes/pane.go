package panes

import (
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/screen/picture"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// ID names a pane.
type ID int

// The panes, in the order of their digits, and how many there are.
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

// Picture is drawn in place of the others, and has no digit.
const Picture = Count

// pane is all that there is to say about one pane.
type pane struct {
	// title, in lower case, is also what narration calls it.
	title, short string
	// mode says what the pane's other form shows, if it has one.
	mode    string
	content func(*Frame, room) content
	// rows counts the lines of its whole list. It is nil if the list has no end.
	rows func(*Frame) int
}

var table = [...]pane{
	Partitions: {title: "Partitions", short: "Parts", mode: "grid or list", content: partitions, rows: partitionRows},
	Members:    {title: "Members", short: "Memb", content: members, rows: memberRows},
	Timeline:   {title: "Timeline", short: "Time", content: timeline, rows: timelineRows},
	Events:     {title: "Events", short: "Events", mode: "minor events", content: events},
	Offsets:    {title: "Offsets", short: "Offs", mode: "compacted", content: offsets},
	Records:    {title: "Records", short: "Recs", mode: "trouble only", content: records},
	Workers:    {title: "Workers", short: "Work", content: workers},
	Charts:     {title: "Charts", short: "Chart", content: charts},
	Protocol:   {title: "Protocol", short: "Proto", mode: "all routine ones", content: sequence},
	Rebalances: {title: "Rebalances", short: "Rebal", content: rebalances},
	Picture:    {title: "Picture", short: "Pict", mode: "progress bars or records", content: pictured, rows: pictureRows},
}

// Named returns the pane that narration calls by a name.
func Named(name spec.Pane) (ID, bool) {
	for i := range table {
		if id := ID(i); id.Name() == name {
			return id, true
		}
	}
	return 0, false
}

// Name returns what narration calls the pane.
func (id ID) Name() spec.Pane { return spec.Pane(strings.ToLower(id.Title())) }

// Title returns the pane's name on screen.
func (id ID) Title() string { return table[id].title }

// Short returns its name for a crowded row of tabs.
func (id ID) Short() string { return table[id].short }

// Digit returns the key that goes to the pane.
func (id ID) Digit() string { return string(rune('0' + (id+1)%10)) }

// Mode says what the pane's other form shows. It is empty if there is none.
func (id ID) Mode() string { return table[id].mode }

// Wants returns the rows that a pane needs to show all of its list, title
// included, or zero if the list has no end.
func (id ID) Wants(f *Frame) int {
	if table[id].rows == nil {
		return 0
	}
	return 1 + table[id].rows(f)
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
	// rowAt, if set, finds the row at a place in that picture, or returns -1.
	rowAt func(x, y int) int
}

// Subject is what a row is about. Its most specific field counts.
type Subject struct {
	// Group is set by a pane that shows several.
	Group    string
	Event    sim.EventID
	Consumer string
	// IsGroup is set for the group as a whole.
	IsGroup bool
	// Producer names the topic of a producer, and IsOffsets is set for
	// __consumer_offsets. Both come with IsGroup.
	Producer  string
	IsOffsets bool
	// Partition has no Topic unless the row is about a partition or a record.
	Partition protocol.TopicPartition
	IsRecord  bool
	Offset    int64

	// thing tells apart the parts of the picture that are about the same group.
	thing picture.Subject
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
