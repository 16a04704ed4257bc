package consumer_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// says checks the sentence of the latest event of a kind.
func (w *world) says(kind trace.Kind, want string) {
	w.Helper()
	w.is("the "+string(kind)+" event", w.last(kind).Text, want)
}

func TestCallbacksAreToldInWords(t *testing.T) {
	w := polling(t)
	w.rebalance(1, nil)
	w.announceRebalance()
	w.says(trace.Assigned, "a is assigned nothing")
	w.rebalance(2, orders(0))
	w.says(trace.Revoked, "a has nothing to give up")
	w.announceRebalance()
	w.says(trace.Assigned, "a is assigned orders-0")
	w.askedToJoin()
	w.says(trace.Revoked, "a gives up orders-0")

	w = stable(t, cooperative)
	w.announceRebalance()
	w.follow(w.askedToJoin(), 2)
	refuse[*protocol.SyncGroup](w, protocol.RebalanceInProgress)
	w.rebalance(3, orders(0, 1))
	w.wait(moment)
	w.says(trace.RejoinNeeded, "a misses generation 2: another rebalance began before it had its assignment")
	w.says(trace.Assigned, "a is assigned nothing new, and keeps orders-0, orders-1")
}

func TestOneRebalanceIsToldOfOnce(t *testing.T) {
	w := stable(t)
	w.getBusy()
	w.announceRebalance()
	w.announceRebalance()
	w.wait(moment)
	w.is("events", w.happened(trace.RejoinNeeded), 1)
}

func TestTheLeaderSaysWhichTopicChanged(t *testing.T) {
	w := newWorld(t, "metadata.max.age.ms=20000")
	w.subscribe("orders", "refunds")
	w.poll()
	w.lead(w.askedToJoin(), 1)
	w.sync(nil)
	w.topics["refunds"] = 2
	w.askedToJoin()
	w.says(trace.RejoinNeeded, "a, the leader, learns from its metadata that refunds has 2 partitions")
}

func TestAPollTimeoutSaysWhetherTheMemberLeaves(t *testing.T) {
	for _, c := range []struct {
		settings []string
		leaves   bool
	}{{nil, true}, {[]string{static}, false}, {[]string{static, kip848}, true}} {
		w := stable(t, append(c.settings, "max.poll.interval.ms=6000")...)
		w.getBusy()
		w.wait(minute)
		w.is(fmt.Sprint("leaving with ", c.settings), strings.HasSuffix(w.last(trace.PollTimeout).Text.String(), "it leaves the group"), c.leaves)
	}
}

func TestNewPositionsAreToldWithTheirReason(t *testing.T) {
	w := assigned(t, "auto.offset.reset=latest")
	w.commitFor(0, 0)
	w.ends[1] = 4
	w.poll()
	w.wait(2 * second)
	w.says(trace.Position, "a starts from the group's committed offsets: orders-0 at 0")
	w.says(trace.OffsetReset, "a has no committed offset, so it starts from the end: orders-1 at 4")
	w.is("the advice", w.last(trace.OffsetReset).Advice, "Set auto.offset.reset=earliest to read what is already in the log")
	w.Seek(orders(0)[0], 0, w.step())
	w.says(trace.Seek, "a seeks to orders-0 at 0")
	w.Seek(orders(0)[0], 0, 0)
	w.Seek(orders(1)[0], client.End, w.step())
	w.wait(2 * second)
	w.says(trace.Seek, "a seeks to orders-1 at 4")
	w.is("seeks told of", w.happened(trace.Seek), 2)

	for reset, start := range map[string]int64{"latest": 0, "earliest": 4} {
		w = assigned(t, "auto.offset.reset="+reset)
		w.starts[0], w.ends[0] = start, start
		w.poll()
		w.wait(second)
		w.is("the advice when nothing is passed over", w.last(trace.OffsetReset).Advice, "")
		w.is("starts from a commit", w.happened(trace.Position), 0)
	}
}

func TestARefusedCommitGivesItsTrueReason(t *testing.T) {
	reasonFor := func(w *world, err protocol.ErrorCode) string {
		w.getBusy()
		w.commitSync()
		refuse[*protocol.OffsetCommit](w, err)
		w.wait(moment)
		return w.failure.Reason.String()
	}
	for err, reason := range map[protocol.ErrorCode]string{
		protocol.UnknownMemberID:        "the coordinator no longer counts it as a member",
		protocol.IllegalGeneration:      "the group is no longer at generation 1",
		protocol.StaleMemberEpoch:       "its member epoch is out of date",
		protocol.RebalanceInProgress:    "the group is waiting for its leader's assignment",
		protocol.OffsetMetadataTooLarge: "the commit's metadata is longer than the broker's offset.metadata.max.bytes",
		protocol.FencedInstanceID:       "Another process has taken over its group.instance.id",
	} {
		w := stable(t, byHand)
		w.is("the reason", reasonFor(w, err), reason)
	}
	w := assigned(t, byHand)
	w.poll()
	w.wait(second)
	w.is("the reason", strings.HasPrefix(reasonFor(w, protocol.UnknownMemberID), "it uses assign()"), true)
}

func TestAClientShowsWhereItStands(t *testing.T) {
	stands := func(w *world, state view.ClientState, timed bool) {
		w.Helper()
		v := w.View()
		w.is("the state", v.State, state)
		w.is("whether the poll timer runs", v.PollDeadline != sim.Never, timed)
	}
	stands(assigned(t), view.Standalone, false)
	stands(polling(t), view.Unjoined, false)

	w := stable(t, byHand)
	stands(w, view.InGroup, true)
	w.getBusy()
	refuse[*protocol.Heartbeat](w, protocol.UnknownMemberID)
	w.wait(moment)
	stands(w, view.Evicted, false)
	w.poll()
	stands(w, view.Joining, false)
	w.getBusy()
	w.close()
	stands(w, view.Unjoined, false)

	w = stable(t, kip848)
	stands(w, view.InGroup, true)
	w.getBusy()
	refuse[heartbeat848](w, protocol.UnknownMemberID)
	w.wait(moment)
	stands(w, view.Evicted, false)
}
