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
// compacted set it leaves out what a full compaction would drop.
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

// browse returns, in any order, records among which are the newest limit.
func (l *offsetsLog) browse(only *group, limit int, compacted bool) []record {
	var found, decoded []record
	wanted := func(r *record) bool { return only == nil || l.keys[r.key].group == only }
	if compacted {
		for i := range l.keys {
			if r := l.keys[i].newest(); r.offset >= 0 && wanted(&r) {
				found = append(found, r)
			}
		}
		return found
	}
	for _, s := range slices.Backward(l.segments) {
		for _, b := range slices.Backward(s.blocks) {
			if only != nil && b.groups&only.bit == 0 {
				continue
			}
			decoded = b.decode(decoded[:0])
			for i := len(decoded) - 1; i >= 0; i-- {
				if wanted(&decoded[i]) {
					found = append(found, decoded[i])
					if len(found) == limit {
						return found
					}
				}
			}
		}
	}
	return found
}

func (s *shard) describe(r *record) view.OffsetsRecord {
	k := &s.log.keys[r.key]
	d := view.OffsetsRecord{
		Partition: s.partition, Offset: r.offset, At: r.at, Type: string(k.kind), Group: k.group.name, Key: k.group.name,
		Tombstone: r.flags&tombstone != 0, Superseded: k.newest().offset > r.offset, Expires: sim.Never,
	}
	if k.kind == offsetCommit {
		d.Key += ", " + k.topicPartition().String()
		if entry := k.entry(); entry.position == r.offset {
			d.Expires = k.group.expiry(entry)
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
