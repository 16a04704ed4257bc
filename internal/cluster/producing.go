package cluster

import "slices"

// Producing reports whether a produce step has more to write to a topic.
func (c *Cluster) Producing(topic string) bool {
	return slices.ContainsFunc(c.loads, func(l *load) bool { return l.step.Topic == topic && !l.ended() })
}
