package group

import (
	"strconv"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Kafka checks for expired offsets at a fixed interval. The simulation keeps to
// the same instants, but leaves out the checks that could not find anything.

// checkSoon books the next periodic check, since a group has changed.
func (s *shard) checkSoon() { s.checkFrom(s.env.Clock.Now() + 1) }

// checkFrom books the first periodic check at or after an instant.
func (s *shard) checkFrom(at sim.Time) {
	if at == sim.Never || s.status != protocol.None {
		return
	}
	s.checker.SetEarlier(sim.Add(s.loadedAt, sim.NextTick(at-s.loadedAt, s.env.Config.OffsetsRetentionCheck)))
}

func (s *shard) check() {
	now := s.env.Clock.Now()
	for _, g := range s.groups {
		if g.exists() {
			s.checkFrom(max(g.expireOffsets(), now+1))
		}
	}
}

// expireOffsets deletes the offsets that are due, and an empty group that is
// left with none. It returns when to look again.
func (g *group) expireOffsets() sim.Time {
	var due []entry
	// Whatever is committed from now on lasts at least this long.
	next, left := sim.Add(g.now(), g.env.Config.OffsetsRetention), 0
	for _, c := range g.offsets.sorted() {
		switch at := g.expiry(c); {
		case g.unstable(c):
			left++
			next = min(next, at)
		case !c.present():
		case at <= g.now():
			due = append(due, c)
		default:
			left++
			next = min(next, at)
		}
	}
	cause := g.changed
	if len(due) > 0 {
		cause = g.announceExpiry(due)
		for _, c := range due {
			g.deleteOffset(c, cause)
		}
	}
	// Kafka would also delete a group between the two rounds of its first join.
	// That is a rare race there; with exact timers it could repeat for ever.
	joining := g.classic != nil && len(g.classic.pending) > 0
	if left == 0 && g.state == protocol.Empty && !joining {
		g.delete(trace.Event{Cause: cause, Text: trace.Say("%s is deleted, since it has neither members nor offsets", g.name)})
		return sim.Never
	}
	return next
}

// expiry returns when an offset is due to expire, as things stand. The offsets
// of a subscribed topic never do.
func (g *group) expiry(c entry) sim.Time {
	from := c.at
	switch classic := g.classic; {
	case !c.present() || !g.exists():
		return sim.Never
	case g.consumer != nil:
		if g.consumer.subscribes(c.Topic) {
			return sim.Never
		}
	case !classic.hadMembers:
	case g.state == protocol.Empty:
		from = classic.emptySince
	case g.state != protocol.Stable || classic.subscribed[c.Topic] > 0:
		return sim.Never
	}
	return sim.Add(from, g.env.Config.OffsetsRetention)
}

func (g *group) announceExpiry(due []entry) sim.EventID {
	retention := g.env.Config.OffsetsRetention
	e := trace.Event{
		Kind: trace.OffsetsExpired, Cause: g.changed,
		Setting: trace.Setting{Name: "offsets.retention.minutes", Value: strconv.FormatInt(int64(retention/time.Minute), 10)},
		Advice:  trace.Say("Raise offsets.retention.minutes above the longest time for which the group is away"),
	}
	for _, c := range due {
		e.Partitions, e.Offsets = append(e.Partitions, c.TopicPartition), append(e.Offsets, c.value())
	}
	reason := "no member subscribes, and nothing was committed for"
	if g.classic != nil && g.classic.hadMembers && g.state == protocol.Empty {
		reason = "the group has been empty for"
	}
	e.Text = trace.Say("%s's offsets for %s expire: %s %s", g.name, trace.Partitions(e.Partitions), reason, sim.Span(retention))
	return g.emit(e)
}
