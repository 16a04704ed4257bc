package spec

import (
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Expect asserts things about one group at the step's instant.
type Expect struct {
	// Group may be left out of a file that has only one.
	Group string
	// Consumer and Partition narrow the measures that allow it.
	Consumer  string
	Partition *protocol.TopicPartition

	State    protocol.GroupState
	Assignor string
	Protocol protocol.GroupProtocol
	Owners   []Owner
	Measures []MeasureCheck
	Events   []EventCheck
}

func (Expect) Verb() Verb { return "expect" }
func (e Expect) references() References {
	r := References{Names: []Name{{GroupName, e.Group}, {ConsumerName, e.Consumer}}}
	if e.Partition != nil {
		r.Partitions = append(r.Partitions, *e.Partition)
	}
	for _, o := range e.Owners {
		r.Names = append(r.Names, Name{ConsumerName, o.Consumer})
		r.Partitions = append(r.Partitions, o.Partition)
	}
	for _, c := range e.Events {
		r.Names = append(r.Names, Name{ConsumerName, c.Consumer})
		if c.Partition != nil {
			r.Partitions = append(r.Partitions, *c.Partition)
		}
	}
	return r
}

// Owner says which consumer the coordinator has given a partition to. No
// Consumer means nobody.
type Owner struct {
	Partition protocol.TopicPartition
	Consumer  string
}

// MeasureCheck bounds a number; view.Measures lists their names.
type MeasureCheck struct {
	Measure string
	Bound   Bound
}

// EventCheck bounds how many events of a kind have happened since an instant.
// Empty fields match anything.
type EventCheck struct {
	Kind      trace.Kind
	Consumer  string
	Error     protocol.Exception
	State     protocol.GroupState
	Partition *protocol.TopicPartition
	Since     sim.Time
	Times     Bound
}

// Bound is a range of numbers, such as 5, "< 100" or "10..20". Times are in
// milliseconds.
type Bound struct {
	// Text is the bound as a file writes it.
	Text string
	// Min and Max are inclusive, and may be infinite.
	Min, Max float64
}

// Holds reports whether a number is within the bound.
func (b Bound) Holds(n float64) bool { return b.Min <= n && n <= b.Max }
