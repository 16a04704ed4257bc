package app

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// transactor makes each batch one transaction.
type transactor struct {
	*instance
	life       *life
	assignment *assignment
	batch      *batch
	producer   *producer
	// then follows the end of the transaction.
	then func()
}

// init takes over the transactional.id, which aborts what its last holder left open.
func (t *transactor) init(then func()) {
	t.producer.enqueue(call{
		request: func() protocol.Request {
			return &protocol.InitProducerID{TransactionalID: t.does.TransactionalID, Timeout: t.does.TransactionTimeout}
		},
		done: func(r protocol.Request) {
			if reply := r.Header(); reply.Err != protocol.None {
				t.producer.refused(reply)
			}
			t.producer.id = r.(*protocol.InitProducerID).Reply
			then()
		},
	})
}

// commit adds the batch's offsets to its results, and commits both or neither.
func (t *transactor) commit(then func()) {
	offsets := t.batch.offsets(func(p *partition) int64 { return t.assignment.position(p).Offset })
	if len(offsets) == 0 {
		then()
		return
	}
	t.then = then
	membership := t.consumer.GroupMetadata()
	t.producer.enqueue(call{
		request: func() protocol.Request {
			return &protocol.TxnOffsetCommit{Membership: membership, Producer: t.producer.id, Offsets: offsets}
		},
		done: func(r protocol.Request) {
			switch reply := r.Header(); reply.Err {
			case protocol.None:
				t.end(true, 0)
			case protocol.UnknownMemberID, protocol.IllegalGeneration, protocol.StaleMemberEpoch, protocol.GroupIDNotFound:
				t.end(false, t.report(&client.Failure{
					Exception: protocol.CommitFailedException, Cause: reply.ReplyCause, Offsets: offsets,
					Reason: trace.Say("the group has moved on since it polled (%v), so its transaction must abort", reply.Err),
				}))
			default:
				t.producer.refused(reply)
				if reply.Err == protocol.FencedInstanceID {
					t.end(false, t.life.cause)
					return
				}
				t.refused()
			}
		},
	})
}

func (t *transactor) end(commit bool, cause sim.EventID) {
	t.producer.enqueue(call{
		request: func() protocol.Request {
			return &protocol.EndTxn{Call: protocol.Call{Cause: cause}, Producer: t.producer.id, Commit: commit}
		},
		done: func(r protocol.Request) {
			if reply := r.Header(); reply.Err != protocol.None {
				t.producer.refused(reply)
				t.refused()
				return
			}
			t.ended(commit, cause)
		},
	})
}

// refused follows producer.refused. A transaction that timed out
// has been aborted already, and the producer needs a new epoch to go on.
func (t *transactor) refused() {
	if t.life.state == failing {
		t.ended(false, t.life.cause)
		return
	}
	cause := t.producer.timeout
	t.producer.timedOut = false
	t.producer.timeout = 0
	t.init(func() { t.ended(false, cause) })
}

// ended rewinds after an abort. Each batch is one transaction, so
// where the batch began is where the last commit left off.
func (t *transactor) ended(committed bool, cause sim.EventID) {
	t.account.EndTransaction(committed, cause)
	t.producer.confirm(committed)
	if !committed && t.life.state != failing {
		for _, r := range t.batch.runs {
			t.assignment.seekBack(r.partition, r.from, 0)
		}
	}
	t.then()
}

// refused reports a final answer that is not success. All but a timed-out transaction are fatal.
func (p *producer) refused(reply *protocol.Call) {
	f := &client.Failure{Exception: reply.Err.Exception(), Cause: reply.ReplyCause, Reason: trace.Say("the broker answered its producer with %v", reply.Err)}
	switch reply.Err {
	case protocol.InvalidProducerEpoch:
		if !p.timedOut {
			f.Reason = trace.Say("the broker has aborted its transaction for taking too long, so the batch must be done again")
			f.Setting = setting("transaction-timeout", p.does.TransactionTimeout.String())
			p.timedOut = true
			p.timeout = p.report(f)
		}
		return
	case protocol.ProducerFenced:
		f.Reason = trace.Say("a newer producer has taken transactional.id %s", p.does.TransactionalID)
	case protocol.FencedInstanceID:
		f.Reason = trace.Say("a newer member has its group.instance.id")
	case protocol.InvalidTransactionTimeout:
		f.Reason = trace.Say("its transaction timeout is above the broker's transaction.max.timeout.ms")
		f.Setting = setting("transaction-timeout", p.does.TransactionTimeout.String())
	}
	p.life.fail(f)
}
