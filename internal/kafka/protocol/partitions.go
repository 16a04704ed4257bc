package protocol

import "slices"

// Without returns the partitions of set that are not in others, which is sorted.
func Without(set, others []TopicPartition) []TopicPartition {
	var rest []TopicPartition
	for _, p := range set {
		if _, found := slices.BinarySearchFunc(others, p, TopicPartition.Compare); !found {
			rest = append(rest, p)
		}
	}
	return rest
}
