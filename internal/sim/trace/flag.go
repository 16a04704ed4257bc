package trace

import "github.com/kafkasim/kafkasim/internal/sim"

// A Flag is a boolean that remembers, for "why?", the event that raised it.
// A rule reads Raised, and only passes Cause on.
type Flag struct {
	Raised bool
	Cause  sim.EventID
}

// RaisedBy returns a raised flag.
func RaisedBy(cause sim.EventID) Flag { return Flag{Raised: true, Cause: cause} }
