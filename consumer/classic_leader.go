package consumer

import (
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// leader is the extra work of the member that runs the assignor. It is also
// the only one that watches partition counts.
type leader struct {
	leading bool
	// waiting is the join reply, while the leader waits for metadata.
	waiting *protocol.JoinGroup
	// assignedFrom is the partition counts behind the last assignment, last
	// compared with metadata version checked.
	assignedFrom map[string]int
	checked      int
}

func (m *classic) elected(req *protocol.JoinGroup) {
	seen := map[string]bool{}
	var topics []string
	foreign := false
	for _, member := range req.Reply.Members {
		for _, topic := range member.Subscription.Topics {
			if !seen[topic] {
				seen[topic], topics = true, append(topics, topic)
				foreign = foreign || !slices.Contains(m.subscribed.topics, topic)
			}
		}
	}
	if m.metadata.groupTopics = topics; foreign {
		m.requestNewTopics()
	}
	m.leader.waiting = req
	m.lead()
}

// lead assigns and syncs, once metadata that was asked for has come.
func (m *classic) lead() {
	l, req := &m.leader, m.leader.waiting
	if m.metadata.stale() {
		return
	}
	l.waiting, l.leading, l.checked = nil, true, m.metadata.version
	l.assignedFrom = map[string]int{}
	for _, name := range m.metadata.groupTopics {
		if t := m.metadata.topic(name); t != nil {
			l.assignedFrom[name] = len(t.Leaders)
		}
	}
	if req.Reply.SkipAssignment {
		m.sendSync(req, nil)
		return
	}
	m.sendSync(req, assign(m.env.Assignors[req.Reply.Assignor], l.assignedFrom, req.Reply.Members))
}

func assign(a assignors.Assignor, topics map[string]int, members []protocol.JoinedMember) map[protocol.MemberID][]protocol.TopicPartition {
	group := assignors.Group{Topics: topics, Members: make([]assignors.Member, len(members))}
	for i, member := range members {
		s := member.Subscription
		// An eager member owns nothing as it joins, so StickyAssignor goes by
		// what the process was last given.
		owned, generation := s.Previous, s.PreviousGeneration
		if a.Protocol() == assignors.Cooperative {
			owned, generation = s.Owned, s.Generation
		}
		group.Members[i] = assignors.Member{ID: string(member.ID), Instance: member.Instance, Topics: s.Topics, Owned: owned, Generation: generation}
	}
	result := a.Assign(group)
	assignments := make(map[protocol.MemberID][]protocol.TopicPartition, len(members))
	for _, member := range members {
		assignments[member.ID] = slices.SortedFunc(slices.Values(result[string(member.ID)]), protocol.TopicPartition.Compare)
	}
	return assignments
}

// changedTopic returns a topic whose size is not what the leader assigned from.
func (m *classic) changedTopic() *protocol.TopicMetadata {
	l := &m.leader
	if l.assignedFrom == nil || l.checked == m.metadata.version {
		return nil
	}
	l.checked = m.metadata.version
	for _, name := range m.metadata.groupTopics {
		if t := m.metadata.topic(name); t != nil && len(t.Leaders) != l.assignedFrom[name] {
			return t
		}
	}
	return nil
}
