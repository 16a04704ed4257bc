package group

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
)

// Sets of partitions are sorted slices, which never change once shared.

func sortedSet(ps []protocol.TopicPartition) []protocol.TopicPartition {
	slices.SortFunc(ps, protocol.TopicPartition.Compare)
	return slices.Compact(ps)
}

func has(set []protocol.TopicPartition, p protocol.TopicPartition) bool {
	_, ok := slices.BinarySearchFunc(set, p, protocol.TopicPartition.Compare)
	return ok
}

func filter(set []protocol.TopicPartition, keep func(protocol.TopicPartition) bool) []protocol.TopicPartition {
	var kept []protocol.TopicPartition
	for _, p := range set {
		if keep(p) {
			kept = append(kept, p)
		}
	}
	return kept
}

func union(a, b []protocol.TopicPartition) []protocol.TopicPartition {
	return sortedSet(slices.Concat(a, b))
}
