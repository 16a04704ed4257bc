package group

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// Records returns the newest records of __consumer_offsets, oldest first: a
// group's, or all if group is empty. A limit of zero or less is no limit. With
// compacted set it leaves out what a full compaction would drop. Otherwise it
// reaches back only as far as mostBlockMemory allows.
func (c *Coordinator) Records(group string, limit int, compacted bool) []view.OffsetsRecord {
	if limit <= 0 {
		limit = math.MaxInt
	}
	only := c.groups[group]
	if group != "" && only == nil {
		return nil
	}
	type found struct {
		*shard
		record
	}
	var all []found
	for _, s := range c.shards {
		if only == nil || only.shard == s {
			for _, r := range s.log.browse(only, limit, compacted) {
				all = append(all, found{s, r})
			}
		}
	}
	slices.SortFunc(all, func(a, b found) int {
		return cmp.Or(cmp.Compare(a.at, b.at), cmp.Compare(a.partition, b.partition), cmp.Compare(a.offset, b.offset))
	})
	all = all[max(len(all)-limit, 0):]
	records := make([]view.OffsetsRecord, len(all))
	for i, f := range all {
		records[i] = f.describe(&f.record)
	}
	return records
}

// CountRecords returns how many records of __consumer_offsets are a group's,
// or how many a full compaction would leave.
func (c *Coordinator) CountRecords(group string, compacted bool) int {
	g := c.groups[group]
	if g == nil {
		return 0
	}
	log := &g.shard.log
	if compacted {
		return len(log.browse(g, math.MaxInt, true))
	}
	records := 0
	for _, s := range []*segment{&log.closed, &log.active} {
		if g.index < len(s.byGroup) {
			records += int(s.byGroup[g.index])
		}
	}
	return records
}

// browse returns, in any order, records among which are the newest limit.
func (l *offsetsLog) browse(only *group, limit int, compacted bool) []record {
	var found, decoded []record
	wanted := func(r *record) bool { return only == nil || l.keys[r.key].group == only }
	if compacted {
		for _, r := range l.whole.newest {
			if r.offset >= 0 && wanted(&r) {
				found = append(found, r)
			}
		}
		return found
	}
	for _, b := range slices.Backward(slices.Concat(l.closed.blocks, l.active.blocks)) {
		if only != nil && b.groups&only.bit() == 0 {
			continue
		}
		decoded = b.decode(decoded[:0])
		for _, r := range slices.Backward(decoded) {
			if wanted(&r) {
				found = append(found, r)
			}
			if len(found) == limit {
				return found
			}
		}
	}
	return found
}

func (s *shard) describe(r *record) view.OffsetsRecord {
	k, newest := &s.log.keys[r.key], s.log.whole.newest[r.key].offset
	d := view.OffsetsRecord{
		Partition: s.partition, Offset: r.offset, At: r.at, Type: string(k.kind), Group: k.group.name, Key: k.group.name,
		Tombstone: r.flags&tombstone != 0, Superseded: newest > r.offset, Expires: sim.Never,
	}
	if k.kind == offsetCommit {
		d.Key += ", " + k.topicPartition().String()
		if newest == r.offset {
			d.Expires = k.group.expiry(k.entry())
		}
	} else if k.name != "" {
		d.Key += ", " + k.name
	}
	switch {
	case d.Tombstone:
		d.Value = "null"
	case r.flags&commitMarker != 0:
		d.Value = "COMMIT"
	case r.flags&abortMarker != 0:
		d.Value = "ABORT"
	case k.kind != offsetCommit:
		d.Value = r.value.String()
	case r.value != nil:
		d.Value = fmt.Sprintf("offset=%d %s", r.committed, r.value)
	default:
		d.Value = fmt.Sprintf("offset=%d", r.committed)
	}
	if r.producer != 0 {
		d.Value += " transactional.id=" + s.producers[r.producer-1]
	}
	return d
}
