package consumer

import (
	"cmp"
	"maps"
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// This file has the two ends of a classic rebalance, where partitions change
// hands. They are also the only places where eager and cooperative differ.

// prepare is onJoinPrepare: commit, then give up what has to go before joining.
func (r *rebalance) prepare() progress {
	if r.cfg.AutoCommit && r.awaitCommit() != proceed {
		return rebalancing
	}
	r.commit = nil
	r.prepared = true
	r.member.leader.resign()
	cause := cmp.Or(r.member.rejoin.Cause, r.env.Client.Started)
	going := r.held.names
	resume := func(sim.EventID) {
		r.held.drop(going)
		r.poll.resume()
	}
	switch {
	case r.member.generation == protocol.NoGeneration:
		r.listener.loseAny(going, cause, resume)
	case r.member.cooperative:
		going = r.unsubscribedOf(going)
		r.listener.revokeAny(going, cause, resume)
	default:
		r.listener.revoke(going, cause, resume)
	}
	return suspended
}

func (r *rebalance) unsubscribedOf(parts []protocol.TopicPartition) []protocol.TopicPartition {
	return slices.DeleteFunc(slices.Clone(parts), func(p protocol.TopicPartition) bool { return r.subscription.includes(p.Topic) })
}

// commitBeforeJoin is retried for as long as a rebalance would wait for the member.
type commitBeforeJoin struct {
	state    commitState
	deadline sim.Time
}

type commitState uint8

const (
	commitNotSent commitState = iota
	commitInFlight
	commitOver
)

func (r *rebalance) awaitCommit() progress {
	if r.commit == nil {
		r.commit = &commitBeforeJoin{deadline: sim.Add(r.now(), r.cfg.MaxPollInterval)}
	}
	switch {
	case r.commit.state != commitNotSent:
	case r.now() < r.allowed:
		r.poll.wakeAt(r.allowed)
	default:
		r.sendCommit(r.commit)
	}
	if r.commit.state == commitOver || r.now() >= r.commit.deadline {
		return proceed
	}
	r.poll.wakeAt(r.commit.deadline)
	return rebalancing
}

func (r *rebalance) sendCommit(commit *commitBeforeJoin) {
	if !r.member.cooperative {
		r.held.markPendingRevocation(r.held.names)
	}
	commit.state = commitInFlight
	r.autoCommit.commit(func(err protocol.ErrorCode) {
		if commit != r.commit {
			return
		}
		commit.state = commitOver
		if retriable(err) {
			commit.state = commitNotSent
			r.allowed = r.soon()
		}
		r.poll.wake()
	})
}

// complete is onJoinComplete: give up what the leader took away, and take on the rest.
func (r *rebalance) complete(sync *protocol.SyncGroup) progress {
	m := r.member
	parts := sync.Reply
	cause := cmp.Or(sync.ReplyCause, sync.Cause)
	r.prepared = false
	m.completed = sync.Membership
	m.leader.onJoinComplete()
	if len(r.unsubscribedOf(parts)) > 0 {
		m.requestRejoin(assignedDroppedTopic, cause)
		return proceed
	}
	r.learnTopics(parts)
	// An eager member holds nothing by now.
	taken := protocol.Without(r.held.names, parts)
	r.listener.revokeAny(taken, cause, func(revoked sim.EventID) {
		if len(taken) > 0 {
			m.requestRejoin(gaveUpPartitions, revoked)
		}
		r.remember(protocol.Claim{Partitions: parts, Generation: sync.Generation})
		r.autoCommit.restart()
		added := protocol.Without(parts, r.held.names)
		r.listener.assign(parts, added, sync.Generation, cause, func(sim.EventID) { r.poll.resume() })
	})
	return suspended
}

// remember is the assignor's onAssignment, which only the group's choice hears.
func (r *rebalance) remember(given protocol.Claim) {
	claims := map[string]protocol.Claim{}
	maps.Copy(claims, r.claims)
	claims[r.assignor] = given
	r.claims = claims
}

// learnTopics accepts topics that match the pattern and that only the leader
// had heard of, so that they cause no second rebalance.
func (r *rebalance) learnTopics(parts []protocol.TopicPartition) {
	if r.subscription.kind != byPattern {
		return
	}
	for _, p := range parts {
		if i, found := slices.BinarySearch(r.joined.Topics, p.Topic); !found {
			r.joined.Topics = slices.Insert(slices.Clone(r.joined.Topics), i, p.Topic)
			r.subscription.topics = r.joined.Topics
			r.metadata.requestForNewTopics()
		}
	}
}
