package cluster

import (
	"math"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// billingAt has billing committed at an offset of orders-0.
func billingAt(offset int64) []spec.Group {
	return []spec.Group{{Name: "billing", Offsets: []protocol.Offset{{TopicPartition: orders0, Offset: offset}}}}
}

func TestResetTargets(t *testing.T) {
	for target, offset := range map[spec.Target]int64{
		{Kind: spec.Earliest}:                          2,
		{Kind: spec.Latest}:                            10,
		{Kind: spec.Current}:                           5,
		{Kind: spec.ToOffset, Offset: 7}:               7,
		{Kind: spec.ToOffset, Offset: 0}:               2,
		{Kind: spec.ToOffset, Offset: 99}:              10,
		{Kind: spec.ShiftBy, Offset: -2}:               3,
		{Kind: spec.ShiftBy, Offset: -9}:               2,
		{Kind: spec.ShiftBy, Offset: math.MaxInt64}:    10,
		{Kind: spec.ToTime, Time: 6 * time.Second}:     6,
		{Kind: spec.ToTime, Time: time.Hour}:           10,
		{Kind: spec.ByDuration, Time: 2 * time.Second}: 8,
		{Kind: spec.ByDuration, Time: time.Hour}:       2,
	} {
		r := newRig(t, 2, spec.Scenario{Groups: billingAt(5)})
		r.do(spec.Produce{Topic: "orders", Rate: 1, Count: 10})
		r.wait(10 * time.Second)
		r.do(spec.DeleteRecords{Topic: "orders", Before: 2}, spec.ResetOffsets{Group: "billing", To: target})
		if got := r.coordinator.Committed("billing"); len(got) != 1 || got[0].Offset != offset {
			t.Errorf("%+v gives %+v, want only offset %d", target, got, offset)
		}
	}
}

func TestRefusalsSayWhy(t *testing.T) {
	r := newRig(t, 2, spec.Scenario{Groups: billingAt(0)})
	const reset = "Kafka refuses to reset the offsets of "
	for text, step := range map[string]spec.Action{
		reset + "billing: orders-1 has no committed offset to shift":                   spec.ResetOffsets{Group: "billing", Topic: "orders", To: spec.Target{Kind: spec.ShiftBy}},
		reset + "billing: there is no partition orders-5":                              spec.ResetOffsets{Group: "billing", Topic: "orders", Partitions: []int32{5}},
		reset + "billing: there is no topic x":                                         spec.ResetOffsets{Group: "billing", Topic: "x"},
		reset + "x: the group has no committed offsets, so the step must name a topic": spec.ResetOffsets{Group: "x"},
		"Kafka refuses to delete x: the group does not exist":                          spec.DeleteGroup{Group: "x"},
		"Kafka refuses to remove b from billing: no member has that group.instance.id": spec.RemoveMember{Group: "billing", Instance: "b"},
	} {
		r.want(string(step.Verb()), r.do(step), text)
	}
	r.do(spec.CrashBroker{Broker: 1})
	r.want("without a coordinator", r.do(spec.DeleteGroup{Group: "billing"}),
		"Kafka refuses to delete billing: the group's coordinator is not ready (COORDINATOR_NOT_AVAILABLE)")
}
