package spec

// Say is narration.
type Say struct {
	Text string
	// Pane names the pane where the answer shows, if any.
	Pane Pane
	// Show and Hide change what is on the screen from here on.
	Show, Hide []Part
	// Group names the group to show, if any.
	Group string
	// Pause stops a live run until the reader goes on.
	Pause bool
}

func (Say) Verb() Verb               { return "say" }
func (a Say) references() References { return GroupName.refers(a.Group) }

// Pane names a pane of the terminal UI.
type Pane string

// Panes lists them in the order of their keys.
var Panes = []Pane{"partitions", "members", "timeline", "events", "offsets", "records", "workers", "charts", "protocol", "rebalances"}

// Ask stops a live run for a prediction.
type Ask struct {
	Question string
	Choices  []string
	// Answer indexes Choices.
	Answer int
	// Because is shown once the learner has answered.
	Because string
}

func (Ask) Verb() Verb             { return "ask" }
func (Ask) references() References { return References{} }
