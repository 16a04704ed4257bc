package kafkajs

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func (c *cluster) refreshIfOld(done callback) {
	if c.now() > c.expires {
		c.refresh(done)
	} else {
		done(nil)
	}
}

// refresh asks about the subscribed topics or, while there are none, about all.
func (c *cluster) refresh(done callback) { c.refreshing.await(c.askAnyForMetadata, done) }

func (c *cluster) askAnyForMetadata(done callback) {
	c.anyBroker(func(id protocol.BrokerID, err *Error) {
		if err != nil {
			done(err)
			return
		}
		c.retry(c.retrying, func(settle, bail callback) { c.askForMetadata(id, settle, bail) }, func(err *Error) {
			// The network tells of a closed connection only on its next use. Node would have known, and asked elsewhere.
			if err.named(protocol.KafkaJSConnectionClosedError) {
				c.askAnyForMetadata(done)
				return
			}
			done(err)
		})
	})
}

// askForMetadata fails as a whole if one topic is missing or one partition has no leader.
func (c *cluster) askForMetadata(id protocol.BrokerID, settle, bail callback) {
	req := &protocol.Metadata{Topics: c.topics, All: len(c.topics) == 0, AutoCreate: c.cfg.AutoCreateTopics}
	c.ask(id, req, func(err *Error) {
		leaderless := slices.IndexFunc(req.Reply.Topics, func(t protocol.TopicMetadata) bool { return slices.Contains(t.Leaders, protocol.NoBroker) })
		switch {
		case err != nil:
			bail(err)
		case len(req.Reply.Topics) < len(c.topics):
			bail(missingTopic(req))
		case leaderless >= 0:
			settle(transient(protocol.KafkaJSProtocolError, trace.Say("a partition of %s has no leader", req.Reply.Topics[leaderless].Name), req.Cause))
		default:
			c.Learn(req.Reply)
			c.brokers = req.Reply.Brokers
			c.expires = sim.Add(c.now(), c.cfg.MetadataMaxAge)
			settle(nil)
		}
	})
}

func missingTopic(req *protocol.Metadata) *Error {
	i := slices.IndexFunc(req.Topics, func(name string) bool {
		return !slices.ContainsFunc(req.Reply.Topics, func(t protocol.TopicMetadata) bool { return t.Name == name })
	})
	e := protocolError(req.API(), protocol.UnknownTopicOrPartition, req.Cause)
	e.Reason = trace.Say("the topic %s does not exist, and KafkaJS does not wait for it", req.Topics[i])
	e.Advice = trace.Say("Create the topic before the consumer starts")
	return e
}

// findCoordinator looks the coordinator up and connects to it.
func (c *cluster) findCoordinator(cause sim.EventID, done func(protocol.BrokerID, *Error)) {
	var coordinator protocol.BrokerID
	c.retry(c.retrying, func(settle, bail callback) {
		end := func(err *Error) {
			if err.named(protocol.KafkaJSConnectionError) {
				settle(err)
			} else {
				bail(err)
			}
		}
		c.refreshIfOld(func(err *Error) {
			if err != nil {
				end(err)
				return
			}
			c.askEachForCoordinator(c.shuffled(), cause, func(id protocol.BrokerID, err *Error) {
				if err != nil {
					end(err)
					return
				}
				coordinator = id
				c.reach(coordinator, end)
			})
		})
	}, func(err *Error) { done(coordinator, err) })
}

// askEachForCoordinator goes on to the next broker after any failure but one to connect.
func (c *cluster) askEachForCoordinator(ids []protocol.BrokerID, cause sim.EventID, done func(protocol.BrokerID, *Error)) {
	if len(ids) == 0 {
		none := &Error{}
		none.Exception = protocol.KafkaJSGroupCoordinatorNotFound
		none.Reason = trace.Say("no broker has told it which is the group's coordinator")
		none.Cause = cause
		done(protocol.NoBroker, none)
		return
	}
	var req *protocol.FindCoordinator
	c.retry(c.retrying, func(settle, bail callback) {
		req = &protocol.FindCoordinator{Group: c.cfg.GroupID}
		req.Cause = cause
		c.ask(ids[0], req, func(err *Error) {
			if err.has(protocol.CoordinatorNotAvailable) {
				settle(err)
			} else {
				bail(err)
			}
		})
	}, func(err *Error) {
		switch {
		case err == nil, err.named(protocol.KafkaJSConnectionError):
			done(req.Reply, err)
		case err.named(protocol.KafkaJSConnectionClosedError):
			c.askEachForCoordinator(ids, cause, done)
		default:
			c.askEachForCoordinator(ids[1:], cmp.Or(err.Cause, cause), done)
		}
	})
}
