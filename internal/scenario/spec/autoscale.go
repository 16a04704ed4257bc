package spec

import (
	"strconv"
	"time"
)

// Autoscale sizes a group by its lag, as KEDA and Kubernetes' HorizontalPodAutoscaler do together.
type Autoscale struct {
	// Min and Max count processes.
	Min, Max int
	// Lag is how much of it each process may have.
	Lag int64
	// Poll is how often the lag is read, and IdlePoll how often while no process runs.
	Poll, IdlePoll time.Duration
	// Tolerance is the share by which the lag may miss its target without effect.
	Tolerance float64
	// ScaleDownWindow is how long the highest number of processes wanted stays in force.
	ScaleDownWindow time.Duration
	// Grace is how long a process has to close before it is killed.
	Grace time.Duration
}

// StartsItself reports whether the group's autoscaler needs no step to start a first process.
func (g *Group) StartsItself() bool {
	return g.Autoscale != nil && (g.Autoscale.Min == 0 || len(g.Consumers) == 0)
}

// Numbered names the nth consumer of a group.
func Numbered(group string, n int) string { return group + "-" + strconv.Itoa(n) }
