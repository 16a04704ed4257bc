package broker

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// KeepFetch follows protocol.Keeper. News of any of the fetch's logs rouses the client.
func (s *Store) KeepFetch(req *protocol.Fetch, by sim.Time, client *sim.Process) protocol.KeptFetch {
	f := s.sessions[req.Session-1]
	if len(f.ready) > 0 || f.maxWait.Due() >= by {
		return nil
	}
	f.keptFor = client
	f.maxWait.Stop()
	return f
}

func (f *session) Expiries(period time.Duration) (first, last sim.Time) {
	first = f.arrived + f.waiting.MaxWait
	return first, f.maxWait.LastMissed(first, period)
}

func (f *session) Release(arrived sim.Time) {
	f.keptFor, f.arrived = nil, max(f.arrived, arrived)
	f.maxWait.Set(f.arrived + f.waiting.MaxWait)
}

func (f *session) Expire() { f.complete() }
