package consumer_test

import (
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

func TestAPositionIsCheckedWithANewLeaderOnlyIfItCameFromARecord(t *testing.T) {
	w := assigned(t, threeBrokers, byHand)
	w.poll()
	w.read(0, 1)
	w.leader = 2
	w.poll()
	check := catch[*protocol.OffsetForLeaderEpoch](w)
	w.is("the partitions checked", check.Partitions, orders(0))
	w.is("the broker asked", w.askedAt["OffsetForLeaderEpoch"], 2)
	w.agree(check)
	w.wait(2 * second)
	w.is("the new leader's session", w.reading(), "[0 1]")
	w.is("fetches, with none to the old leader", count[*protocol.Fetch](w, 5*second), 10)
}

func TestACommitWithoutAnEpochIsNotChecked(t *testing.T) {
	w := assigned(t)
	w.committed[orders(0)[0]] = protocol.Offset{TopicPartition: orders(0)[0], Offset: 3}
	w.poll()
	w.is("checks", count[*protocol.OffsetForLeaderEpoch](w, second), 0)
}

func TestAPartitionBeyondTheMetadataWaitsForIt(t *testing.T) {
	w := newWorld(t)
	w.Subscribe(client.Subscription{Assign: orders(5)}, nil, w.step())
	w.Seek(orders(5)[0], 0, w.step())
	w.produce(5, 1)
	w.poll()
	w.toldAfter(3 * second)
	w.topics["orders"] = 6
	w.toldAfter(2*second, "orders-5@0 to orders-5@0")
}

func TestABrokerThatIsDownIsTriedEverMoreSlowlyAndThenGetsAFullFetch(t *testing.T) {
	w := assigned(t, threeBrokers, byHand)
	w.leader = 2
	w.poll()
	w.wait(2 * second)
	tries := 0
	w.network.Tap = func(_ protocol.Request, to protocol.BrokerID, reply bool) {
		if to == 2 && !reply {
			tries++
		}
	}
	w.network.BrokerDown(2, w.step())
	w.wait(10 * second)
	if tries < 10 || tries > 16 {
		t.Errorf("it was tried %d times, want about one a second after a few quick ones", tries)
	}
	w.is("whether metadata was asked for", w.arrivals["Metadata"] > 5, true)
	w.network.BrokerUp(2)
	w.is("whether the next fetch is full", catch[*protocol.Fetch](w).Session.Full(), true)
}

func TestLookupsGoToABrokerThatIsIdleAndListed(t *testing.T) {
	w := assigned(t, threeBrokers, byHand, "metadata.max.age.ms=1000")
	w.listed = []protocol.BrokerID{1, 3}
	w.poll()
	w.wait(2 * second)
	for range 10 {
		request := catch[*protocol.Metadata](w)
		w.is("the topics", request.Topics, "[orders]")
		w.is("the broker", w.askedAt["Metadata"], 3)
		w.agree(request)
	}
	// With every listed broker down, it goes back to bootstrap.servers.
	w.network.BrokerDown(1, w.step())
	w.network.BrokerDown(3, w.step())
	catch[*protocol.Metadata](w)
	w.is("the broker", w.askedAt["Metadata"], 2)
}

func TestAConsumerThatStartsWithNoBrokerJoinsWhenOneIsBack(t *testing.T) {
	w := newWorld(t, "reconnect.backoff.ms=2000")
	w.network.BrokerDown(1, w.step())
	w.subscribe("orders")
	w.poll()
	w.wait(second)
	w.network.BrokerUp(1)
	w.askedToJoin()
	w.took(0, 2*second, turn)
}

func TestTopicsAddedDuringARefreshAreAskedForAtOnce(t *testing.T) {
	w := polling(t)
	first := catch[*protocol.Metadata](w)
	w.subscribe("orders", "refunds")
	w.wait(second)
	w.agree(first)
	answered := w.now()
	w.is("the next request", catch[*protocol.Metadata](w).Topics, "[orders refunds]")
	w.took(answered, 0, moment)
}
