package broker

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/sim"
)

func TestRetentionByTimeTakesWholeSegmentsAtTheCheck(t *testing.T) {
	r := newRig(1, config.Properties{"retention.ms": "60000", "segment.ms": "150000"})
	l := r.topic.Logs[0]
	for minute := range 5 {
		r.RunUntil(time.Duration(minute) * time.Minute)
		r.burst(0, 1, nil)
	}
	r.RunUntil(5 * time.Minute)
	want(t, "start before the first check", l.Start(), 0)
	r.wait(0)
	want(t, "start after it, with the newest record just 60 s old", l.Start(), 3)
	r.wait(5 * time.Minute)
	want(t, "start once the active segment is old too", l.Start(), 5)
	want(t, "next check of an empty log", r.Next(), sim.Never)

	want(t, "setting", r.events[0].Setting.Name, "retention.ms")
	want(t, "text", r.events[0].Text.String(), "Retention deletes 3 records from orders-0, because they are older than 60 s")
	f := r.reader(2).send()
	want(t, "fetch", f.String(), "0:OFFSET_OUT_OF_RANGE")
	want(t, "its cause", f.Reply.Partitions[0].Cause, r.events[0].ID)
	want(t, "what deleted offset 3", l.deletedBy(3), r.events[1].ID)
	want(t, "a deleted record's time", l.Record(2).Timestamp, 2*time.Minute)
}

func TestRetentionBySizeKeepsAtLeastTheLimit(t *testing.T) {
	r := newRig(1, config.Properties{"retention.bytes": "2000000", "segment.bytes": "1048576"})
	r.burst(0, 40000, nil)
	r.wait(5 * time.Minute)
	// A segment holds 64 batches of 149 records; the log has 4.4 MB.
	want(t, "start", r.topic.Logs[0].Start(), 2*64*149)
	want(t, "setting", r.events[0].Setting.Name, "retention.bytes")
}

func TestChecksThatWouldFindNothingAreNotRun(t *testing.T) {
	r := newRig(1, nil)
	r.burst(0, 1, nil)
	want(t, "first check", r.Next(), 7*24*time.Hour+5*time.Minute)

	r = newRig(1, config.Properties{"retention.ms": "-1"})
	r.burst(0, 1, nil)
	want(t, "first check without a limit", r.Next(), sim.Never)
}

func TestOnlyAPolicyWithDeleteHasRetention(t *testing.T) {
	for policy, start := range map[string]int64{"delete": 5, "compact,delete": 5, "compact": 0, "": 0} {
		for _, limit := range []string{"retention.ms", "retention.bytes"} {
			r := newRig(1, config.Properties{"cleanup.policy": policy, limit: "0"})
			r.burst(0, 5, nil)
			r.wait(time.Hour)
			want(t, "start with "+limit+" and the policy "+policy, r.topic.Logs[0].Start(), start)
		}
	}
}
