package ledger

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// waysOut words each way in which a member is put out of its group.
var waysOut = map[trace.Kind]string{
	trace.PollTimeout:   "for going too long without poll()",
	trace.MemberExpired: "when a session ran out",
	trace.MemberDropped: "in a rebalance",
}

// evicted counts an event of waysOut.
func (g *group) evicted(e *trace.Event) {
	i := slices.IndexFunc(g.evictions, func(x view.Eviction) bool { return x.How == waysOut[e.Kind] })
	if i < 0 {
		i = len(g.evictions)
		g.evictions = append(g.evictions, view.Eviction{How: waysOut[e.Kind]})
	}
	g.evictions[i].Count++
	g.evictions[i].Setting = e.Setting.String()
}

func (g *group) pollTimeouts() int64 {
	for _, x := range g.evictions {
		if x.How == waysOut[trace.PollTimeout] {
			return x.Count
		}
	}
	return 0
}
