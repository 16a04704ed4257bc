// Code generated from examples/standby/standby.go. DO NOT EDIT.

package standby

import (
	"cmp"
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
)

// ActiveStandby gives all of a topic to one member. The other subscribers read
// nothing, and wait to take over.
type ActiveStandby struct{}

// Name is what a scenario writes in partition.assignment.strategy.
func (ActiveStandby) Name() string { return "active-standby" }

// Protocol is eager: members give everything up before each round.
func (ActiveStandby) Protocol() assignors.RebalanceProtocol { return assignors.Eager }

// Assign gives each topic to its active member.
func (ActiveStandby) Assign(g assignors.Group) assignors.Assignment {
	result := assignors.Assignment{}
	for topic, partitions := range g.Topics {
		if id, ok := active(g.Members, topic); ok {
			for n := range int32(partitions) {
				result[id] = append(result[id], assignors.TopicPartition{Topic: topic, Partition: n})
			}
		}
	}
	for _, partitions := range result {
		slices.SortFunc(partitions, assignors.TopicPartition.Compare)
	}
	return result
}

// active picks the subscriber that had the topic most recently, so that a
// newcomer never displaces it. Ties go to the lowest id.
func active(members []assignors.Member, topic string) (id string, ok bool) {
	subscribers := slices.DeleteFunc(slices.Clone(members), func(m assignors.Member) bool {
		return !slices.Contains(m.Topics, topic)
	})
	if len(subscribers) == 0 {
		return "", false
	}
	lastHad := func(m assignors.Member) int32 {
		if slices.ContainsFunc(m.Owned, func(p assignors.TopicPartition) bool { return p.Topic == topic }) {
			return m.Generation
		}
		return assignors.NoGeneration
	}
	return slices.MinFunc(subscribers, func(a, b assignors.Member) int {
		return cmp.Or(cmp.Compare(lastHad(b), lastHad(a)), cmp.Compare(a.ID, b.ID))
	}).ID, true
}
