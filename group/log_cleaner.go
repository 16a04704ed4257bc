package group

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// cleaner compacts one partition of __consumer_offsets: of the records outside
// the active segment, it keeps the newest for each key.
type cleaner struct {
	timer *sim.Timer
	// clean is the result of the last pass, and the log's first segment.
	clean *segment
	// horizons says when each tombstone that a pass has kept may go, by offset.
	horizons map[int64]sim.Time
}

func (s *shard) wakeCleaner() {
	if s.env.Config.LogCleanerEnable {
		s.cleaner.timer.SetEarlier(sim.Add(s.env.Clock.Now(), s.env.Config.LogCleanerBackoff))
	}
}

func (s *shard) compact() {
	log, c, now := &s.log, &s.cleaner, s.env.Clock.Now()
	closed, active := log.segments[:len(log.segments)-1], log.segments[len(log.segments)-1]
	records, bytes := measure(closed)
	// min.cleanable.dirty.ratio: a pass is worth it once half of the bytes are new.
	if c.clean == nil || bytes > 2*c.clean.bytes || c.firstHorizon() <= now {
		c.clean = &segment{}
		for _, r := range s.survivors(closed) {
			k := &log.keys[r.key]
			c.clean.add(&r, k.group, r.size(k.group, k.kind, k.name))
		}
		log.segments = []*segment{c.clean, active}
		s.env.Trace.Emit(trace.Event{
			Kind: trace.Compacted,
			Text: trace.Say("__consumer_offsets-%d is compacted: its closed segments go from %s to %d",
				s.partition, wording.Count(records, "record"), c.clean.records),
		})
	}
	c.timer.Set(sim.Add(c.firstHorizon(), s.env.Config.LogCleanerBackoff))
}

// survivors returns the records that a pass keeps, in order. A committed
// transaction's records become plain ones, so that its marker can go.
func (s *shard) survivors(closed []*segment) []record {
	newest, open := s.log.replay(closed)
	now, horizons := s.env.Clock.Now(), map[int64]sim.Time{}
	var kept []record
	for _, r := range newest {
		if r.offset < 0 {
			continue
		}
		if r.flags&tombstone != 0 {
			horizon, seen := s.cleaner.horizons[r.offset]
			if !seen {
				horizon = sim.Add(now, s.env.Config.LogCleanerDeleteRetention)
			} else if horizon <= now {
				if k := &s.log.keys[r.key]; k.newest().offset == r.offset {
					k.forget()
				}
				continue
			}
			horizons[r.offset] = horizon
		}
		r.producer = 0
		kept = append(kept, r)
	}
	for _, pending := range open.records {
		kept = append(kept, pending...)
	}
	s.cleaner.horizons = horizons
	slices.SortFunc(kept, func(a, b record) int { return cmp.Compare(a.offset, b.offset) })
	return kept
}

func (c *cleaner) firstHorizon() sim.Time {
	first := sim.Never
	for _, at := range c.horizons {
		first = min(first, at)
	}
	return first
}
