package spec

import (
	"strconv"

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

// Action is one of the step structs, by value. The linter finds a switch over
// them that lacks one, and a test finds one that specfile.Verbs cannot read.
//
//sumtype:decl
type Action interface {
	Verb() Verb
	references() References
}

// Verb is a step's key in a file.
type Verb string

// Who names consumers, and groups for all of their consumers. A step on
// consumers embeds it.
type Who []string

func (w Who) references() References { return References{Who: w} }

// References is what a step names that has to be declared elsewhere.
type References struct {
	Who        Who
	Names      []Name
	Partitions []protocol.TopicPartition
}

// References returns what the step names.
func (s Step) References() References { return s.Action.references() }

// Name is a reference. Its text is empty where a step leaves it out.
type Name struct {
	Kind NameKind
	Text string
}

// NameKind says what a name refers to, as a message words it.
type NameKind string

// The kinds of name. GroupID is a group's name, or any group.id that a consumer sets.
const (
	WhoName       NameKind = "consumer or group"
	ConsumerName  NameKind = "consumer"
	GroupName     NameKind = "group"
	GroupID       NameKind = "group with the id"
	TopicName     NameKind = "topic"
	PartitionName NameKind = "partition"
	ServiceName   NameKind = "service"
	ProducerName  NameKind = "produce step with the name or topic"
	BrokerName    NameKind = "broker"
)

func (k NameKind) refers(text string) References { return References{Names: []Name{{k, text}}} }

func refersToBroker(id protocol.BrokerID) References {
	if id == protocol.NoBroker {
		return References{}
	}
	return BrokerName.refers(strconv.Itoa(int(id)))
}
