package spec

// Part names something on the screen that a lesson can hold back until it has
// taught it. Topics, records and trouble are always shown.
type Part string

// The parts.
const (
	PartProducer   Part = "producer"
	PartConsumers  Part = "consumers"
	PartGroup      Part = "group"
	PartCommit     Part = "commit"
	PartPosition   Part = "position"
	PartLag        Part = "lag"
	PartOffsets    Part = "consumer-offsets"
	PartHeartbeat  Part = "heartbeat"
	PartSession    Part = "session"
	PartPollTimer  Part = "poll-timer"
	PartLeader     Part = "leader"
	PartGeneration Part = "generation"
	PartBrokers    Part = "brokers"
	PartTotals     Part = "totals"
)

// Parts lists them. None has the name of a pane.
var Parts = []Part{
	PartProducer, PartConsumers, PartGroup, PartCommit, PartPosition, PartLag, PartOffsets,
	PartHeartbeat, PartSession, PartPollTimer, PartLeader, PartGeneration, PartBrokers, PartTotals,
}

// PartSet holds the parts to show. The nil set holds them all.
type PartSet map[Part]bool

// Has reports whether a part is shown.
func (s PartSet) Has(p Part) bool { return s == nil || s[p] }
