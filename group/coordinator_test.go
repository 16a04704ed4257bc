package group

import (
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

func TestAskingAboutAGroupLeavesNothingBehind(t *testing.T) {
	c := New(Env{Clock: &sim.Clock{}, Config: config.NewBroker(nil)})
	who := protocol.Membership{Group: "nobody", Member: "m", Generation: 1}
	c.Heartbeat(&protocol.Heartbeat{Membership: who})
	c.OffsetFetch(&protocol.OffsetFetch{Membership: who})
	c.OffsetCommit(&protocol.OffsetCommit{Membership: who})
	c.ConsumerGroupHeartbeat(&protocol.ConsumerGroupHeartbeat{Membership: who})
	if len(c.groups) != 0 {
		t.Errorf("the coordinator keeps %d groups", len(c.groups))
	}
}
