package spec

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// Start runs a new process.
type Start struct{ Who }

func (Start) Verb() Verb { return "start" }

// Stop finishes the batch in hand, then closes.
type Stop struct{ Who }

func (Stop) Verb() Verb { return "stop" }

// Crash ends all threads at once.
type Crash struct{ Who }

func (Crash) Verb() Verb { return "crash" }

// Freeze pauses all threads.
type Freeze struct {
	Who
	For time.Duration
}

func (Freeze) Verb() Verb { return "freeze" }

// Stall hangs the application thread before its next record or poll.
type Stall struct {
	Who
	For time.Duration
}

func (Stall) Verb() Verb { return "stall" }

// Pause calls pause() on the current assignment.
type Pause struct{ Who }

func (Pause) Verb() Verb { return "pause" }

// Resume calls resume() on the current assignment.
type Resume struct{ Who }

func (Resume) Verb() Verb { return "resume" }

// Subscribe changes the subscription before the next poll.
type Subscribe struct {
	Who
	Subscription Subscription
}

func (Subscribe) Verb() Verb { return "subscribe" }
func (a Subscribe) references() References {
	return References{Who: a.Who, Partitions: a.Subscription.Assign}
}

// Seek moves a position before the next poll. No Partitions means all that
// the consumer holds. To is an offset, Earliest or Latest.
type Seek struct {
	Who
	Partitions []protocol.TopicPartition
	To         Target
}

func (Seek) Verb() Verb               { return "seek" }
func (a Seek) references() References { return References{Who: a.Who, Partitions: a.Partitions} }

// Configure changes settings from the next start.
type Configure struct {
	Who
	Change Change
}

func (Configure) Verb() Verb { return "configure" }

// Roll restarts consumers Batch at a time. A batch is down for Down, and
// the next is stopped Wait after it was started.
type Roll struct {
	Who
	Batch      int
	Down, Wait time.Duration
	// Surge, if set, takes the place of Batch and Down: so many replacements
	// start at a time, and those that they replace are stopped Wait later.
	Surge int
	// Grace, if set, is how long a process has to close before it is killed.
	Grace  time.Duration
	Kill   bool
	Change Change
}

func (Roll) Verb() Verb { return "roll" }

// Disconnect cuts consumers off from the network; For zero is until Reconnect.
type Disconnect struct {
	Who
	For time.Duration
}

func (Disconnect) Verb() Verb { return "disconnect" }

// Reconnect ends a Disconnect.
type Reconnect struct{ Who }

func (Reconnect) Verb() Verb { return "reconnect" }

// Delay adds latency each way; For zero is until the next Delay.
type Delay struct {
	Who
	By, For time.Duration
}

func (Delay) Verb() Verb { return "delay" }

// AddGroup declares a group during the run.
type AddGroup struct{ Group Group }

func (AddGroup) Verb() Verb             { return "add-group" }
func (AddGroup) references() References { return References{} }

// AddConsumer declares and starts a consumer with its group's settings.
type AddConsumer struct {
	Group, Name string
	Change      Change
}

func (AddConsumer) Verb() Verb               { return "add-consumer" }
func (a AddConsumer) references() References { return GroupName.refers(a.Group) }

// ConsoleConsumer starts kafka-console-consumer. Its totals are kept under
// Name; without Group its group.id is random and it does not commit.
type ConsoleConsumer struct {
	Name, Topic, Group string
	FromBeginning      bool
	MaxMessages        int
}

func (ConsoleConsumer) Verb() Verb             { return "console-consumer" }
func (ConsoleConsumer) references() References { return References{} }
