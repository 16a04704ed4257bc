package timemachine

import (
	"cmp"
	"errors"
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// history is all that decides what a run does. It is never changed in place.
type history struct {
	base *spec.Scenario
	// live holds the steps taken on top of base, in order of time.
	live []*liveStep
	// extended is how far the run was made to go on, or zero.
	extended sim.Time
	// added holds the variants that the user made up, and wanted names those to show.
	added  []spec.Variant
	wanted []string
}

// liveStep is a step as it was typed. It is read anew whenever the scenario
// under it changes, so it outlasts a time in which it does not fit.
type liveStep struct {
	at   sim.Time
	line string
	// variants holds those on show when it was taken.
	variants []string
	// saved is set once some file holds it. Filed holds it as it was written
	// to the file that is being played.
	saved bool
	filed []spec.Step
}

// script is a history made ready to play.
type script struct {
	// whole has the live steps in it, and all variants.
	whole *spec.Scenario
	// steps holds what each live step came to. One that does not fit has no entry.
	steps map[*liveStep][]spec.Step
	// shown names the variants on show, and sources holds their scenarios.
	shown   []string
	sources []*spec.Scenario
}

func (h history) script(o specfile.Options) (script, error) {
	s := *h.base
	s.Duration = max(s.Duration, h.extended)
	for _, v := range h.added {
		if _, err := specfile.Apply(h.base, v.Set, o); err == nil && !hasVariant(&s, v.Name) {
			s.Variants = append(slices.Clip(s.Variants), v)
		}
	}
	sc := script{whole: &s, steps: map[*liveStep][]spec.Step{}, shown: h.wanted}
	if slices.ContainsFunc(h.wanted, func(name string) bool { return !hasVariant(&s, name) }) {
		sc.shown = []string{spec.BaseVariant}
	}
	for _, step := range h.live {
		// One that does not fit waits for the scenario to change again.
		_ = sc.add(step, o)
	}
	return sc, sc.cast(o)
}

func hasVariant(s *spec.Scenario, name string) bool {
	return name == spec.BaseVariant || slices.ContainsFunc(s.Variants, func(v spec.Variant) bool { return v.Name == name })
}

// cast works out the scenario of each variant on show.
func (sc *script) cast(o specfile.Options) error {
	sc.sources = nil
	for _, name := range sc.shown {
		source, err := specfile.Variant(sc.whole, name, o)
		if err != nil {
			return err
		}
		sc.sources = append(sc.sources, source)
	}
	return nil
}

// add puts a live step into every variant if it fits them all, and otherwise
// into those that it was taken in. So the whole stays a valid file.
func (sc *script) add(live *liveStep, o specfile.Options) error {
	if live.at > sc.whole.Duration {
		return errors.New("the run ends before this step")
	}
	step, problem := specfile.ParseStep(live.line, sc.whole, live.at, o)
	steps := []spec.Step{step}
	if problem == nil {
		problem = checkVariants(withSteps(sc.whole, steps), o)
	}
	if problem != nil {
		steps = sc.ownVariants(live, o)
	}
	if len(steps) == 0 {
		return problem
	}
	sc.whole = withSteps(sc.whole, steps)
	sc.steps[live] = steps
	return nil
}

// ownVariants returns a copy of a step for each of its variants that it fits.
func (sc *script) ownVariants(live *liveStep, o specfile.Options) (steps []spec.Step) {
	for _, name := range live.variants {
		source, err := specfile.Variant(sc.whole, name, o)
		if err != nil {
			continue
		}
		step, err := specfile.ParseStep(live.line, source, live.at, o)
		step.Variant = name
		if err == nil && checkVariants(withSteps(sc.whole, []spec.Step{step}), o) == nil {
			steps = append(steps, step)
		}
	}
	return steps
}

func checkVariants(s *spec.Scenario, o specfile.Options) error {
	for _, v := range s.Variants {
		if _, err := specfile.Variant(s, v.Name, o); err != nil {
			return err
		}
	}
	return nil
}

// withSteps returns a copy in which each step comes last in its instant.
func withSteps(s *spec.Scenario, steps []spec.Step) *spec.Scenario {
	with := *s
	with.Steps = slices.Concat(s.Steps, steps)
	slices.SortStableFunc(with.Steps, func(a, b spec.Step) int { return cmp.Compare(a.At, b.At) })
	return &with
}
