package group_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestWhatAClassicGroupWrites(t *testing.T) {
	w := newWorld(t)
	a, _ := w.pair()
	a.commit(0, 1)
	a.commit(0, 2)
	a.heartbeat()
	log := []string{
		"0 GroupMetadata generation=0 members=[]",
		"1 GroupMetadata generation=1 protocol=range leader=a members=[a: orders-0, orders-2; b: orders-1, orders-3]",
		"2 OffsetCommit offset=1",
		"3 OffsetCommit offset=2",
	}
	w.is("the log", w.log(false), log)
	w.is("the compacted log", w.log(true), []string{log[1], log[3]})
	newest := w.Records("", 2, false)
	w.is("the newest two", []any{newest[0].Key, newest[0].Superseded, newest[1].Superseded}, []any{"billing, orders-0", true, false})
}

func TestAStableGroupSurvivesAFailover(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	a.commit(0, 5)
	partition := w.Describe(billing).OffsetsPartition
	w.Unload(partition, w.step())
	w.wait(time.Hour)
	w.is("a heartbeat without a coordinator", a.heartbeat(), protocol.NotCoordinator)
	w.Load(partition, w.step())
	w.is("a heartbeat during the load", a.heartbeat(), protocol.None)
	w.is("a commit during the load", a.commit(0, 6), protocol.CoordinatorLoadInProgress)
	w.wait(44 * second)
	w.group(protocol.Stable, 1, "a", "b")
	w.is("the offset", a.fetch(0), 5)
	w.is("b's partitions", b.member().Assigned, b.syncing.Reply)
	a.heartbeat()
	w.wait(2 * second)
	w.group(protocol.PreparingRebalance, 1, "a")
}

func TestAFailoverUndoesARebalanceInProgress(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	c := w.client("c")
	c.join()
	a.join()
	b.join()
	c.sync()
	w.failover()
	w.is("the waiting sync", c.syncing.Err, protocol.NotCoordinator)
	w.group(protocol.Stable, 1, "a", "b")
	w.is("the announced generation", w.last(trace.GroupState).Generation, 1)
	w.is("the leader's sync", a.sync(), protocol.IllegalGeneration)
	w.is("the newcomer's heartbeat", c.heartbeat(), protocol.UnknownMemberID)
}

func TestAConsumerGroupResumesItsHandOverAfterAFailover(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	a.beat(2, 4)
	w.wait(second)
	b.beat(3, 0)
	a.beat(2, 2)
	w.failover()
	w.group(protocol.Reconciling, 3, "a", "b")
	b.beat(3, 0)
	a.beat(3, 2)
	b.beat(3, 2)
	w.group(protocol.Stable, 3, "a", "b")
}

func TestCompactionKeepsTheLogAndItsLoadShort(t *testing.T) {
	run := func(cleaner bool) (records int, load time.Duration) {
		w := newWorld(t, "offsets.topic.segment.bytes=1048576", fmt.Sprint("log.cleaner.enable=", cleaner))
		a := w.client("a")
		a.commit(1, 42)
		for i := range int64(60_000) {
			a.commit(0, i)
			w.wait(second)
		}
		start := w.clock.Now()
		w.failover()
		w.is("the offsets", w.Committed(billing), append(at(0, 59_999), at(1, 42)...))
		log := w.log(false)
		w.is("the oldest record", log[0], "0 OffsetCommit offset=42")
		return len(log), w.clock.Now() - start
	}
	all, slow := run(false)
	few, quick := run(true)
	if all != 60_001 || few > all/6 || quick > slow/6 {
		t.Errorf("%d records load in %v; compacted, %d in %v", all, slow, few, quick)
	}
}

func TestASegmentRollsAfterAWeekAndATombstoneLastsADayMore(t *testing.T) {
	w := newWorld(t, "offsets.retention.minutes=1000000")
	a := w.client("a")
	a.commit(0, 1)
	w.DeleteGroup(billing, w.step())
	a.commitInTransaction(1, 2)
	a.endTransaction(true)
	a.commitInTransaction(1, 3)
	a.endTransaction(false)
	a.commitInTransaction(2, 4)
	w.wait(8 * day)
	w.is("records in the active segment", len(w.log(false)), 8)
	a.endTransaction(true)
	w.wait(minute)
	log := []string{
		"1 GroupMetadata null", "2 OffsetCommit null", "3 OffsetCommit offset=2",
		"7 OffsetCommit offset=4 transactional.id=a", "8 EndTxnMarker COMMIT transactional.id=a",
	}
	w.is("the log", w.log(false), log)
	w.wait(day)
	w.is("the log a day later", w.log(false), log[2:])
	w.failover()
	w.is("the offsets", w.Committed(billing), append(at(1, 2), at(2, 4)...))
}

func TestOldRecordsLeaveMemoryButStillCount(t *testing.T) {
	w := newWorld(t, "log.cleaner.enable=false")
	c := w.client("a")
	c.commit(1, 7)
	const commits = 20_000
	offsets := at(0, 0)
	offsets[0].Metadata = strings.Repeat("x", 4000)
	for offsets[0].Offset < commits {
		offsets[0].Offset++
		w.OffsetCommit(&protocol.OffsetCommit{Call: c.call(), Membership: c.Membership, Offsets: offsets})
	}
	kept := w.Records(billing, 0, false)
	w.is("about 32 MB are kept", len(kept) > 7000 && len(kept) < 9000, true)
	w.is("the count", w.CountRecords(billing, false), commits+1)
	w.is("the newest", kept[len(kept)-1].Offset, commits)
	w.failover()
	w.is("the replay", strings.Contains(w.last(trace.CoordinatorLoading).Text.String(), "20,001 records"), true)
	w.is("the first commit", w.offset(1), 7)
	w.is("the last", w.offset(0), commits)
}
