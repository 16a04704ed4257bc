package app

import (
	"github.com/kafkasim/kafkasim/internal/kafka/client"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// initTransactions takes over the transactional.id, which aborts what its last holder left open.
func (a *App) initTransactions(then func()) {
	a.activity = view.Committing
	a.producer.enqueue(call{
		request: func() protocol.Request {
			return &protocol.InitProducerID{TransactionalID: a.does.TransactionalID, Timeout: a.does.TransactionTimeout}
		},
		done: func(r protocol.Request) {
			if reply := r.Header(); reply.Err != protocol.None {
				a.producerRefused(reply)
			}
			a.producer.id = r.(*protocol.InitProducerID).Reply
			then()
		},
	})
}

// commitTransaction adds the batch's offsets to its results, and commits both or neither.
func (a *App) commitTransaction() {
	a.activity = view.Committing
	offsets := a.batchOffsets(a.position)
	if len(offsets) == 0 {
		a.loop()
		return
	}
	membership := a.consumer.GroupMetadata()
	a.producer.enqueue(call{
		request: func() protocol.Request {
			return &protocol.TxnOffsetCommit{Membership: membership, Producer: a.producer.id, Offsets: offsets}
		},
		done: func(r protocol.Request) {
			switch reply := r.Header(); reply.Err {
			case protocol.None:
				a.endTransaction(true, 0)
			case protocol.UnknownMemberID, protocol.IllegalGeneration, protocol.StaleMemberEpoch, protocol.GroupIDNotFound:
				a.endTransaction(false, a.report(&client.Failure{
					Exception: protocol.CommitFailedException, Cause: reply.ReplyCause, Offsets: offsets,
					Reason: trace.Say("the group has moved on since it polled (%v), so its transaction must abort", reply.Err),
				}))
			default:
				a.producerRefused(reply)
				if reply.Err == protocol.FencedInstanceID {
					a.endTransaction(false, a.stopCause)
					return
				}
				a.transactionRefused()
			}
		},
	})
}

func (a *App) endTransaction(commit bool, cause sim.EventID) {
	a.producer.enqueue(call{
		request: func() protocol.Request {
			return &protocol.EndTxn{Call: protocol.Call{Cause: cause}, Producer: a.producer.id, Commit: commit}
		},
		done: func(r protocol.Request) {
			if reply := r.Header(); reply.Err != protocol.None {
				a.producerRefused(reply)
				a.transactionRefused()
				return
			}
			a.transactionEnded(commit, cause)
		},
	})
}

// transactionRefused follows producerRefused. A transaction that timed out
// has been aborted already, and the producer needs a new epoch to go on.
func (a *App) transactionRefused() {
	if a.failed {
		a.transactionEnded(false, a.stopCause)
		return
	}
	cause := a.producer.timedOut
	a.producer.timedOut = 0
	a.initTransactions(func() { a.transactionEnded(false, cause) })
}

// transactionEnded rewinds after an abort. Each batch is one transaction, so
// where the batch began is where the last commit left off.
func (a *App) transactionEnded(committed bool, cause sim.EventID) {
	a.account.EndTransaction(committed, cause)
	a.producer.confirm(committed)
	if !committed && !a.failed {
		for _, r := range a.batch.runs {
			a.seekBack(r.partition, r.from, 0)
		}
	}
	a.loop()
}

// producerRefused reports a final answer that is not success. All but a timed-out transaction are fatal.
func (a *App) producerRefused(reply *protocol.Call) {
	f := &client.Failure{Exception: reply.Err.Exception(), Cause: reply.ReplyCause, Reason: trace.Say("the broker answered its producer with %v", reply.Err)}
	switch reply.Err {
	case protocol.InvalidProducerEpoch:
		if a.producer.timedOut == 0 {
			f.Reason = trace.Say("the broker has aborted its transaction for taking too long, so the batch must be done again")
			f.Setting = setting("transaction-timeout", a.does.TransactionTimeout.String())
			a.producer.timedOut = a.report(f)
		}
		return
	case protocol.ProducerFenced:
		f.Reason = trace.Say("a newer producer has taken transactional.id %s", a.does.TransactionalID)
	case protocol.FencedInstanceID:
		f.Reason = trace.Say("a newer member has its group.instance.id")
	case protocol.InvalidTransactionTimeout:
		f.Reason = trace.Say("its transaction timeout is above the broker's transaction.max.timeout.ms")
		f.Setting = setting("transaction-timeout", a.does.TransactionTimeout.String())
	}
	a.fail(f)
}
