package compare

import (
	"context"
	"errors"
	"maps"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
)

type result struct {
	groups       []groupResult
	failedChecks int
	// stopped is the limit at which the run stopped early, if it did.
	stopped error
}

type groupResult struct {
	name, bottleneck string
	// casualties says which consumers died, and down that this left the work undone.
	casualties string
	down       bool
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

// Play plays the runs on all cores. They share nothing but the limit on memory,
// so those that did not fit beside others are played again alone. A run that
// stops at a limit has its result so far, and the first such is the error.
// After any error, the runs that have a result can still be written.
func (c *Comparison) Play(ctx context.Context, progress *Progress) error {
	var crowded atomic.Bool
	workers, together := errgroup.WithContext(ctx)
	workers.SetLimit(runtime.GOMAXPROCS(0))
	for i := range c.rows {
		r := &c.rows[i]
		workers.Go(func() error {
			if crowded.Load() || together.Err() != nil {
				return together.Err()
			}
			err := c.play(together, r, progress)
			if err == nil && errors.Is(r.result.stopped, engine.ErrMemory) {
				crowded.Store(true)
				r.result = nil
				progress.played.Add(-slicesPerRun)
			}
			return err
		})
	}
	if err := workers.Wait(); err != nil {
		return err
	}

	var first error
	for i := range c.rows {
		r := &c.rows[i]
		if r.result == nil {
			if err := c.play(ctx, r, progress); err != nil {
				return err
			}
		}
		if first == nil && r.result.stopped != nil {
			first = c.blame(*r, r.result.stopped)
		}
	}
	return first
}

func (c *Comparison) play(ctx context.Context, r *row, progress *Progress) error {
	s, _, err := r.request.Load(r.source)
	if err != nil {
		return c.blame(*r, err)
	}
	run := engine.New(s, engine.Options{Assignors: r.request.Assignors})
	for left := sim.Time(slicesPerRun - 1); left >= 0; left-- {
		if err := run.Play(ctx, s.Duration-s.Duration/slicesPerRun*left); err != nil && !engine.AtLimit(err) {
			return c.blame(*r, err)
		}
		progress.played.Add(1)
	}

	r.result = &result{failedChecks: len(run.Failures()), stopped: run.Err()}
	for _, name := range run.GroupNames() {
		g := run.Group(name)
		measured := groupResult{
			name: name, bottleneck: g.Totals.Bottleneck, casualties: g.Casualties(), down: g.Down(), measures: maps.Collect(g.SummaryTotals()),
		}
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
				seen[g.name] = true
				groups = append(groups, g.name)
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

// handicap says in a word why a run's totals are no measure of its settings, if they are not.
func (r row) handicap(group string) string {
	switch {
	case r.result.stopped != nil:
		return "cut short"
	case r.group(group).down:
		return "died"
	}
	return ""
}

// trouble says what befell a run that its totals would hide.
func (r row) trouble(group string) string {
	if r.result.stopped != nil {
		what, _, _ := strings.Cut(r.result.stopped.Error(), ". ")
		return what
	}
	return r.group(group).casualties
}
