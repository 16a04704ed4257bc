package cluster

import (
	"slices"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// outputBytes is the size of each value that an application writes.
const outputBytes = 100

// output names one process's producer for one topic.
type output struct {
	consumer    string
	incarnation int
	topic       string
}

// outputProducer also remembers the last request that it appended.
type outputProducer struct {
	*broker.Producer
	sequence int64
}

// produce appends an application's results or dead letters.
func (c *Cluster) produce(r *protocol.Produce) {
	switch {
	case c.store.Topic(r.Topic) == nil && config.CheckName(r.Topic) != nil:
		r.Respond(protocol.InvalidTopic, 0)
		return
	case slices.ContainsFunc(r.Records, func(o protocol.Output) bool { return !c.env.Keys.Has(o.Key) }):
		r.Respond(protocol.InvalidRequest, 0)
		return
	}
	var id *transactionalID
	if r.Producer.TransactionalID != "" {
		id = c.transactions[r.Producer.TransactionalID]
		if err, cause := id.checkWrite(r.Producer); err != protocol.None {
			r.Respond(err, cause)
			return
		}
	}
	t := c.topicOrAutoCreate(r.Topic, r.From.Name, r.Cause)
	if t == nil {
		r.Respond(protocol.UnknownTopicOrPartition, 0)
		return
	}
	key := output{r.From.Name, r.From.Incarnation, r.Topic}
	producer := c.outputs[key]
	if producer == nil {
		producer = &outputProducer{Producer: c.newProducer(t, r.From.Started)}
		c.outputs[key] = producer
	}
	if r.Sequence <= producer.sequence {
		r.Respond(protocol.None, 0)
		return
	}
	producer.sequence = r.Sequence
	m := broker.Message{ValueBytes: outputBytes, Partition: broker.ByPartitioner}
	if id != nil {
		m.Transaction = id.begin()
	}
	for i := range r.Records {
		m.Key, m.Origin = r.Records[i].Key, &r.Records[i].Origin
		producer.Send(m)
	}
	c.store.Flush()
	r.Respond(protocol.None, 0)
}
