package spec

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Step is an action at an instant.
type Step struct {
	Pos Position
	At  sim.Time
	// Variant, if set, limits the step to one variant or to BaseVariant.
	Variant string
	Action  Action
}

// Action is one of the step structs, by value.
type Action interface{ Verb() Verb }

// Verb is a step's key in a file.
type Verb string

// Who names consumers, and groups for all of their consumers.
type Who []string

// Steps on consumers.
type (
	// Start runs a new process.
	Start struct{ Who Who }
	// Stop finishes the batch in hand, then closes.
	Stop struct{ Who Who }
	// Crash ends all threads at once.
	Crash struct{ Who Who }
	// Freeze pauses all threads.
	Freeze struct {
		Who Who
		For time.Duration
	}
	// Stall hangs the application thread before its next record or poll.
	Stall struct {
		Who Who
		For time.Duration
	}
	// Pause calls pause() on the current assignment.
	Pause struct{ Who Who }
	// Resume calls resume() on the current assignment.
	Resume struct{ Who Who }
	// Subscribe changes the subscription before the next poll.
	Subscribe struct {
		Who          Who
		Subscription Subscription
	}
	// Seek moves a position before the next poll. No Partitions means all that
	// the consumer holds. To is an offset, Earliest or Latest.
	Seek struct {
		Who        Who
		Partitions []protocol.TopicPartition
		To         Target
	}
	// Configure changes settings from the next start.
	Configure struct {
		Who    Who
		Change Change
	}
	// Roll restarts consumers Batch at a time. A batch is down for Down, and
	// the next is stopped Wait after it was started.
	Roll struct {
		Who        Who
		Batch      int
		Down, Wait time.Duration
		Kill       bool
		Change     Change
	}
	// Disconnect cuts consumers off from the network; For zero is until Reconnect.
	Disconnect struct {
		Who Who
		For time.Duration
	}
	// Reconnect ends a Disconnect.
	Reconnect struct{ Who Who }
	// Delay adds latency each way; For zero is until the next Delay.
	Delay struct {
		Who     Who
		By, For time.Duration
	}
	// AddGroup declares a group during the run.
	AddGroup struct{ Group Group }
	// AddConsumer declares and starts a consumer with its group's settings.
	AddConsumer struct {
		Group, Name string
		Change      Change
	}
	// ConsoleConsumer starts kafka-console-consumer. Its totals are kept under
	// Name; without Group its group.id is random and it does not commit.
	ConsoleConsumer struct {
		Name, Topic, Group string
		FromBeginning      bool
		MaxMessages        int
	}
)

// Change sets and removes a consumer's properties and process keys.
type Change struct {
	Config                      config.Properties
	Process                     ProcessKeys
	RemoveConfig, RemoveProcess []string
}

// Produce writes records: all at once if Rate is zero.
type Produce struct {
	Topic string
	// Name lets StopProducing, or a later Produce of the same name, end this one.
	Name string
	// Count is zero for no limit.
	Count int64
	// Rate is per second. With RampTo set it changes evenly to that over RampOver.
	Rate, RampTo float64
	RampOver     time.Duration
	// Every repeats a burst of Count records at this interval.
	Every time.Duration
	// For ends the step after this long, if set.
	For time.Duration
	// Keys cycles key-0 to key-(N-1); NamedKeys cycles its names instead.
	Keys      int
	NamedKeys []string
	// Hot is the share of records, 0 to 1, that take the first key.
	Hot float64
	// Partition is a number, ByPartitioner or RoundRobin.
	Partition int32
	// Size is the value's bytes.
	Size int
}

// Values of Produce.Partition.
const (
	ByPartitioner int32 = -1
	RoundRobin    int32 = -2
)

// Steps on the cluster.
type (
	// StopProducing ends the running Produce steps with this name or topic.
	StopProducing struct{ Name string }
	// CreateTopic creates a topic.
	CreateTopic struct{ Topic Topic }
	// AddPartitions grows a topic.
	AddPartitions struct {
		Topic string
		To    int
	}
	// DeleteRecords moves each partition's log start.
	DeleteRecords struct {
		Topic  string
		Before int64
	}
	// ResetOffsets is kafka-consumer-groups --reset-offsets --execute. No Topic
	// means all that have commits; no Partitions, all of the topic.
	ResetOffsets struct {
		Group, Topic string
		Partitions   []int32
		To           Target
	}
	// DeleteGroup deletes an empty group and its offsets.
	DeleteGroup struct{ Group string }
	// RemoveMember removes a static member by its instance id.
	RemoveMember struct{ Group, Instance string }
	// StopBroker is a controlled shutdown.
	StopBroker struct{ Broker protocol.BrokerID }
	// CrashBroker ends a broker without warning.
	CrashBroker struct{ Broker protocol.BrokerID }
	// StartBroker brings a broker back.
	StartBroker struct{ Broker protocol.BrokerID }
	// SlowService multiplies the time of a service's calls; For zero is for good.
	SlowService struct {
		Service string
		Factor  float64
		For     time.Duration
	}
)

// Target is where a seek or a reset goes.
type Target struct {
	Kind TargetKind
	// Offset goes with ToOffset and ShiftBy, Time with ToTime and ByDuration.
	Offset int64
	Time   time.Duration
}

// TargetKind is one of the targets of --reset-offsets.
type TargetKind uint8

// The targets.
const (
	Earliest TargetKind = iota
	Latest
	Current
	ToOffset
	ShiftBy
	ToTime
	ByDuration
)

// Say is narration.
type Say struct {
	Text string
	// Pane names the pane where the answer shows, if any.
	Pane Pane
	// Group names the group to show, if any.
	Group string
	// Show and Hide change what is on the screen from here on.
	Show, Hide []Part
	// Pause stops a live run until the reader goes on.
	Pause bool
}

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

// Verb returns each step's key.
func (Start) Verb() Verb           { return "start" }
func (Stop) Verb() Verb            { return "stop" }
func (Crash) Verb() Verb           { return "crash" }
func (Freeze) Verb() Verb          { return "freeze" }
func (Stall) Verb() Verb           { return "stall" }
func (Pause) Verb() Verb           { return "pause" }
func (Resume) Verb() Verb          { return "resume" }
func (Subscribe) Verb() Verb       { return "subscribe" }
func (Seek) Verb() Verb            { return "seek" }
func (Configure) Verb() Verb       { return "configure" }
func (Roll) Verb() Verb            { return "roll" }
func (Disconnect) Verb() Verb      { return "disconnect" }
func (Reconnect) Verb() Verb       { return "reconnect" }
func (Delay) Verb() Verb           { return "delay" }
func (AddGroup) Verb() Verb        { return "add-group" }
func (AddConsumer) Verb() Verb     { return "add-consumer" }
func (ConsoleConsumer) Verb() Verb { return "console-consumer" }
func (Produce) Verb() Verb         { return "produce" }
func (StopProducing) Verb() Verb   { return "stop-producing" }
func (CreateTopic) Verb() Verb     { return "create-topic" }
func (AddPartitions) Verb() Verb   { return "add-partitions" }
func (DeleteRecords) Verb() Verb   { return "delete-records" }
func (ResetOffsets) Verb() Verb    { return "reset-offsets" }
func (DeleteGroup) Verb() Verb     { return "delete-group" }
func (RemoveMember) Verb() Verb    { return "remove-member" }
func (StopBroker) Verb() Verb      { return "stop-broker" }
func (CrashBroker) Verb() Verb     { return "crash-broker" }
func (StartBroker) Verb() Verb     { return "start-broker" }
func (SlowService) Verb() Verb     { return "slow-service" }
func (Say) Verb() Verb             { return "say" }
func (Ask) Verb() Verb             { return "ask" }
func (Expect) Verb() Verb          { return "expect" }
