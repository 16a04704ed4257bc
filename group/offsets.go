package group

import (
	"maps"
	"slices"

	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// offsetTable holds a group's committed offsets in memory, by topic and number.
type offsetTable map[string][]*committed

// committed is one partition's entry in an offsetTable.
type committed struct {
	protocol.Offset
	at sim.Time
	// key is its key in the log, and position where the record stands there.
	key      keyID
	position int64
	// cause is the reset, deletion or expiry that left it so, if one did.
	cause sim.EventID
}

func (t offsetTable) find(p protocol.TopicPartition) *committed {
	if row := t[p.Topic]; p.Partition >= 0 && int(p.Partition) < len(row) {
		return row[p.Partition]
	}
	return nil
}

// sorted lists the entries, with or without an offset.
func (t offsetTable) sorted() []*committed {
	var all []*committed
	for _, topic := range slices.Sorted(maps.Keys(t)) {
		for _, c := range t[topic] {
			if c != nil {
				all = append(all, c)
			}
		}
	}
	return all
}

func (c *committed) present() bool { return c.Offset.Offset != protocol.NoOffset }

// entry returns the table's entry for a partition, or nil if the cluster has no such partition.
func (g *group) entry(p protocol.TopicPartition) *committed {
	if c := g.offsets.find(p); c != nil || !g.shard.coordinator.image().has(p) {
		return c
	}
	c := &committed{Offset: protocol.Offset{TopicPartition: p, Offset: protocol.NoOffset}, position: -1}
	c.key = g.shard.log.addKey(key{group: g, kind: offsetCommit, name: p.Topic, partition: p.Partition})
	row := g.offsets[p.Topic]
	row = append(row, make([]*committed, max(int(p.Partition)+1-len(row), 0))...)
	row[p.Partition], g.offsets[p.Topic] = c, row
	return c
}

// load sets the entry from a record of the log.
func (c *committed) load(r *record) {
	c.Offset.Offset, c.HasEpoch, c.at, c.position = r.committed, r.flags&hasEpoch != 0, r.at, r.offset
	metadata, _ := r.value.(commitMetadata)
	if c.Metadata, c.cause = string(metadata), 0; r.flags&tombstone != 0 {
		c.Offset.Offset = protocol.NoOffset
	}
}

func (g *group) store(c *committed, r *record, by *protocol.Client) {
	c.load(r)
	if g.env.OnCommit != nil {
		g.env.OnCommit(protocol.Commit{Group: g.name, Offset: c.Offset, At: g.now(), By: by})
	}
}

// OffsetCommit stores offsets. Kafka checks who commits, but not whether it owns
// the partitions, nor whether the offsets go backwards or exist in the log.
func (c *Coordinator) OffsetCommit(req *protocol.OffsetCommit) {
	g := c.serve(req.Group, &req.Call)
	if g == nil {
		return
	}
	if err := g.checkCommit(&req.Membership, req.Offsets, req.Cause); err != protocol.None {
		g.turnAway(&req.Call, req.Member, err)
		return
	}
	if g.classic != nil {
		switch g.state {
		case protocol.CompletingRebalance:
			req.Respond(protocol.RebalanceInProgress, g.changed)
			return
		case protocol.Stable, protocol.PreparingRebalance:
			g.hear(g.members.byID[req.Member])
		}
	}
	req.Respond(g.commit(req.Offsets, req.From, nil), 0)
}

// checkCommit decides whether the sender may commit, in or out of a transaction.
// A commit from outside creates a group that holds only offsets.
func (g *group) checkCommit(who *protocol.Membership, offsets []protocol.Offset, cause sim.EventID) protocol.ErrorCode {
	switch {
	case !g.exists() && who.Generation >= 0:
		return protocol.GroupIDNotFound
	case !g.exists():
		g.create(protocol.ClassicProtocol, cause)
		return protocol.None
	case who.Generation < 0 && g.state == protocol.Empty:
		return protocol.None
	case g.classic != nil:
		_, err := g.identifyClassic(who)
		return err
	}
	m := g.members.byID[who.Member]
	switch {
	case m == nil:
		return protocol.UnknownMemberID
	case m.mayCommit(who.Generation, offsets):
		return protocol.None
	case m.usesClassic:
		return protocol.IllegalGeneration
	}
	return protocol.StaleMemberEpoch
}

// mayCommit lets an older epoch pass for partitions that the member has held
// ever since, because nobody else can have committed to those.
func (a *assignment) mayCommit(epoch int32, offsets []protocol.Offset) bool {
	return epoch == a.epoch || epoch < a.epoch && !slices.ContainsFunc(offsets, func(o protocol.Offset) bool {
		return !a.holds(o.TopicPartition) || epoch < a.gainedAt[o.TopicPartition]
	})
}

// commit writes one record per partition, inside p's transaction unless p is
// nil. A partition that fails does not stop the others.
func (g *group) commit(offsets []protocol.Offset, by *protocol.Client, p *producer) protocol.ErrorCode {
	err, log := protocol.None, &g.shard.log
	log.beginBatch(g.now())
	for i := range offsets {
		o := &offsets[i]
		c := g.entry(o.TopicPartition)
		switch {
		case c == nil:
			err = protocol.UnknownTopicOrPartition
			continue
		case len(o.Metadata) > g.env.Config.OffsetMetadataMaxBytes:
			err = protocol.OffsetMetadataTooLarge
			continue
		}
		r := record{key: c.key, committed: o.Offset}
		if o.HasEpoch {
			r.flags = hasEpoch
		}
		if o.Metadata != "" {
			r.value = commitMetadata(o.Metadata)
		}
		if p != nil {
			r.producer = p.enlist(g.shard)
		}
		if log.append(&r); p == nil {
			g.store(c, &r, by)
		}
	}
	return err
}

func (g *group) deleteOffset(c *committed, cause sim.EventID) {
	r := record{key: c.key, flags: tombstone}
	g.shard.log.beginBatch(g.now())
	g.shard.log.append(&r)
	g.store(c, &r, nil)
	c.cause = cause
}

// OffsetFetch reads committed offsets, from memory. It has the reader try
// again while a transaction that would change one of them is open.
func (c *Coordinator) OffsetFetch(req *protocol.OffsetFetch) {
	req.Reply = nil
	g := c.serve(req.Group, &req.Call)
	if g == nil {
		return
	}
	if err := g.checkFetch(&req.Membership); err != protocol.None {
		g.turnAway(&req.Call, req.Member, err)
		return
	}
	reply, cause := make([]protocol.Offset, len(req.Partitions)), sim.EventID(0)
	for i, p := range req.Partitions {
		switch entry := g.offsets.find(p); {
		case entry == nil:
			reply[i] = protocol.Offset{TopicPartition: p, Offset: protocol.NoOffset}
		case g.unstable(entry):
			req.Respond(protocol.UnstableOffsetCommit, 0)
			return
		default:
			reply[i], cause = entry.Offset, max(cause, entry.cause)
		}
	}
	req.Reply = reply
	req.Respond(protocol.None, cause)
}

// checkFetch applies only to clients of the consumer protocol, which alone say
// who they are when they read offsets.
func (g *group) checkFetch(who *protocol.Membership) protocol.ErrorCode {
	if g.consumer == nil || who.Member == "" || who.Generation <= 0 {
		return protocol.None
	}
	switch m := g.members.byID[who.Member]; {
	case m == nil:
		return protocol.UnknownMemberID
	case !m.usesClassic && m.epoch != who.Generation:
		return protocol.StaleMemberEpoch
	}
	return protocol.None
}

// Committed returns a group's committed offsets, sorted.
func (c *Coordinator) Committed(group string) []protocol.Offset {
	var offsets []protocol.Offset
	if g := c.groups[group]; g != nil {
		for _, entry := range g.offsets.sorted() {
			if entry.present() {
				offsets = append(offsets, entry.Offset)
			}
		}
	}
	return offsets
}

// CommittedOffset returns one committed offset, or protocol.NoOffset.
func (c *Coordinator) CommittedOffset(group string, p protocol.TopicPartition) int64 {
	if g := c.groups[group]; g != nil {
		if entry := g.offsets.find(p); entry != nil {
			return entry.Offset.Offset
		}
	}
	return protocol.NoOffset
}
