package cluster

import (
	"time"

	"github.com/kafkasim/kafkasim/broker"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// transactionalID is the transaction coordinator's entry for one id. That
// coordinator is not placed on a broker here, and never fails over.
type transactionalID struct {
	cluster *Cluster
	// producer is the only one that may write. Its epoch is above givenEpoch,
	// the one that InitProducerID last gave out, if a transaction has timed out since.
	producer   protocol.ProducerID
	givenEpoch int32
	// client is the process that last asked for the id, for the trace.
	client protocol.Client
	// fencedBy is the event that last raised the epoch.
	fencedBy sim.EventID

	timeout time.Duration
	expiry  *sim.Timer
	// open is nil between transactions.
	open       *broker.Transaction
	hasOffsets bool
}

func (c *Cluster) initProducerID(r *protocol.InitProducerID) {
	if r.TransactionalID == "" {
		r.Respond(protocol.InvalidRequest, 0)
		return
	}
	if r.Timeout <= 0 || r.Timeout > c.env.Config.TransactionMaxTimeout {
		r.Respond(protocol.InvalidTransactionTimeout, 0)
		return
	}
	id := c.transactions[r.TransactionalID]
	if id == nil {
		id = &transactionalID{cluster: c, producer: protocol.ProducerID{TransactionalID: r.TransactionalID}}
		id.expiry = c.env.Clock.NewTimer(id.timedOut)
		c.transactions[r.TransactionalID] = id
	} else {
		id.passTo(r.From, r.Cause)
	}
	id.client, id.timeout = r.From, r.Timeout
	id.givenEpoch = id.producer.Epoch
	r.Reply = id.producer
	r.Respond(protocol.None, 0)
}

func (id *transactionalID) passTo(next protocol.Client, cause sim.EventID) {
	name := id.producer.TransactionalID
	if next != id.client {
		cause = id.cluster.env.Trace.Emit(trace.Event{
			Kind: trace.ProducerFenced, Cause: cause, Consumer: id.client.Name,
			Text:    trace.Say("%s takes over transactional.id %s, which fences the producer that %s had before", next.Name, name, id.client.Name),
			Setting: trace.Setting{Name: "process.transactional-id", Value: name},
		})
	}
	id.abort(trace.Event{Cause: cause}, trace.Say("its transactional.id has a new producer"))
	id.producer.Epoch++
	id.fencedBy = cause
}

// holder returns a producer's entry, or else answers the call: ProducerFenced if
// the id has a new producer, InvalidProducerEpoch if a transaction timed out.
func (c *Cluster) holder(p protocol.ProducerID, call *protocol.Call) *transactionalID {
	switch id := c.transactions[p.TransactionalID]; {
	case id == nil:
		call.Respond(protocol.InvalidTxnState, 0)
	case p.Epoch < id.givenEpoch:
		call.Respond(protocol.ProducerFenced, id.fencedBy)
	case id.producer != p:
		call.Respond(protocol.InvalidProducerEpoch, id.fencedBy)
	default:
		return id
	}
	return nil
}

// begin returns the open transaction. The first write opens one and starts its
// timeout, which only a periodic check enforces.
func (id *transactionalID) begin() *broker.Transaction {
	if id.open == nil {
		c := id.cluster
		id.open = c.store.Begin(id.client.Started)
		id.expiry.Set(sim.NextTick(sim.Add(c.env.Clock.Now()+1, id.timeout), c.env.Config.TransactionAbortCheck))
	}
	return id.open
}

func (c *Cluster) txnOffsetCommit(r *protocol.TxnOffsetCommit) {
	id := c.holder(r.Producer, &r.Call)
	if id == nil {
		return
	}
	if l := c.coordinatorOf(r.Group); !c.isUp(l.leader) {
		r.Respond(protocol.CoordinatorNotAvailable, l.cause)
		return
	}
	id.begin()
	id.hasOffsets = true
	c.coordinator.TxnOffsetCommit(r)
}

// endTxn succeeds with nothing open, so a client can repeat it after a lost reply.
func (c *Cluster) endTxn(r *protocol.EndTxn) {
	id := c.holder(r.Producer, &r.Call)
	if id == nil {
		return
	}
	if !r.Commit {
		id.abort(trace.Event{Cause: r.Cause}, trace.Say("the application asked for that"))
	} else if id.open != nil {
		id.end(true, r.Cause)
	}
	r.Respond(protocol.None, 0)
}

// timedOut raises the epoch too, so the producer cannot go on as if it had not.
func (id *transactionalID) timedOut() {
	id.fencedBy = id.abort(trace.Event{
		Cause:   id.cluster.env.Trace.Blame(id.client),
		Setting: trace.Millis("transaction.timeout.ms", id.timeout),
		Advice:  trace.Say("Until a transaction ends, read_committed consumers wait behind it. Keep each one shorter than its timeout, and the timeout short"),
	}, trace.Say("it has been open for more than %s", sim.Span(id.timeout)))
	id.producer.Epoch++
}

// abort ends the open transaction, if there is one, and returns the event.
func (id *transactionalID) abort(e trace.Event, why trace.Text) sim.EventID {
	if id.open == nil {
		return 0
	}
	e.Kind, e.Consumer, e.Partitions = trace.TransactionAborted, id.client.Name, id.open.Partitions()
	e.Text = trace.Say("The transaction of %s is aborted, because %s", id.client.Name, why)
	aborted := id.cluster.env.Trace.Emit(e)
	id.end(false, aborted)
	return aborted
}

func (id *transactionalID) end(commit bool, cause sim.EventID) {
	id.open.End(commit, cause)
	if id.hasOffsets {
		id.cluster.coordinator.CompleteTransaction(id.producer, commit)
	}
	id.open, id.hasOffsets = nil, false
	id.expiry.Stop()
	id.cluster.store.Flush()
}
