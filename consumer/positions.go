package consumer

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// positions finds where to start reading: the committed offset if there is
// one, and only otherwise auto.offset.reset.
type positions struct {
	// asking is set while an OffsetFetch is in flight.
	asking   bool
	attempts int
	allowed  sim.Time
	// failure waits to be thrown by poll().
	failure *client.Failure
}

// updatePositions is poll()'s updateFetchPositions. It reports whether it is
// waiting for committed offsets.
func (c *Consumer) updatePositions() (waiting bool) {
	if c.held.settled {
		return false
	}
	var missing []*partition
	settled := true
	for _, p := range c.held.sorted {
		settled = settled && p.state == fetching
		if p.state == initializing {
			missing = append(missing, p)
		}
	}
	if c.held.settled = settled; settled {
		return false
	}
	c.askLeaders(awaitValidation, c.validate)
	switch {
	case len(missing) == 0:
	case c.cfg.GroupID == "":
		c.resetMissing(missing, 0)
	default:
		c.fetchCommitted(missing)
		return true
	}
	c.askLeaders(awaitReset, c.listOffsets)
	return false
}

func (c *Consumer) fetchCommitted(parts []*partition) {
	s := &c.positions
	if s.asking || !c.coordinatorReady() || c.notYet(s.allowed) {
		return
	}
	req := &protocol.OffsetFetch{Membership: c.outsider(), Partitions: namesOf(parts)}
	if who, _ := c.member.committer(); c.cfg.Protocol == protocol.ConsumerProtocol && who.Generation > 0 {
		req.Membership = who
	}
	req.Cause, s.asking = parts[0].cause, true
	c.askCoordinator(req, c.cfg.RequestTimeout, func() {
		s.asking = false
		if req.Err == protocol.None {
			s.attempts = 0
			c.startFromCommitted(parts, req)
		} else {
			s.allowed = sim.Add(c.now(), c.retryBackoff(s.attempts))
			s.attempts++
		}
		c.positionsArrived()
	})
}

func (c *Consumer) startFromCommitted(parts []*partition, req *protocol.OffsetFetch) {
	var found, missing []*partition
	for i, p := range parts {
		committed := req.Reply[i]
		switch {
		case p.gone || p.state != initializing:
		case committed.Offset == protocol.NoOffset:
			missing = append(missing, p)
		default:
			p.offset, p.hasEpoch, p.startedFrom = committed.Offset, committed.HasEpoch, committed
			if c.held.move(p, fetching); p.hasEpoch {
				p.state = awaitValidation
			}
			found = append(found, p)
		}
	}
	c.announce(trace.Event{Kind: trace.Position}, "%s starts from the group's committed offsets: %s", found)
	c.resetMissing(missing, req.ReplyCause)
}

// resetMissing applies auto.offset.reset to partitions with no committed offset.
func (c *Consumer) resetMissing(parts []*partition, cause sim.EventID) {
	if len(parts) > 0 && c.cfg.AutoOffsetReset.Strategy == config.NoReset {
		c.positions.failure = &client.Failure{
			Exception: protocol.NoOffsetForPartitionException,
			Reason:    trace.Say("there is no committed offset for %s, and auto.offset.reset is none", trace.Partitions(namesOf(parts))),
			Cause:     parts[0].cause,
			Setting:   c.resetSetting(),
			Advice:    trace.Say("Commit a starting offset first, or choose earliest or latest"),
		}
		return
	}
	for _, p := range parts {
		p.reset, p.why, p.cause = c.cfg.AutoOffsetReset, "has no committed offset", cmp.Or(cause, p.cause)
		c.held.move(p, awaitReset)
	}
}

// positionsArrived carries on after a lookup. The KIP-848 client's background
// thread goes from committed offsets to resets to fetching by itself.
func (c *Consumer) positionsArrived() {
	if c.cfg.Protocol == protocol.ConsumerProtocol && c.closer == nil {
		c.askLeaders(awaitReset, c.listOffsets)
		c.sendFetches()
	}
	c.replied()
}

// askLeaders sends one request per leader for the partitions in a state.
func (c *Consumer) askLeaders(state fetchState, ask func(*node, []*partition)) {
	var due []*partition
	for _, p := range c.held.sorted {
		switch {
		case p.state != state || c.notYet(p.askAgain):
		case p.leader == protocol.NoBroker:
			c.requestMetadata()
		case !c.notYet(c.node(p.leader).reconnect):
			due = append(due, p)
		}
	}
	for len(due) > 0 {
		var same, rest []*partition
		for _, p := range due {
			if p.leader == due[0].leader && (state != awaitReset || p.reset == due[0].reset) {
				p.askAgain = sim.Add(c.now(), max(c.cfg.RequestTimeout, shortestWait))
				same = append(same, p)
			} else {
				rest = append(rest, p)
			}
		}
		ask(c.node(same[0].leader), same)
		due = rest
	}
}

func (c *Consumer) lookupFailed(parts []*partition) {
	for _, p := range parts {
		p.askAgain = c.soon()
	}
	c.requestMetadata()
}

func (c *Consumer) validate(n *node, parts []*partition) {
	req := &protocol.OffsetForLeaderEpoch{Partitions: namesOf(parts)}
	c.send(n, req, func() {
		if req.Err != protocol.None {
			c.lookupFailed(parts)
		}
		for _, p := range parts {
			if req.Err == protocol.None && p.state == awaitValidation {
				c.held.move(p, fetching)
			}
		}
		c.replied()
	})
}

func (c *Consumer) listOffsets(n *node, parts []*partition) {
	reset := parts[0].reset
	req := &protocol.ListOffsets{Partitions: namesOf(parts), Timestamp: protocol.Latest, ReadCommitted: c.cfg.ReadCommitted}
	switch reset.Strategy {
	case config.Earliest:
		req.Timestamp = protocol.Earliest
	case config.ByDuration:
		req.Timestamp = c.now() - reset.Duration
	}
	c.send(n, req, func() {
		if req.Err == protocol.None {
			c.applyReset(parts, reset, req.Reply)
		} else {
			c.lookupFailed(parts)
		}
		c.positionsArrived()
	})
}

func (c *Consumer) applyReset(parts []*partition, reset config.OffsetReset, offsets []int64) {
	var done []*partition
	for i, p := range parts {
		// With no record that recent, by_duration asks again after request.timeout.ms.
		if !p.gone && p.state == awaitReset && p.reset == reset && offsets[i] != protocol.NoOffset {
			p.offset, p.hasEpoch = offsets[i], false
			c.held.move(p, fetching)
			done = append(done, p)
		}
	}
	for len(done) > 0 {
		why := done[0].why
		same := slices.DeleteFunc(slices.Clone(done), func(p *partition) bool { return p.why != why })
		done = slices.DeleteFunc(done, func(p *partition) bool { return p.why == why })
		c.announceReset(same, reset, why)
	}
}

func (c *Consumer) announceReset(parts []*partition, reset config.OffsetReset, why string) {
	if why == "" {
		c.announce(trace.Event{Kind: trace.Seek}, "%s seeks to %s", parts)
		return
	}
	e := trace.Event{Kind: trace.OffsetReset, Setting: c.resetSetting()}
	where := "a point in time"
	switch reset.Strategy {
	case config.Earliest:
		where = "the beginning"
	case config.Latest:
		where = "the end"
		if slices.ContainsFunc(parts, func(p *partition) bool { return p.offset > 0 }) {
			e.Advice = trace.Say("Set auto.offset.reset=earliest to read what is already in the log")
		}
	}
	c.announce(e, "%s "+why+", so it starts from "+where+": %s", parts)
}

func (c *Consumer) resetSetting() trace.Setting {
	const name = "auto.offset.reset"
	return trace.Setting{Name: name, Value: cmp.Or(c.cfg.Explicit[name], string(c.cfg.AutoOffsetReset.Strategy))}
}

// announce emits an event about new positions, which becomes their cause. The
// format takes the consumer's name and the positions.
func (c *Consumer) announce(e trace.Event, format string, parts []*partition) {
	if len(parts) == 0 {
		return
	}
	for _, p := range parts {
		e.Cause = max(e.Cause, p.cause)
		e.Offsets = append(e.Offsets, protocol.Offset{TopicPartition: p.TopicPartition, Offset: p.offset})
	}
	e.Partitions, e.Text = namesOf(parts), trace.Say(format, c.name, offsetList(e.Offsets))
	id := c.emit(e)
	for _, p := range parts {
		p.cause = id
	}
}

// offsetList writes positions for a sentence, and cuts a long list short.
type offsetList []protocol.Offset

func (l offsetList) String() string {
	return wording.Abridge(l, ", ", func(o protocol.Offset) string { return fmt.Sprintf("%s at %d", o.TopicPartition, o.Offset) })
}
