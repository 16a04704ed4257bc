package protocol

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// Keeper is the brokers' side of a shortcut that is no part of Kafka's protocol.
// An idle client rests instead of repeating its requests, and the brokers rouse
// its process before they would give any of them another answer.
//
// Each method returns nil if the brokers cannot tell that the answers will stay the same.
type Keeper interface {
	// KeepFetch takes over a waiting fetch that will be answered, empty, before an instant.
	KeepFetch(req *Fetch, by sim.Time, client *sim.Process) KeptFetch
	KeepMember(BrokerID, Habit) KeptMember
}

// KeptFetch is a waiting fetch whose timer has been stopped.
type KeptFetch interface {
	// Expiries returns when MaxWait first and last ran out, if the fetch came back
	// once a period. Until it has, last is before first.
	Expiries(period time.Duration) (first, last sim.Time)
	// Release has it wait on, as if it had arrived at an instant, or at its own if that is later.
	Release(arrived sim.Time)
	// Expire answers it.
	Expire()
}

// Habit is what an idle member keeps sending. Its times are those of arrival.
type Habit struct {
	Membership
	Process *sim.Process
	// FirstBeat is when its next heartbeat arrives, and BeatEvery how often one does.
	FirstBeat sim.Time
	BeatEvery time.Duration
	// Owned is what a KIP-848 member was last told to have.
	Owned []TopicPartition

	// Offsets is what it auto-commits, if anything.
	Offsets     []Offset
	From        *Client
	FirstCommit sim.Time
	CommitEvery time.Duration
	// Rank is that of the requests' arrival.
	Rank sim.Rank
}

// KeptMember is a member whose session has been stopped, and whose commits the
// coordinator makes for it.
type KeptMember interface {
	// Release takes the arrival of the last heartbeat that was left out, or any earlier instant.
	Release(lastBeat sim.Time)
}
