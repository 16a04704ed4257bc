package simtest

import (
	"fmt"
	"maps"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/run/view"
)

// checkLogReplay reads __consumer_offsets as a user would see it, and compares
// the result with the offsets that the coordinator has in memory.
func (p *play) checkLogReplay() {
	coordinator := p.cluster.Coordinator()
	stored := map[string]int64{}
	for id := range p.watches {
		for _, o := range coordinator.Committed(id) {
			stored[fmt.Sprint(id, ", ", o.TopicPartition)] = o.Offset
			p.applies(logReplay)
		}
	}
	for _, compacted := range []bool{false, true} {
		replayed := replay(coordinator.Records("", 0, compacted), compacted)
		// KafkaJS commits a negative offset to get rid of one that is out of range.
		maps.DeleteFunc(replayed, func(_ string, offset int64) bool { return offset < 0 })
		if !maps.Equal(stored, replayed) {
			p.violate(logReplay, "the coordinator has %v, and its log (compacted: %v) gives %v", stored, compacted, replayed)
		}
	}
}

// replay returns the offset that stands for each key. A compacted log holds
// nothing of an open or aborted transaction, and no markers.
func replay(records []view.OffsetsRecord, compacted bool) map[string]int64 {
	newest := map[string]view.OffsetsRecord{}
	apply := func(r view.OffsetsRecord) {
		if old, ok := newest[r.Key]; !ok || old.Offset < r.Offset {
			newest[r.Key] = r
		}
	}
	type transaction struct {
		partition int32
		id        string
	}
	open := map[transaction][]view.OffsetsRecord{}
	for _, r := range records {
		value, id, transactional := strings.Cut(r.Value, " transactional.id=")
		t := transaction{r.Partition, id}
		switch {
		case r.Type == "EndTxnMarker":
			for _, each := range open[t] {
				if value == "COMMIT" {
					apply(each)
				}
			}
			delete(open, t)
		case r.Type != "OffsetCommit":
		case transactional && !compacted:
			open[t] = append(open[t], r)
		default:
			apply(r)
		}
	}
	offsets := map[string]int64{}
	for key, r := range newest {
		if !r.Tombstone {
			offsets[key], _ = strconv.ParseInt(strings.TrimPrefix(strings.Fields(r.Value)[0], "offset="), 10, 64)
		}
	}
	return offsets
}
