package group_test

import (
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/group"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestGroupsLiveWhereKafkaPutsThem(t *testing.T) {
	data, err := os.ReadFile("../broker/testdata/hashing.json")
	if err != nil {
		t.Fatal(err)
	}
	var kafka struct {
		Groups []struct {
			Group     string
			Partition int32
		}
	}
	if err := json.Unmarshal(data, &kafka); err != nil || len(kafka.Groups) == 0 {
		t.Fatalf("%d groups, %v", len(kafka.Groups), err)
	}
	for _, c := range kafka.Groups {
		if got := group.PartitionFor(c.Group, 50); got != c.Partition {
			t.Errorf("%q is in partition %d, want %d", c.Group, got, c.Partition)
		}
	}
}

func TestALoneMemberJoinsLeavesAndJoins(t *testing.T) {
	w := newWorld(t)
	a := w.client("a")
	w.is("the first answer", a.askToJoin(), protocol.MemberIDRequired)
	w.is("a UUID after the client id", regexp.MustCompile(`^a-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`).MatchString(string(a.Member)), true)
	w.group(protocol.Empty, 0)
	w.is("the second answer", a.askToJoin(), waiting)
	w.group(protocol.PreparingRebalance, 0, "a")
	w.wait(3 * second)
	w.group(protocol.CompletingRebalance, 1, "a")
	a.sync()
	w.is("the assignment", a.syncing.Reply, orders(0, 1, 2, 3))
	a.leave()
	w.group(protocol.Empty, 2)
	w.form(a)
	w.group(protocol.Stable, 3, "a")
}

func TestTheInitialDelayRunsInWholeWindows(t *testing.T) {
	for _, c := range []struct {
		joins         []time.Duration
		maxPoll, ends time.Duration
	}{
		{[]time.Duration{0}, minute, 3 * second},
		{[]time.Duration{0, second}, minute, 6 * second},
		{[]time.Duration{0, second, 4 * second}, minute, 9 * second},
		{[]time.Duration{0, second, 4 * second, 6500 * time.Millisecond}, 7 * second, 7 * second},
	} {
		w := newWorld(t)
		for _, when := range c.joins {
			w.wait(when - w.clock.Now())
			m := w.client("m")
			m.maxPoll = c.maxPoll
			m.join()
		}
		w.is("the wait", w.Describe(billing).Waits[0].For, view.InitialDelay)
		w.wait(6 * second)
		w.is("the end of the join phase", w.last(trace.GroupState).At, c.ends)
	}
}

func TestANewcomerMakesTheOthersRejoin(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	c := w.client("c")
	c.join()
	w.is("a's heartbeat", a.heartbeat(), protocol.RebalanceInProgress)
	w.is("a commit before rejoining", a.commit(0, 5), protocol.None)
	w.is("a's join", a.join(), waiting)
	w.is("whom the group waits for", w.Describe(billing).Waits[0].Consumer, "b")
	w.is("the last join", b.join(), protocol.None)
	w.is("the members that the leader sees", len(a.joining.Reply.Members), 3)
	w.is("the members that a follower sees", len(b.joining.Reply.Members), 0)

	w.is("a heartbeat before the sync", b.heartbeat(), protocol.None)
	w.is("a commit before the sync", b.commit(1, 5), protocol.RebalanceInProgress)
	w.is("a follower's sync", b.sync(), waiting)
	a.sync()
	w.is("b's share", b.syncing.Reply, orders(1))
	w.is("a late sync", c.sync(), protocol.None)
	w.group(protocol.Stable, 2, "a", "b", "c")

	b.Generation = 1
	w.is("a commit from the old generation", b.commit(1, 6), protocol.IllegalGeneration)
}

func TestANewRebalanceFailsWaitingSyncs(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	a.join()
	b.join()
	b.sync()
	w.client("c").join()
	w.is("b's sync", b.syncing.Err, protocol.RebalanceInProgress)
	w.is("the leader's sync", a.sync(), protocol.RebalanceInProgress)
}

func TestOnlyAChangeOrTheLeaderRestartsAStableGroup(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	b.Generation = protocol.NoGeneration
	w.is("a follower's repeated join", b.join(), protocol.None)
	w.group(protocol.Stable, 1, "a", "b")
	a.Generation = protocol.NoGeneration
	w.is("the leader's repeated join", a.join(), waiting)
}

func TestASilentMemberExpiresASessionAfterItsLastCommit(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	w.keepAlive(10*second, a)
	b.commit(1, 7)
	silenced := w.step()
	w.trace.Silence(b.from, silenced)
	w.keepAlive(44*second, a)
	w.group(protocol.Stable, 1, "a", "b")
	w.wait(second)
	w.group(protocol.PreparingRebalance, 1, "a")
	w.is("the cause", w.last(trace.MemberExpired).Cause, silenced)
	w.is("the zombie's commit", b.commit(1, 9), protocol.UnknownMemberID)
	w.is("the offset", w.offset(1), 7)
}

func TestAWaitingMemberCannotExpireButAnAbsentOneIsDropped(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	b.join()
	w.keepAlive(5*minute-second, a)
	w.group(protocol.PreparingRebalance, 1, "a", "b")
	w.wait(second)
	w.group(protocol.CompletingRebalance, 2, "b")
	w.is("who was dropped", w.last(trace.MemberDropped).Consumer, "a")
	w.is("the story", w.last(trace.GroupState).Text,
		"billing begins generation 2 with 1 member, after waiting 5 min for a to be removed; the leader, b, assigns with range")
	w.is("b leads", b.member().Leader, true)
}

func TestANewcomerWaitsFiveMinutesAtMost(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.client("b")
	a.maxPoll = time.Hour
	w.form(a)
	b.join()
	w.keepAlive(5*minute, a)
	w.is("b's join", answer(&b.joining.Call), protocol.UnknownMemberID)
}

func TestAnUnusedMemberIDHoldsUpTheJoinUntilItLapses(t *testing.T) {
	w := newWorld(t)
	a, b := w.pair()
	w.client("c").askToJoin()
	w.group(protocol.Stable, 1, "a", "b")
	a.join()
	w.is("the last join", b.join(), waiting)
	w.wait(45 * second)
	w.group(protocol.CompletingRebalance, 2, "a", "b")
}

func TestAMemberThatNeverSyncsIsRemovedEvenIfStatic(t *testing.T) {
	w := newWorld(t)
	a, b := w.client("a"), w.static("b", "b")
	a.join()
	b.join()
	w.wait(6 * second)
	a.sync()
	w.keepAlive(5*minute, a, b)
	w.group(protocol.PreparingRebalance, 1, "a")
}

func TestTheVote(t *testing.T) {
	for _, c := range []struct {
		lists [][]string
		want  string
	}{
		{[][]string{{"sticky", "range"}, {"range"}, {"sticky", "range"}}, "range"},
		{[][]string{{"range", "sticky"}, {"sticky", "range"}, {"sticky", "range"}}, "sticky"},
	} {
		w := newWorld(t)
		var clients []*client
		for _, list := range c.lists {
			m := w.client("m")
			m.strategies, clients = list, append(clients, m)
		}
		w.form(clients...)
		w.is("the winner", w.Describe(billing).Assignor, c.want)
	}
}

func TestATiedVoteDoesNotDependOnWhoLeads(t *testing.T) {
	var winners []string
	for _, lists := range [][2][]string{{{"range", "roundrobin"}, {"roundrobin", "range"}}, {{"roundrobin", "range"}, {"range", "roundrobin"}}} {
		w := newWorld(t)
		a, b := w.client("a"), w.client("b")
		a.strategies, b.strategies = lists[0], lists[1]
		w.form(a, b)
		winners = append(winners, w.Describe(billing).Assignor)
	}
	if winners[0] != winners[1] {
		t.Errorf("the winners are %v", winners)
	}
}

func TestJoinsThatAreRefused(t *testing.T) {
	w := newWorld(t, "group.max.size=2")
	a, b, c := w.client("a"), w.client("b"), w.client("c")
	a.session = 6*second - time.Millisecond
	w.is("too short a session", a.join(), protocol.InvalidSessionTimeout)
	a.session, a.maxPoll, b.maxPoll = 6*second, minute, minute
	w.form(a)
	b.strategies = []string{"sticky"}
	w.is("no assignor in common", b.join(), protocol.InconsistentGroupProtocol)
	b.strategies = a.strategies
	b.join()
	c.join()
	w.is("an old member, once newcomers have filled the group", a.join(), protocol.GroupMaxSizeReached)
	w.wait(minute)
	w.group(protocol.CompletingRebalance, 2, "b", "c")
}

func TestAStaticRestartFencesTheOldProcessWithoutARebalance(t *testing.T) {
	w := newWorld(t)
	a, b := w.static("a", "one"), w.static("b", "two")
	w.form(a, b)
	again := w.static("a", "one")
	again.topics = []string{"orders", "refunds"}
	w.is("the join, in one round", again.askToJoin(), protocol.None)
	w.is("the leader is told to skip assigning", again.joining.Reply.SkipAssignment, true)
	again.sync()
	w.is("the inherited assignment", again.syncing.Reply, a.syncing.Reply)
	w.group(protocol.Stable, 1, "a", "b")
	w.is("the old process's heartbeat", a.heartbeat(), protocol.FencedInstanceID)
	w.is("its commit", a.commit(0, 1), protocol.FencedInstanceID)
}

func TestAStaticRestartHasTheOldSessionTimeoutUntilItsFirstHeartbeat(t *testing.T) {
	for _, beats := range []bool{false, true} {
		w := newWorld(t)
		a, again := w.static("a", "one"), w.static("a", "one")
		a.session = 10 * second
		w.form(a)
		again.join()
		again.sync()
		if beats {
			again.heartbeat()
		}
		w.wait(minute)
		expired := w.last(trace.MemberExpired)
		want := map[bool]string{false: "13s 10000", true: "48s 45000"}[beats]
		w.is("the expiry and its setting", fmt.Sprint(expired.At.Round(second), " ", expired.Setting.Value), want)
	}
}

func TestAStaticRestartRebalancesIfTheVoteChanges(t *testing.T) {
	w := newWorld(t)
	a, again := w.static("a", "one"), w.static("a", "one")
	w.form(a)
	again.strategies = []string{"sticky", "range"}
	again.join()
	w.group(protocol.CompletingRebalance, 2, "a")
}

func TestAnAbsentStaticMemberOutlastsTheRebalanceTimeout(t *testing.T) {
	w := newWorld(t)
	a, b := w.static("a", "one"), w.client("b")
	a.maxPoll, b.maxPoll = 10*second, 10*second
	w.form(a, b)
	b.join()
	w.wait(10 * second)
	w.group(protocol.CompletingRebalance, 2, "a", "b")
	w.is("b leads", b.member().Leader, true)
	w.is("a's fresh session", (a.member().SessionEnds - w.clock.Now()).Round(second), 45*second)

	w.is("removing a stranger", w.RemoveMember(billing, "two", w.step()), protocol.UnknownMemberID)
	w.is("removing a", w.RemoveMember(billing, "one", w.step()), protocol.None)
	w.group(protocol.PreparingRebalance, 2, "b")
}

func TestAbsentStaticMembersAloneStartNoGeneration(t *testing.T) {
	w := newWorld(t)
	a, b := w.static("a", "one"), w.client("b")
	a.maxPoll, b.maxPoll = 10*second, 10*second
	w.form(a, b)
	b.leave()
	w.wait(44 * second)
	w.group(protocol.PreparingRebalance, 1, "a")
	w.wait(second)
	w.group(protocol.Empty, 2)
}
