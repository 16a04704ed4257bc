package cluster

import (
	"math"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// billingAt has billing committed at an offset of orders-0.
func billingAt(offset int64) []Group {
	return []Group{{Name: "billing", Offsets: []protocol.Offset{{TopicPartition: orders0, Offset: offset}}}}
}

func TestResetTargets(t *testing.T) {
	type target struct {
		Kind   ResetKind
		Offset int64
		Time   time.Duration
	}
	for target, offset := range map[target]int64{
		{Kind: ToEarliest}:                        2,
		{Kind: ToLatest}:                          10,
		{Kind: ToCurrent}:                         5,
		{Kind: ToOffset, Offset: 7}:               7,
		{Kind: ToOffset, Offset: 0}:               2,
		{Kind: ToOffset, Offset: 99}:              10,
		{Kind: ShiftBy, Offset: -2}:               3,
		{Kind: ShiftBy, Offset: -9}:               2,
		{Kind: ShiftBy, Offset: math.MaxInt64}:    10,
		{Kind: ToTime, Time: 6 * time.Second}:     6,
		{Kind: ToTime, Time: time.Hour}:           10,
		{Kind: ByDuration, Time: 2 * time.Second}: 8,
		{Kind: ByDuration, Time: time.Hour}:       2,
	} {
		r := newRig(t, 2, setup{Groups: billingAt(5)})
		r.Produce(Production{Topic: "orders", Rate: 1, Count: 10}, r.step())
		r.wait(10 * time.Second)
		r.DeleteRecords("orders", 2, r.step())
		r.ResetOffsets(Reset{Group: "billing", To: target.Kind, Offset: target.Offset, Time: target.Time}, r.step())
		if got := r.coordinator.Committed("billing"); len(got) != 1 || got[0].Offset != offset {
			t.Errorf("%+v gives %+v, want only offset %d", target, got, offset)
		}
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	r := newRig(t, 2, setup{Groups: billingAt(0)})
	const reset = "Kafka refuses to reset the offsets of "
	r.ResetOffsets(Reset{Group: "billing", Topic: "orders", To: ShiftBy}, r.step())
	r.said(reset + "billing: orders-1 has no committed offset to shift")
	r.ResetOffsets(Reset{Group: "billing", Topic: "orders", Partitions: []int32{5}}, r.step())
	r.said(reset + "billing: there is no partition orders-5")
	r.ResetOffsets(Reset{Group: "billing", Topic: "x"}, r.step())
	r.said(reset + "billing: there is no topic x")
	r.ResetOffsets(Reset{Group: "x"}, r.step())
	r.said(reset + "x: the group has no committed offsets, so the step must name a topic")
	r.DeleteGroup("x", r.step())
	r.said("Kafka refuses to delete x: the group does not exist")
	r.RemoveMember("billing", "b", r.step())
	r.said("Kafka refuses to remove b from billing: no member has that group.instance.id")
	r.CrashBroker(1, r.step())
	r.DeleteGroup("billing", r.step())
	r.said("Kafka refuses to delete billing: the group's coordinator is not ready (COORDINATOR_NOT_AVAILABLE)")
}

func TestABrokerCanLackTheConsumerProtocol(t *testing.T) {
	for protocols, err := range map[string]protocol.ErrorCode{"classic": protocol.UnsupportedVersion, "classic,consumer": protocol.None} {
		r := newRig(t, 1, setup{Broker: config.Properties{config.RebalanceProtocols: protocols}})
		r.want(protocols, r.ask(1, &protocol.ConsumerGroupHeartbeat{Membership: protocol.Membership{Group: "billing", Member: "m"}}), err)
	}
}
