package compare

import (
	"context"
	"maps"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
)

type result struct {
	groups       []groupResult
	failedChecks int
}

type groupResult struct {
	name, bottleneck string
	// measures is by name, and lacks those that have no value.
	measures map[string]float64
}

// Progress can be read while a comparison plays.
type Progress struct{ played atomic.Int64 }

// slicesPerRun is how finely progress is counted within one run.
const slicesPerRun = 100

// Runs is how many runs' worth has been played.
func (p *Progress) Runs() float64 { return float64(p.played.Load()) / slicesPerRun }

// Runs is how many runs there are.
func (c *Comparison) Runs() int { return len(c.rows) }

// Play plays the runs on all cores. They share nothing, so the results do not
// depend on how many there are. After an error, the runs that had finished can
// still be written.
func (c *Comparison) Play(ctx context.Context, progress *Progress) error {
	workers, ctx := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range c.rows {
		workers.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			if err := c.rows[i].play(ctx, progress); err != nil {
				return c.blame(c.rows[i], err)
			}
			return nil
		})
	}
	return workers.Wait()
}

func (r *row) play(ctx context.Context, progress *Progress) error {
	s, _, err := r.request.Load(r.source)
	if err != nil {
		return err
	}
	run := engine.New(s, engine.Options{Assignors: r.request.Assignors})
	for left := sim.Time(slicesPerRun - 1); left >= 0; left-- {
		if err := run.Play(ctx, s.Duration-s.Duration/slicesPerRun*left); err != nil {
			return err
		}
		progress.played.Add(1)
	}

	r.result = &result{failedChecks: len(run.Failures())}
	for _, name := range run.GroupNames() {
		g := run.Group(name)
		measured := groupResult{name: name, bottleneck: g.Totals.Bottleneck, measures: maps.Collect(g.SummaryTotals())}
		r.result.groups = append(r.result.groups, measured)
	}
	return nil
}

// Totals returns the measures that a comparison can show.
func Totals() (totals []view.Measure) {
	for _, m := range view.Measures {
		if m.Total {
			totals = append(totals, m)
		}
	}
	return totals
}

// soleGroup stands for a run's only group.
const soleGroup = ""

// played returns the rows that have a result, and the groups that any of them has.
// Runs with one group each are compared whatever they call it.
func (c *Comparison) played() (rows []row, groups []string) {
	seen := map[string]bool{}
	for _, r := range c.rows {
		if r.result == nil {
			continue
		}
		rows = append(rows, r)
		for _, g := range r.result.groups {
			if !seen[g.name] {
				seen[g.name], groups = true, append(groups, g.name)
			}
		}
	}
	if !slices.ContainsFunc(rows, func(r row) bool { return len(r.result.groups) > 1 }) {
		return rows, []string{soleGroup}
	}
	return rows, groups
}

// group returns the zero value if the run had no such group.
func (r row) group(name string) groupResult {
	for _, g := range r.result.groups {
		if g.name == name || name == soleGroup {
			return g
		}
	}
	return groupResult{}
}
