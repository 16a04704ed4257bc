package course

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Report is the grade of one attempt.
type Report struct {
	// Runs is how many seeds were tried. Grading stops at the first that fails.
	Runs int
	// Scenario is the last run, with the attempt's settings and its seed.
	Scenario *spec.Scenario
	// Failures holds the expectations that did not hold in it.
	Failures []engine.Failure

	// thrown holds the first event of each exception in it.
	thrown []*trace.Event
}

// Passed reports whether every expectation held with every seed.
func (r Report) Passed() bool { return len(r.Failures) == 0 }

// Reasons says why an attempt failed: the exceptions that it met, which are
// often the whole story, and then each part of the goal that it missed.
func (r Report) Reasons() []string {
	if r.Passed() {
		return nil
	}
	var reasons []string
	for _, e := range r.thrown {
		reasons = append(reasons, fmt.Sprintf("At %s, %s", sim.Span(e.At.Round(time.Second/10)), e.Text))
	}
	for _, f := range r.Failures {
		reasons = append(reasons, Miss(f))
	}
	return reasons
}

// Attempt returns an exercise with a learner's settings, if it allows them all.
// Own holds the user's assignors.
func Attempt(s *spec.Scenario, attempt []spec.Override, own []assignors.Assignor) (*spec.Scenario, error) {
	if s.Exercise == nil {
		return nil, errors.New("this scenario is not an exercise: it has no exercise key")
	}
	attempt = slices.Clone(attempt)
	for i, o := range attempt {
		scoped, ok := allowed(o, s.Exercise.MayChange)
		if !ok {
			return nil, fmt.Errorf("this exercise does not let you change %s; you may change %s",
				ScopedKey(o), wording.List(s.Exercise.MayChange, "and"))
		}
		attempt[i] = scoped
	}
	changed, err := specfile.Apply(s, attempt, specfile.Options{Assignors: engine.CustomNames(own)})
	if problems, ok := errors.AsType[specfile.Problems](err); ok {
		// The fault is in the attempt, so a place in the file would mislead.
		return nil, errors.New(problems[0].Text)
	}
	return changed, err
}

// allowed lets a key that is open for all be set for one consumer, and gives a
// bare key the scope that the exercise has for it.
func allowed(o spec.Override, mayChange []string) (spec.Override, bool) {
	var scopes []string
	for _, key := range mayChange {
		if scope, key := splitScope(key); key == o.Key {
			scopes = append(scopes, scope)
		}
	}
	if o.Scope == "" && len(scopes) == 1 {
		o.Scope = scopes[0]
	}
	return o, slices.Contains(scopes, "") || slices.Contains(scopes, o.Scope)
}

func splitScope(text string) (scope, key string) {
	colon := strings.LastIndex(text, ":")
	return text[:max(colon, 0)], text[colon+1:]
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
		var thrown []*trace.Event
		run := engine.New(&seeded, engine.Options{Assignors: own, OnEvent: func(e *trace.Event) {
			if e.Kind == trace.Error && !slices.ContainsFunc(thrown, func(old *trace.Event) bool { return old.Error == e.Error }) {
				thrown = append(thrown, e)
			}
		}})
		if err := run.Play(ctx, seeded.Duration); err != nil {
			return Report{}, err
		}
		if run.Checks() == 0 {
			return Report{}, errors.New("this exercise cannot be graded: it needs an expect step that states its goal")
		}
		report = Report{Runs: report.Runs + 1, Scenario: &seeded, Failures: run.Failures(), thrown: thrown}
	}
	return report, nil
}

// Setting writes an override as --set takes it.
func Setting(o spec.Override) string { return ScopedKey(o) + "=" + o.Value }

// ScopedKey is the part of a Setting before its equals sign.
func ScopedKey(o spec.Override) string {
	if o.Scope != "" {
		return o.Scope + ":" + o.Key
	}
	return o.Key
}
