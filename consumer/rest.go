package consumer

import (
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/network"
)

// rest is a shortcut for a client with nothing to do. Once a pass of poll() has
// found nothing, the next finds the same, so its empty fetches, heartbeats and
// auto-commits only repeat. The client stops playing them. When anything is
// about to touch it, it works out where each of them would be.
//
// No result may depend on this: the random scenarios run with and without it.
type rest struct {
	// quietBeats counts the heartbeats since poll() last returned.
	quietBeats int
	// member is set while heartbeats and commits rest too, and not just fetches.
	member protocol.KeptMember
	pulse  pulse
}

// pulse is the schedule of a member's heartbeats.
type pulse struct {
	timer *sim.Timer
	next  sim.Time
	every time.Duration
}

// beatsBeforeRest spares a busy member the cost of resting for a moment. One that
// something else keeps rousing tries once a heartbeat.
const beatsBeforeRest = 2

// sleeper is a Consumer as what its process rouses.
type sleeper Consumer

func (s *sleeper) Rouse() { (*Consumer)(s).rouse() }

// tryRest is called as a pass of poll() goes to sleep.
func (c *Consumer) tryRest() {
	// With auto.commit.interval.ms=0 every pass commits.
	if !c.held.settled || len(c.buffer.chunks) > 0 || !c.member.steady() || c.cfg.AutoCommit && c.commits.due <= c.now() {
		return
	}
	for _, n := range c.nodes {
		if n.failures > 0 || !n.fetcher.whole || n.fetcher.built != c.held.version {
			return
		}
	}
	c.env.Process.Rest((*sleeper)(c))
	for _, n := range c.nodes {
		if n.fetcher.inFlight {
			n.conn.RestFetch()
		}
	}
	if c.rest.quietBeats >= beatsBeforeRest {
		c.rest.quietBeats = beatsBeforeRest - 1
		c.restMember()
	}
}

func (c *Consumer) restMember() {
	beat, habit, regular := c.member.habit()
	// No timeout may come near, and each request has to be back before the next.
	if !regular || beat.timer.Due() != beat.next || beat.next <= c.now() || beat.every <= network.RoundTrip ||
		c.cfg.MaxPollInterval-c.poll.turn <= beat.every || c.coordinator.attempts > 0 {
		return
	}
	habit.FirstBeat, habit.BeatEvery = beat.next, beat.every
	if c.cfg.AutoCommit {
		if c.cfg.AutoCommitInterval <= network.RoundTrip || c.commits.logged != "" {
			return
		}
		habit.Offsets, habit.FirstCommit, habit.CommitEvery = c.consumed(), c.commits.due, c.cfg.AutoCommitInterval
	}
	if c.rest.member = c.coordinator.conn.RestMember(habit); c.rest.member != nil {
		c.rest.pulse = beat
		beat.timer.Stop()
		c.poll.timer.Stop()
	}
}

func (c *Consumer) rouse() {
	var lastPass sim.Time
	for _, n := range c.nodes {
		lastPass = max(lastPass, n.conn.RouseFetch(n.fetcher.timeout))
	}
	if c.rest.member != nil {
		lastPass = max(lastPass, c.rouseMember())
	}
	if lastPass > 0 {
		c.passedAt(lastPass)
	}
}

// rouseMember returns the time of the last pass that a heartbeat's reply or a
// commit would have set off, or zero.
func (c *Consumer) rouseMember() (lastPass sim.Time) {
	conn, pulse := c.coordinator.conn, c.rest.pulse
	beat := lastRound(conn, pulse.timer, pulse.next, pulse.every)
	var commit round
	if c.cfg.AutoCommit {
		commit = lastRound(conn, &c.poll.timer, c.commits.due, c.cfg.AutoCommitInterval)
	}
	var heard sim.Time
	if beat.arrived > 0 {
		heard = beat.arrived + network.Latency
	}
	c.rest.member.Release(heard)
	c.rest.member = nil

	if pulse.timer.Set(pulse.next); beat.returned > 0 {
		c.member.beatReturned(beat.returned, pulse.every)
		lastPass = beat.returned + network.RoundTrip
	}
	if commit.returned > 0 {
		c.commits.due = sim.Add(commit.returned, c.cfg.AutoCommitInterval)
	}
	// What is still on its way goes on the connection in the order of sending.
	if commit.underWay() && commit.sent < beat.sent {
		c.backdateCommit(&commit)
	}
	if beat.underWay() {
		conn.Backdate(beat.sent, c.member.beatAgain)
	}
	if commit.underWay() {
		c.backdateCommit(&commit)
	}
	if c.cfg.AutoCommit {
		c.poll.timer.Set(c.commits.due)
	}
	return max(lastPass, commit.sent)
}

func (c *Consumer) backdateCommit(commit *round) {
	commit.returned = commit.sent
	// With no partitions there is no request.
	if len(c.held.sorted) == 0 {
		c.commits.due = sim.Add(commit.sent, c.cfg.AutoCommitInterval)
		return
	}
	c.coordinator.conn.Backdate(commit.sent, c.autoCommitIfDue)
}

// round says when a repeated request was last sent, and when the last ones were
// sent that have arrived and that have returned. Zero is none.
type round struct{ sent, arrived, returned sim.Time }

func lastRound(conn *network.Conn, timer *sim.Timer, first sim.Time, every time.Duration) round {
	sent := timer.LastMissed(first, every)
	if sent < first {
		return round{}
	}
	r := round{sent: sent}
	if sent > first {
		r.arrived, r.returned = sent-every, sent-every
	}
	if conn.Arrived(sent) {
		r.arrived = sent
	}
	if conn.Returned(sent) {
		r.returned = sent
	}
	return r
}

func (r round) underWay() bool { return r.sent > r.returned }

// passedAt accounts for a pass that found nothing.
func (c *Consumer) passedAt(at sim.Time) {
	p := &c.poll
	if c.catchUp(at); at >= p.turnEnd {
		p.turnEnd = at + p.turn
	}
	p.last, p.firstPass = at, false
}

func (m *classic) steady() bool {
	return m.state == stable && m.rejoin == 0 && !m.join.underWay && m.coordinator.conn != nil
}

func (m *classic) habit() (pulse, protocol.Habit, bool) {
	b := &m.beats
	p := pulse{b.timer, b.next, m.cfg.HeartbeatInterval + heartbeatSlack}
	regular := b.failures == 0 && b.sessionEnds-b.next > p.every && m.cfg.SessionTimeout/2 > p.every
	return p, protocol.Habit{Membership: m.identity(m.id, m.generation)}, regular
}

func (m *classic) beatReturned(sent sim.Time, every time.Duration) {
	b := &m.beats
	b.last, b.next, b.sessionEnds = sent, sent+every, sim.Add(sent+network.RoundTrip, m.cfg.SessionTimeout)
	b.timer.Set(b.next)
}

func (m *classic) beatAgain() {
	m.sendHeartbeat()
	m.beats.timer.Set(m.beats.next)
}

func (m *async) steady() bool {
	return m.state == inGroup && m.checkedIn && !m.pending && len(m.events) == 0
}

func (m *async) habit() (pulse, protocol.Habit, bool) {
	regular := m.coordinator.conn != nil && m.failures == 0 && m.urgent == 0 && !m.busy && m.reported && m.told == m.subscribed.changed
	return pulse{m.timer, m.next, m.next - m.last}, protocol.Habit{Membership: m.identity(m.id, m.epoch), Owned: m.target}, regular
}

func (m *async) beatReturned(sent sim.Time, every time.Duration) {
	m.last, m.next = sent, sent+every
	m.timer.Set(m.next)
}

func (m *async) beatAgain() {
	reply := protocol.ConsumerGroupReply{Epoch: m.epoch, Interval: m.next - m.last - heartbeatSlack, Assignment: m.target}
	m.timer.Stop()
	m.sendHeartbeat().Reply = reply
}
