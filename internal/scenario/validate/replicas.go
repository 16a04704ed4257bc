package validate

import "github.com/kafkasim/kafkasim/internal/scenario/spec"

// An autoscaler and a surge add consumers during the run. Their names are
// declared here, so that steps can use them and the limits count them.

func (v *validator) declareAutoscaled(g *spec.Group) {
	v.lookAt(g.Pos)
	if len(g.Subscription.Assign) > 0 {
		v.failOn("autoscale", "autoscale cannot go with assign, since every process would read the same partitions; use topics or pattern")
		return
	}
	v.checkSettings(&g.Settings)
	v.autoscaled[g.Name] = g.Autoscale.Max
	v.declareNumbered(g.Name, len(g.Consumers), g.Autoscale.Max, &g.Settings)
}

// declareReplacements doubles each group, since later surges reuse the names that the first has freed.
func (v *validator) declareReplacements(members []*spec.Member) {
	seen := map[string]bool{}
	for _, m := range members {
		if !seen[m.Group] {
			seen[m.Group] = true
			declared := len(v.roster.Resolve(spec.Who{m.Group}))
			v.declareNumbered(m.Group, declared, 2*max(declared, v.autoscaled[m.Group]), m.Next)
		}
	}
}

func (v *validator) declareNumbered(group string, after, last int, s *spec.Settings) {
	for n := after + 1; n <= last && !v.Full(); n++ {
		if name := spec.Numbered(group, n); !v.names[spec.WhoName][name] {
			v.declareConsumer(name, group, s)
		}
	}
}
