package group_test

import (
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestCommitsAreNotCheckedForOwnerOrDirection(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	b.commit(1, 100)
	w.is("a's commit to b's partition", a.commit(1, 3), protocol.None)
	w.is("the offset", b.fetch(1), 3)
	w.is("who the observer says committed", w.commits[0].By, "a")
	w.is("a partition without a commit", b.fetch(2), protocol.NoOffset)
	w.is("a partition that does not exist", a.commit(4, 1), protocol.UnknownTopicOrPartition)

	req := &protocol.OffsetCommit{Call: a.call(), Membership: a.Membership, Offsets: at(1, 4)}
	req.Offsets[0].Metadata = strings.Repeat("x", 4097)
	w.OffsetCommit(req)
	w.is("too much metadata", req.Err, protocol.OffsetMetadataTooLarge)
}

func TestOutsidersNeedAnEmptyGroup(t *testing.T) {
	w := newWorld(t)
	a, outsider := w.client("a"), w.client("c")
	w.is("deleting no group", w.DeleteGroup(billing, w.step()), protocol.GroupIDNotFound)
	w.is("a commit to no group", outsider.commit(0, 1), protocol.None)
	w.form(a)
	w.is("a commit", outsider.commit(0, 2), protocol.UnknownMemberID)
	w.is("a reset", w.SetOffsets(billing, at(0, 2), w.step()), protocol.NonEmptyGroup)
	w.is("a deletion", w.DeleteGroup(billing, w.step()), protocol.NonEmptyGroup)
	a.leave()
	w.is("a reset", w.SetOffsets(billing, at(0, 2), w.step()), protocol.None)
	w.is("the offsets", w.Committed(billing), at(0, 2))
	w.is("a deletion", w.DeleteGroup(billing, w.step()), protocol.None)
	w.is("the log", w.log(true), []string{"4 GroupMetadata null", "5 OffsetCommit null"})
	w.form(a)
	w.group(protocol.Stable, 1, "a")
}

func shortRetention(t *testing.T) *world {
	return newWorld(t, "offsets.retention.minutes=1", "offsets.retention.check.interval.ms=10000")
}

func TestAClassicGroupsOffsetsExpireCountingFromEmpty(t *testing.T) {
	w := shortRetention(t)
	a := w.client("a")
	w.form(a)
	a.commit(0, 5)
	w.keepAlive(5*minute, a)
	a.leave()
	w.is("when the commit is due", w.Records(billing, 2, false)[0].Expires.Round(second), 6*minute+3*second)
	w.wait(66 * second)
	w.is("the offset, overdue but not yet checked", w.offset(0), 5)
	w.wait(second)
	w.is("the offset", w.offset(0), protocol.NoOffset)
	w.is("what the observer heard", w.commits[0].Offset.Offset, protocol.NoOffset)
	w.group(protocol.Dead, 0)
}

func TestAConsumerGroupsOffsetsExpireCountingFromTheCommit(t *testing.T) {
	w := shortRetention(t)
	a := w.client("a")
	a.beat(2, 4)
	a.commit(0, 5)
	for range 3 {
		w.wait(31 * second)
		a.beat(2, 4)
	}
	w.is("the offset", w.offset(0), 5)
	a.send(protocol.LeaveEpoch)
	w.wait(time.Hour)
	w.is("the expiry", w.last(trace.OffsetsExpired).At, 100*second)
}

func TestTheCheckSparesAGroupThatSomeoneIsJoining(t *testing.T) {
	w := shortRetention(t)
	w.client("a").askToJoin()
	w.wait(44 * second)
	w.group(protocol.Empty, 0)
	w.wait(6 * second)
	w.group(protocol.Dead, 0)
}

func TestAnUnsubscribedTopicExpiresInAStableGroup(t *testing.T) {
	w := shortRetention(t)
	a := w.client("a")
	a.topics = []string{"refunds"}
	w.form(a)
	w.keepAlive(30*second, a)
	a.commit(0, 5)
	w.keepAlive(2*minute, a)
	w.is("the expiry", w.last(trace.OffsetsExpired).At, 100*second)
	w.group(protocol.Stable, 1, "a")
}

func TestTransactionalOffsetsCountOnlyOnceCommitted(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	a.commitInTransaction(0, 5)
	w.is("reading the partition", b.fetch(0), protocol.UnstableOffsetCommit)
	w.is("reading another", b.fetch(1), protocol.NoOffset)
	a.endTransaction(false)
	w.is("after the abort", b.fetch(0), protocol.NoOffset)

	a.join()
	b.join()
	w.is("a commit before the sync", a.commitInTransaction(0, 6), protocol.None)
	a.sync()
	w.failover()
	w.is("reading after a failover", b.fetch(0), protocol.UnstableOffsetCommit)
	a.endTransaction(true)
	w.is("after the commit", b.fetch(0), 6)

	a.commitInTransaction(0, 7)
	b.commit(0, 8)
	a.endTransaction(true)
	w.is("the later record", b.fetch(0), 8)
	w.failover()
	w.is("the same after a replay", b.fetch(0), 8)

	a.Generation--
	w.is("a zombie", a.commitInTransaction(0, 9), protocol.IllegalGeneration)
}

func TestAnOpenTransactionKeepsItsOffsetFromExpiring(t *testing.T) {
	w := shortRetention(t)
	a := w.client("a")
	a.commit(0, 1)
	a.commitInTransaction(0, 2)
	w.wait(5 * minute)
	w.is("the offset", w.offset(0), 1)
	a.endTransaction(false)
	w.wait(10 * second)
	w.is("the offset", w.offset(0), protocol.NoOffset)
}

func TestDeletingAGroupDiscardsItsOpenTransaction(t *testing.T) {
	w := newWorld(t)
	a := w.client("a")
	a.commitInTransaction(0, 2)
	w.DeleteGroup(billing, w.step())
	a.endTransaction(true)
	w.failover()
	w.is("the offset", a.fetch(0), protocol.NoOffset)
}
