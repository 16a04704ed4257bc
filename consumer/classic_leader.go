package consumer

import (
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// leader is the extra work of the member that runs the assignor. It is also
// the only one that watches partition counts.
type leader struct {
	*shared
	metadata *metadata
	leading  bool
	// assignedFrom is the partition counts behind the last assignment, and
	// checked the version of the metadata that they were last compared with.
	assignedFrom map[string]int
	checked      int
}

// watchTopicsOf asks for metadata if the group reads topics that the leader does not.
func (l *leader) watchTopicsOf(members []protocol.JoinedMember) {
	seen := map[string]bool{}
	var topics []string
	for _, member := range members {
		for _, topic := range member.Subscription.Topics {
			if !seen[topic] {
				seen[topic] = true
				topics = append(topics, topic)
			}
		}
	}
	l.metadata.groupTopics = topics
	foreign := func(topic string) bool { return !slices.Contains(l.metadata.subscription.topics, topic) }
	if slices.ContainsFunc(topics, foreign) {
		l.metadata.requestForNewTopics()
	}
}

// assign is onLeaderElected. A restarted static leader is told to skip the assignor.
func (l *leader) assign(join *protocol.JoinReply) map[protocol.MemberID][]protocol.TopicPartition {
	l.leading = true
	l.checked = l.metadata.version
	l.assignedFrom = map[string]int{}
	for _, name := range l.metadata.groupTopics {
		if t := l.metadata.topic(name); t != nil {
			l.assignedFrom[name] = len(t.Leaders)
		}
	}
	if join.SkipAssignment {
		return nil
	}
	return runAssignor(l.env.Assignors[join.Assignor], l.assignedFrom, join.Members)
}

func runAssignor(a assignors.Assignor, topics map[string]int, members []protocol.JoinedMember) map[protocol.MemberID][]protocol.TopicPartition {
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

func (l *leader) resign() {
	l.leading = false
	l.metadata.groupTopics = nil
}

func (l *leader) onJoinComplete() {
	if !l.leading {
		l.assignedFrom = nil
	}
}

// changedTopic returns a topic whose size is not what the leader assigned from.
func (l *leader) changedTopic() *protocol.TopicMetadata {
	if l.assignedFrom == nil || l.checked == l.metadata.version {
		return nil
	}
	l.checked = l.metadata.version
	for _, name := range l.metadata.groupTopics {
		if t := l.metadata.topic(name); t != nil && len(t.Leaders) != l.assignedFrom[name] {
			return t
		}
	}
	return nil
}
