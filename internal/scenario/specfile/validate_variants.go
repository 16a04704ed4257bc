package specfile

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// validateFile checks the scenario as written, then each variation of it.
func (d *decoder) validateFile(s *spec.Scenario) {
	variants := []string{spec.BaseVariant}
	for _, v := range s.Variants {
		variants = append(variants, v.Name)
	}
	others := variations{decoder: d, s: s, reshaped: map[string]bool{}}
	base := s
	for _, step := range s.Steps {
		if step.Variant == "" {
			continue
		}
		if base = nil; bearsOnOthers(step.Action) {
			others.reshaped[step.Variant] = true
		}
		if !d.cutShort && !d.full() && !slices.Contains(variants, step.Variant) {
			d.fail(d.declared.at(step.Pos).head.get("variant"), "there is no variant %s%s", spelling.Quote(step.Variant), spelling.Hint(step.Variant, variants, ""))
		}
	}
	if len(s.Variants) > spec.MaxVariants {
		d.fail(d.root.get("variants"), "the scenario is past the limit of %d variants", spec.MaxVariants)
		return
	}
	if base == nil {
		base = onlySteps(s, spec.BaseVariant)
		others.buffer = base.Steps
	}
	d.validate(base, node{}, true)
	for _, v := range s.Variants {
		others.check(v.Name, v.Set, d.root.get("variants").get(v.Name))
	}
	if e := s.Exercise; e != nil {
		n := d.root.get("exercise")
		others.check(spec.BaseVariant, e.Solution, n.get("solution"))
		others.check(spec.BaseVariant, e.Tempting, n.get("tempting"))
		for _, o := range slices.Concat(e.Solution, e.Tempting) {
			if !slices.Contains(e.MayChange, o.Key) && !slices.Contains(e.MayChange, scopedKey(o)) {
				d.fail(n.find(scopedKey(o)), "%s is not in may-change; add it there", o.Key)
			}
		}
	}
}

// variations checks the variations of a scenario whose base has been checked.
type variations struct {
	*decoder
	s *spec.Scenario
	// reshaped holds the variants, and base, whose own steps bear on other steps.
	reshaped map[string]bool
	buffer   []spec.Step
}

// check checks one variant's steps, with the overrides that the file gives at n.
func (v *variations) check(variant string, set []spec.Override, n node) {
	if !n.exists() || v.full() {
		return
	}
	if v.failures > 0 {
		n = n.asNull() // Keeps what was reported from turning up in a second place.
	}
	sets := func(keys ...string) bool {
		return slices.ContainsFunc(set, func(o spec.Override) bool { return slices.Contains(keys, o.Key) })
	}
	// With the same names, partitions and records as the base, most steps would only fare as they did there.
	differs := v.reshaped[variant] || v.reshaped[spec.BaseVariant] || sets("consumers", "partitions", "broker.num.partitions", config.GroupID)
	s := withSteps(v.s, variant, v.buffer, func(step *spec.Step) bool { return differs || step.Variant != "" || declares(step.Action) })
	v.buffer = s.Steps
	v.validate(v.override(s, set, n), n, !sets("partitions"))
}

// declares reports whether an action can add names, partitions or settings.
func declares(a spec.Action) bool {
	switch a.(type) {
	case spec.AddGroup, spec.AddConsumer, spec.ConsoleConsumer, spec.Configure, spec.Roll, spec.Subscribe, spec.CreateTopic, spec.AddPartitions:
		return true
	}
	return false
}

func bearsOnOthers(a spec.Action) bool {
	switch a.(type) {
	case spec.Produce, spec.StopProducing:
		return true
	}
	return declares(a)
}
