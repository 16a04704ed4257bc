package cluster

import (
	"testing"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func TestMetadataCreatesAMissingTopicForTheNextTry(t *testing.T) {
	r := newRig(t, 2, spec.Scenario{Broker: config.Properties{"num.partitions": "3"}})
	req := &protocol.Metadata{Topics: []string{"orders", "new"}}
	r.ask(1, req)
	r.want("partitions without auto-creation", len(r.Partitions()), 2)
	req.AutoCreate = true
	r.ask(1, req)
	r.want("first reply", req.Reply.Topics, "[{orders 0 [1 1] 0}]")
	r.ask(1, req)
	r.want("second reply", req.Reply.Topics[0], protocol.TopicMetadata{Name: "new", ID: 1, Leaders: []protocol.BrokerID{1, 1, 1}, Changed: r.last(trace.TopicChanged).ID})
	r.want("partitions", r.Partitions(), "[new-0 new-1 new-2 orders-0 orders-1]")
}

func TestStepsThatCannotApplySayWhy(t *testing.T) {
	r := newRig(t, 2, spec.Scenario{Broker: config.Properties{"auto.create.topics.enable": "false"}})
	for why, step := range map[string]spec.Action{
		"there is no topic x, and auto.create.topics.enable is false":  spec.Produce{Topic: "x", Count: 1},
		"orders has 2 partitions, so there is no partition 2":          spec.Produce{Topic: "orders", Count: 1, Partition: 2},
		"nothing is producing to orders or under that name":            spec.StopProducing{Name: "orders"},
		"topic orders already exists":                                  spec.CreateTopic{Topic: spec.Topic{Name: "orders", Partitions: 1}},
		"orders already has 2 partitions, and Kafka can only add more": spec.AddPartitions{Topic: "orders", To: 2},
		"there is no topic x":                                          spec.DeleteRecords{Topic: "x", Before: 1},
		"orders holds no record before offset 1":                       spec.DeleteRecords{Topic: "orders", Before: 1},
		"there is no broker 2":                                         spec.StopBroker{Broker: 2},
		"broker 1 is already running":                                  spec.StartBroker{Broker: 1},
	} {
		r.want(string(step.Verb()), r.do(step), "The step is ignored: "+why)
	}
}
