package group

import (
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// rest stands in for an idle member of a stable group. Its heartbeats are left
// out, and its commits are written when they would have arrived. Anything that
// the group writes, announces or forgets rouses all such members first.
type rest struct {
	commit      sim.Timer
	group       *group
	offsets     []protocol.Offset
	from        *protocol.Client
	commitEvery time.Duration
	lastCommit  sim.Time

	member      *member
	process     *sim.Process
	sessionEnds sim.Time
	// index is its place in the group's list.
	index int
}

// KeepMember follows protocol.Keeper.
func (c *Coordinator) KeepMember(h protocol.Habit) protocol.KeptMember {
	g := c.group(h.Group)
	// Only the present generation or epoch will do, as for a classic member.
	m, err := g.identifyClassic(&h.Membership)
	if err != protocol.None || !g.unmovedBy(m, &h) {
		return nil
	}
	// A member keeps one rest, since a stopped timer stays in the queue until it is due.
	if m.rest == nil {
		m.rest = &rest{group: g, member: m}
		m.rest.commit = c.env.Clock.TimerFor(m.rest)
	}
	r := m.rest
	r.offsets, r.from, r.commitEvery, r.lastCommit = h.Offsets, h.From, h.CommitEvery, 0
	r.process, r.sessionEnds, r.index = h.Process, m.session.Due(), len(g.rests)
	if len(h.Offsets) > 0 {
		r.commit.SetRank(h.Rank)
		r.commit.Set(h.FirstCommit)
	}
	m.session.Stop()
	g.rests = append(g.rests, r)
	c.rests++
	return r
}

// unmovedBy reports whether all of a member's requests would succeed, in time,
// and change nothing but its session and its offsets.
func (g *group) unmovedBy(m *member, h *protocol.Habit) bool {
	if g.shard.status != protocol.None || g.state != protocol.Stable || m.session.Due() <= h.FirstBeat || g.sessionTimeout(m) <= h.BeatEvery {
		return false
	}
	for _, o := range h.Offsets {
		if _, known := g.offsets.find(o.TopicPartition); !known {
			return false
		}
	}
	if g.classic != nil {
		return true
	}
	// Heartbeats are what notice new topics, and renew regular expressions.
	return !m.usesClassic && slices.Equal(h.Owned, m.assigned) &&
		len(g.members.regexes) == 0 && g.consumer.imageSeen == g.shard.coordinator.image().version
}

// Fire makes a commit.
func (r *rest) Fire() {
	r.lastCommit = r.group.now()
	r.group.commit(r.offsets, r.from, nil)
	r.commit.SetAfter(r.commitEvery)
}

func (r *rest) Release(lastBeat sim.Time) {
	g, m, heard := r.group, r.member, lastBeat
	if g.classic != nil {
		heard = max(heard, r.lastCommit)
	}
	if heard > m.heard {
		m.heard, r.sessionEnds = heard, sim.Add(heard, g.sessionTimeout(m))
	}
	m.session.Set(r.sessionEnds)
	r.commit.Stop()

	last := g.rests[len(g.rests)-1]
	last.index, g.rests[r.index] = r.index, last
	g.rests = g.rests[:len(g.rests)-1]
	g.shard.coordinator.rests--
}

func (g *group) rouse() {
	for len(g.rests) > 0 {
		g.rests[len(g.rests)-1].process.Rouse()
	}
}

// TopicsChanged says that Env.Topics has something new.
func (c *Coordinator) TopicsChanged() {
	// The map's order does not matter, as rousing sets only timers that have a rank.
	for _, g := range c.groups {
		if c.rests == 0 {
			return
		}
		g.rouse()
	}
}
