package group

import (
	"math/rand/v2"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// group is everything kept under one group id. The entry outlives the group,
// which can be deleted and created again, under either protocol.
type group struct {
	name  string
	env   *Env
	shard *shard
	// bit marks the blocks of the log that hold the group's records.
	bit  uint64
	rand *rand.Rand

	// At most one of classic and consumer is set; neither if there is no group.
	classic  *classicGroup
	consumer *consumerGroup
	state    protocol.GroupState
	// generation is the group epoch under the consumer protocol.
	generation int32
	members    roster
	offsets    offsetTable

	// changed is the event that put the group in its state, and departed holds
	// the one that removed each former member. Only the trace uses them.
	changed  sim.EventID
	departed map[protocol.MemberID]sim.EventID
	// loading is the event that began the latest replay.
	loading sim.EventID
}

func newGroup(name string, s *shard) *group {
	g := &group{
		name:     name,
		env:      s.env,
		shard:    s,
		bit:      1 << (len(s.groups) % 64),
		rand:     sim.NewRand(s.env.Seed, "coordinator of "+name),
		state:    protocol.Dead,
		offsets:  offsetTable{},
		departed: map[protocol.MemberID]sim.EventID{},
	}
	s.groups = append(s.groups, g)
	return g
}

func (g *group) exists() bool { return g.state != protocol.Dead }

func (g *group) now() sim.Time { return g.env.Clock.Now() }

func (g *group) emit(e trace.Event) sim.EventID {
	e.Group = g.name
	return g.env.Trace.Emit(e)
}

// enter is the one place where a living group changes state.
func (g *group) enter(state protocol.GroupState, e trace.Event) {
	g.state = state
	e.Kind, e.State, e.Generation = trace.GroupState, state, g.generation
	g.changed = g.emit(e)
	g.shard.checkSoon()
}

// create makes an empty group of the given protocol. An empty group of the
// other protocol gives way to it and leaves it its offsets.
func (g *group) create(p protocol.GroupProtocol, cause sim.EventID) {
	e := trace.Event{Kind: trace.GroupCreated, Cause: cause, Text: trace.Say("%s is created", g.name)}
	if g.consumer != nil || g.classic != nil && g.classic.hadMembers {
		e.Kind = trace.GroupConverted
		e.Text = trace.Say("%s is empty, so it starts afresh under the %s protocol and keeps its offsets", g.name, p)
	}
	g.writeGroupTombstones()
	g.clear()
	if g.state = protocol.Empty; p == protocol.ClassicProtocol {
		g.classic = newClassicGroup(g)
	} else {
		g.consumer, g.generation = newConsumerGroup(g), firstEpoch
	}
	g.shard.checkSoon()
	// Offsets that are there before the run starts have no cause and no event.
	if cause != 0 {
		e.State, e.Generation = g.state, g.generation
		g.changed = g.emit(e)
	}
}

// delete removes an empty group whose offsets are gone.
func (g *group) delete(e trace.Event) {
	g.writeGroupTombstones()
	g.clear()
	e.Kind, e.State = trace.GroupDeleted, protocol.Dead
	g.changed = g.emit(e)
}

// clear forgets the group and its members, but not its offsets.
func (g *group) clear() {
	g.stopTimers()
	g.classic, g.consumer, g.members = nil, nil, roster{}
	g.state, g.generation = protocol.Dead, 0
}

func (g *group) stopTimers() {
	for _, m := range g.members.all() {
		m.stopTimers()
	}
	if g.classic != nil {
		g.classic.stopTimers()
	}
	if g.consumer != nil {
		g.consumer.resolver.Stop()
	}
}

// identify finds the member behind a request. The instance id is checked first,
// so a static member that has been replaced is told that it is fenced.
func (g *group) identify(who *protocol.Membership) (*member, protocol.ErrorCode) {
	m := g.members.byID[who.Member]
	if who.Instance != "" {
		if holder := g.members.byInstance[who.Instance]; holder == nil {
			return nil, protocol.UnknownMemberID
		} else if holder != m {
			return nil, protocol.FencedInstanceID
		}
	}
	if m == nil {
		return nil, protocol.UnknownMemberID
	}
	return m, protocol.None
}

// turnAway answers with an error, citing the member's removal if it was removed.
func (g *group) turnAway(call *protocol.Call, id protocol.MemberID, err protocol.ErrorCode) {
	cause := g.departed[id]
	if cause == 0 || g.members.byID[id] != nil {
		cause = max(g.changed, call.Cause)
	}
	call.Respond(err, cause)
}

// reject answers with an error that deserves an event of its own.
func (g *group) reject(call *protocol.Call, err protocol.ErrorCode, e trace.Event) {
	e.Kind, e.Consumer, e.Error = trace.MemberRejected, call.From.Name, err.Exception()
	if e.Cause == 0 {
		e.Cause = call.Cause
	}
	call.Respond(err, g.emit(e))
}

func (g *group) rejectAsFull(call *protocol.Call, property string, limit int) {
	g.reject(call, protocol.GroupMaxSizeReached, trace.Event{
		Text:    trace.Say("%s is refused: %s is full, with %s", call.From.Name, g.name, wording.Count(limit, "member")),
		Setting: number(property, limit),
		Advice:  trace.Say("Run fewer consumers, or raise %s on the brokers", property),
	})
}
