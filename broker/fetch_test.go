package broker

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

func TestAFetchWaitsForARecordOrItsTime(t *testing.T) {
	r := newRig(2, nil)
	f := r.reader(0, 0).send()
	r.wait(time.Second)
	want(t, "empty reply", f.String(), "")
	want(t, "its time", f.answeredAt, 500*time.Millisecond)

	f.Same = true
	want(t, "second fetch", f.send().String(), "waiting")
	r.burst(1, 3, nil)
	want(t, "after a burst", f.String(), "1:0-3")
}

func TestMinBytesCountsPartitionsTogether(t *testing.T) {
	r := newRig(2, nil)
	f := r.reader(0, 0)
	f.MinBytes = 3 * 170
	f.send()
	r.burst(1, 1, nil)
	r.burst(0, 1, nil)
	want(t, "at 340 bytes", f.String(), "waiting")
	r.burst(1, 1, nil)
	want(t, "at 510 bytes", f.String(), "0:0-1 1:0-2")
}

func TestLimitsWorkInWholeBatches(t *testing.T) {
	const batch = 149*109 + 61
	for _, c := range []struct {
		name             string
		total, partition int
		from             int64
		reply            string
	}{
		{"only the first partition's first batch beats the limit", 1 << 20, 1, 0, "0:0-149"},
		{"so it does with limits of zero", 0, 0, 0, "0:0-149"},
		{"a partial batch is no use", 1 << 20, 3*batch - 1, 0, "0:0-298 1:0-298"},
		{"but it counts against fetch.max.bytes", 4*batch - 2, 3*batch - 1, 0, "0:0-298"},
		{"a batch counts whole from its middle", 1 << 20, 2 * batch, 148, "0:148-298 1:0-298"},
	} {
		r := newRig(2, nil)
		r.burst(0, 1000, nil)
		r.burst(1, 1000, nil)
		f := r.reader(c.from, 0)
		f.MaxBytes, f.MaxPartitionBytes = c.total, c.partition
		want(t, c.name, f.send().String(), c.reply)
	}
}

func TestAFetchReadsOneSegmentAndDoesNotWaitInAnOldOne(t *testing.T) {
	r := newRig(1, config.Properties{"segment.ms": "1000"})
	r.burst(0, 5, nil)
	r.wait(time.Second)
	r.burst(0, 5, nil)
	f := r.reader(0)
	f.MinBytes = 1 << 20
	want(t, "reply", f.send().String(), "0:0-5")
}

func TestErrorsEndTheWait(t *testing.T) {
	r := newRig(2, nil)
	want(t, "past the end", r.reader(1).send().String(), "0:OFFSET_OUT_OF_RANGE")
	want(t, "no such partition", r.reader(0, 0, 0).send().String(), "2:UNKNOWN_TOPIC_OR_PARTITION")

	f := r.reader(0, 0).send()
	r.topic.Logs[1].SetLeader(2, 77)
	r.store.Flush()
	want(t, "leader moved", f.String(), "1:NOT_LEADER_OR_FOLLOWER")
	want(t, "its cause", f.Reply[0].Cause, 77)
}

func TestReadCommittedWaitsBehindAnOpenTransaction(t *testing.T) {
	r := newRig(1, nil)
	first, second := r.store.Begin(1), r.store.Begin(1)
	r.burst(0, 1, first)
	r.burst(0, 1, nil)
	r.burst(0, 1, second)
	want(t, "read_uncommitted", r.reader(0).send().String(), "0:0-3")
	f := r.reader(0)
	f.ReadCommitted = true
	want(t, "read_committed", f.send().String(), "waiting")

	first.End(false, 2)
	r.store.Flush()
	want(t, "after the abort", f.String(), "0:0-2")
	l := r.topic.Logs[0]
	want(t, "the open record", l.Record(2).Kind, protocol.Pending)
	second.End(true, 3)
	r.store.Flush()
	for offset, kind := range []protocol.RecordKind{protocol.Aborted, protocol.Data, protocol.Data, protocol.Marker, protocol.Marker} {
		want(t, fmt.Sprint("kind at ", offset), l.Record(int64(offset)).Kind, kind)
	}
	want(t, "last stable offset", l.LastStable(), 5)
}

func TestRepeatedFetchesLeaveNothingBehind(t *testing.T) {
	r := newRig(1, nil)
	readers := []*reader{r.reader(0), r.reader(0), r.reader(0)}
	round := func() {
		for _, f := range readers {
			f.send()
		}
		r.wait(time.Second)
	}
	for range 1000 {
		round()
	}
	want(t, "allocations", testing.AllocsPerRun(100, round), 0)
	if n := len(r.topic.Logs[0].watchers); n > 4*len(readers) {
		t.Errorf("%d watchers for %d readers", n, len(readers))
	}
}

// plainBatch and plainReply restate the fetch rules without indexes or sessions.
type plainBatch struct {
	end   int64
	bytes int
}

func plainReply(logs [][]plainBatch, f *reader) (reply string, enough bool) {
	var parts []string
	left, counted := f.MaxBytes, 0
	for _, p := range slices.SortedFunc(slices.Values(f.Partitions), func(a, b protocol.FetchPartition) int { return int(a.Rank - b.Rank) }) {
		limit, to, held, worth := min(left, f.MaxPartitionBytes), p.Offset, 0, f.MaxPartitionBytes
		for _, b := range logs[p.Partition] {
			if b.end <= p.Offset {
				continue
			}
			if held == 0 && len(parts) == 0 {
				limit, worth = max(limit, b.bytes), max(worth, b.bytes)
			}
			if held += b.bytes; held <= limit {
				to = b.end
			}
		}
		counted += min(held, worth)
		if to > p.Offset {
			parts, left = append(parts, fmt.Sprintf("%d:%d-%d", p.Partition, p.Offset, to)), max(left-min(held, limit), 0)
		}
	}
	return strings.Join(parts, " "), counted >= min(f.MinBytes, f.MaxBytes)
}

func TestSessionsAgreeWithThePlainRules(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r, logs := newRig(3, nil), make([][]plainBatch, 3)
		readers := []*reader{r.reader(0, 0, 0), r.reader(0, 0), r.reader(0)}
		rank := int64(len(logs))
		bytes := rapid.SampledFrom([]int{0, 1, 170, 171, 1000, 20000, 1 << 20})
		for _, f := range readers {
			f.MinBytes, f.MaxBytes, f.MaxPartitionBytes = bytes.Draw(t, "min"), bytes.Draw(t, "max"), bytes.Draw(t, "partition max")
		}
		check := func(f *reader, timedOut bool) {
			reply, enough := plainReply(logs, f)
			if !enough && !timedOut {
				reply = "waiting"
			}
			if f.String() != reply {
				t.Fatalf("reply = %q, want %q", f, reply)
			}
		}
		act := func(timedOut bool, action func()) {
			var waiting []*reader
			for _, f := range readers {
				if f.String() == "waiting" {
					waiting = append(waiting, f)
				}
			}
			action()
			for _, f := range waiting {
				check(f, timedOut)
			}
		}
		t.Repeat(map[string]func(*rapid.T){
			"produce": func(t *rapid.T) {
				p, records := rapid.Int32Range(0, 2).Draw(t, "partition"), rapid.IntRange(1, 149).Draw(t, "records")
				for range rapid.IntRange(1, 40).Draw(t, "batches") {
					logs[p] = append(logs[p], plainBatch{r.topic.Logs[p].End() + int64(records), 61 + 109*records})
					act(false, func() { r.burst(p, records, nil) })
				}
			},
			"wait": func(*rapid.T) { act(true, func() { r.wait(time.Second) }) },
			"fetch": func(t *rapid.T) {
				f := readers[rapid.IntRange(0, 2).Draw(t, "reader")]
				if f.String() == "waiting" {
					return
				}
				for _, got := range f.Reply {
					p := &f.Partitions[got.Index]
					rank++
					p.Offset, p.Rank = got.To, rank
				}
				if f.Same = rapid.Bool().Draw(t, "same"); !f.Same {
					f.Partitions = append(f.Partitions[1:], f.Partitions[0])
					for i, p := range f.Partitions {
						f.Partitions[i].Offset = max(r.topic.Logs[p.Partition].End()-rapid.Int64Range(0, 5000).Draw(t, "lag"), 0)
					}
				}
				check(f.send(), false)
			},
		})
	})
}

func BenchmarkEmptyFetch(b *testing.B) {
	r := newRig(10, nil)
	f := r.reader(make([]int64, 10)...)
	b.ReportAllocs()
	for b.Loop() {
		f.send().Same = true
		r.wait(f.MaxWait)
	}
}

type routeFunc func()

func (f routeFunc) Answered(*protocol.Call) { f() }

func TestTheLongestWaitingFetchIsAnsweredFirst(t *testing.T) {
	r := newRig(1, nil)
	a, b := r.reader(0).send(), r.reader(0).send()
	r.wait(time.Second)
	a.Same, b.Same = true, true
	order := ""
	b.send().Route = routeFunc(func() { order += "b" })
	r.wait(time.Millisecond)
	a.send().Route = routeFunc(func() { order += "a" })
	r.burst(0, 1, nil)
	want(t, "order", order, "ba")
}
