package course

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/engine"
	"github.com/kafkasim/kafkasim/internal/spec"
	"github.com/kafkasim/kafkasim/internal/specfile"
	"github.com/kafkasim/kafkasim/internal/spelling"
)

// Report is the grade of one attempt.
type Report struct {
	// Runs is how many seeds were tried. Grading stops at the first that fails.
	Runs int
	// Scenario is the last run, with the attempt's settings and its seed.
	Scenario *spec.Scenario
	// Failures holds the expectations that did not hold in it.
	Failures []engine.Failure
}

// Passed reports whether every expectation held with every seed.
func (r Report) Passed() bool { return len(r.Failures) == 0 }

// Attempt returns an exercise with a learner's settings, if it allows them all.
// Own holds the user's assignors.
func Attempt(s *spec.Scenario, attempt []spec.Override, own []assignors.Assignor) (*spec.Scenario, error) {
	if s.Exercise == nil {
		return nil, errors.New("this scenario is not an exercise: it has no exercise key")
	}
	for _, o := range attempt {
		// A key that is allowed for all may also be set for one consumer.
		if may := s.Exercise.MayChange; !slices.Contains(may, o.Key) && !slices.Contains(may, o.Scope+":"+o.Key) {
			return nil, fmt.Errorf("this exercise does not let you change %s; you may change %s", o.Key, spelling.List(may, "and"))
		}
	}
	return specfile.Apply(s, attempt, specfile.Options{Assignors: engine.CustomNames(own)})
}

// Grade plays an attempt with each of the exercise's seeds. The traffic and the
// faults are steps, which no setting can change.
func Grade(ctx context.Context, s *spec.Scenario, attempt []spec.Override, own []assignors.Assignor) (Report, error) {
	changed, err := Attempt(s, attempt, own)
	if err != nil {
		return Report{}, err
	}
	var report Report
	for report.Runs < max(1, s.Exercise.Seeds) && report.Passed() {
		seeded := *changed
		seeded.Seed += int64(report.Runs)
		run := engine.New(&seeded, engine.Options{Assignors: own})
		if err := run.Play(ctx, seeded.Duration); err != nil {
			return Report{}, err
		}
		if run.Checks() == 0 {
			return Report{}, errors.New("this exercise cannot be graded: it needs an expect step that states its goal")
		}
		report = Report{Runs: report.Runs + 1, Scenario: &seeded, Failures: run.Failures()}
	}
	return report, nil
}

// Setting writes an override as --set takes it.
func Setting(o spec.Override) string {
	if o.Scope != "" {
		return o.Scope + ":" + o.Key + "=" + o.Value
	}
	return o.Key + "=" + o.Value
}
