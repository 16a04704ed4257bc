package cluster

import (
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// openTransaction starts a producer that writes one record and commits billing to an offset.
func (r *rig) openTransaction(offset int64) protocol.ProducerID {
	init := &protocol.InitProducerID{TransactionalID: "t", Timeout: time.Minute}
	if r.ask(1, init) == protocol.ConcurrentTransactions {
		r.ask(1, init)
	}
	r.want("init", init.Err, protocol.None)
	r.want("produce", r.write(init.Reply), protocol.None)
	r.want("offsets", r.ask(1, &protocol.TxnOffsetCommit{
		Membership: protocol.Membership{Group: "billing", Generation: protocol.NoGeneration},
		Producer:   init.Reply, Offsets: []protocol.Offset{{TopicPartition: orders0, Offset: offset}},
	}), protocol.None)
	return init.Reply
}

func (r *rig) write(p protocol.ProducerID) protocol.ErrorCode {
	r.sequence++
	return r.ask(1, &protocol.Produce{Producer: p, Sequence: r.sequence, Topic: "orders", Records: []protocol.Output{{Key: 1}}})
}

func (r *rig) wantOutcome(kind protocol.RecordKind, stable, committed int64) {
	r.t.Helper()
	r.want("first record", r.Log(orders0).Record(0).Kind, kind)
	r.want("last stable offset", r.Log(orders0).LastStable(), stable)
	r.want("committed offset", r.coordinator.CommittedOffset("billing", orders0), committed)
}

func TestRecordsAndOffsetsCountOnlyOnceCommitted(t *testing.T) {
	r := newRig(t, 1, setup{Groups: billingAt(0)})
	p := r.openTransaction(5)
	r.wantOutcome(protocol.Pending, 0, 0)
	for range 2 {
		r.want("commit", r.ask(1, &protocol.EndTxn{Producer: p, Commit: true}), protocol.None)
		r.wantOutcome(protocol.Data, 2, 5)
	}
}

func TestAnAbortLeavesTheProducerUsable(t *testing.T) {
	r := newRig(t, 1, setup{Groups: billingAt(0)})
	p := r.openTransaction(5)
	end := &protocol.EndTxn{Producer: p}
	r.ask(1, end)
	r.wantOutcome(protocol.Aborted, 2, 0)
	r.want("a late write", r.write(p), protocol.InvalidProducerEpoch)
	r.want("next write", r.write(end.Reply), protocol.None)
}

func TestASuccessorAbortsAndFences(t *testing.T) {
	r := newRig(t, 1, setup{Groups: billingAt(0)})
	zombie := r.openTransaction(5)
	first := r.client
	r.client = protocol.Client{Name: "b", Started: first.Started}
	r.openTransaction(6)
	r.client = first
	r.wantOutcome(protocol.Aborted, 2, 0)
	r.want("zombie's write", r.write(zombie), protocol.InvalidProducerEpoch)
	end := &protocol.EndTxn{Producer: zombie, Commit: true}
	r.want("zombie's commit", r.ask(1, end), protocol.ProducerFenced)
	r.want("its cause", end.ReplyCause, r.last(trace.ProducerFenced).ID)
}

func TestATimeoutAbortsAtTheNextCheck(t *testing.T) {
	r := newRig(t, 1, setup{Groups: billingAt(0)})
	p := r.openTransaction(5)
	r.wait(2 * time.Minute)
	r.want("time", r.last(trace.TransactionAborted).At, 70*time.Second)
	r.wantOutcome(protocol.Aborted, 2, 0)
	r.want("late commit", r.ask(1, &protocol.EndTxn{Producer: p, Commit: true}), protocol.InvalidTxnState)
	r.want("late abort", r.ask(1, &protocol.EndTxn{Producer: p}), protocol.None)
	r.want("too long a timeout", r.ask(1, &protocol.InitProducerID{TransactionalID: "t", Timeout: time.Hour}), protocol.InvalidTransactionTimeout)
}

func TestARepeatedProduceIsNotAppended(t *testing.T) {
	r := newRig(t, 1, setup{})
	r.write(protocol.ProducerID{})
	r.sequence--
	r.want("the repeat", r.write(protocol.ProducerID{}), protocol.None)
	r.want("end", r.ends(), "[1]")
}
