package specfile

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/problem"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/validate"
)

// validateFile checks the scenario as written, then each variation of it.
func (d *decoder) validateFile(s *spec.Scenario) {
	variants := variantNames(s)
	for _, step := range s.Steps {
		if step.Variant != "" && !slices.Contains(variants, step.Variant) && !d.Full() {
			d.fail(d.declared[step.Pos].Get("variant"), "%s", noVariant(s, step.Variant))
		}
	}
	d.validateVariation(s, spec.BaseVariant, nil, node{})
	for _, v := range s.Variants {
		d.validateVariation(s, v.Name, v.Set, d.root.Get("variants").Get(v.Name))
	}
	e, n := s.Exercise, d.root.Get("exercise")
	if e == nil {
		return
	}
	d.validateVariation(s, spec.BaseVariant, e.Solution, n.Get("solution"))
	d.validateVariation(s, spec.BaseVariant, e.Tempting, n.Get("tempting"))
	for _, o := range slices.Concat(e.Solution, e.Tempting) {
		if !slices.Contains(e.MayChange, o.Key) && !slices.Contains(e.MayChange, o.ScopedKey()) {
			d.fail(n.Find(o.ScopedKey()), "%s is not in may-change; add it there", o.Key)
		}
	}
}

// validateVariation checks one variant's steps, with the overrides that the file gives at changes.
func (d *decoder) validateVariation(s *spec.Scenario, variant string, set []spec.Override, changes node) {
	if d.Full() {
		return
	}
	if d.Failures > 0 {
		changes.Entries = nil // Keeps what was reported from turning up in a second place.
	}
	validate.Scenario(d.override(s.OnlySteps(variant), set, changes), &d.Report, validate.Options{
		Assignors: d.Assignors,
		AsWritten: !slices.ContainsFunc(set, func(o spec.Override) bool { return o.Key == "partitions" }),
		Locate:    func(words []string, in []spec.Position) spec.Position { return d.locate(words, changes, in) },
	})
}

// locate finds the first of some words in a variation's changes, or else in the
// declarations that are being checked. With none, it looks under broker.
func (d *decoder) locate(words []string, changes node, in []spec.Position) spec.Position {
	places := []node{changes}
	for _, pos := range in {
		places = append(places, d.declared[pos])
	}
	if len(in) == 0 {
		places = append(places, d.root.Get("broker").Or(d.root))
	}
	for _, place := range places {
		for _, word := range words {
			if n := place.Find(word); n.Exists() {
				return d.position(n)
			}
		}
	}
	return d.position(places[1])
}

// validateChange checks a changed scenario, and keeps only the notices that are new.
func (d *decoder) validateChange(before, after *spec.Scenario) {
	validate.Scenario(after.OnlySteps(spec.BaseVariant), &d.Report, validate.Options{Assignors: d.Assignors})
	if d.OnNotice != nil && len(d.Notices) > 0 {
		old := noticesOf(before, d.Options)
		d.Notices = slices.DeleteFunc(d.Notices, func(n Notice) bool { return problem.Has(old, n.Text) })
	}
}

// StillTrue drops those of a file's notices that its variant or overrides have
// dealt with, such as one about a key that now has an effect.
func StillTrue(notices []Notice, changed *spec.Scenario, options Options) []Notice {
	now := noticesOf(changed, options)
	return slices.DeleteFunc(notices, func(n Notice) bool { return n.Curable && !problem.Has(now, n.Text) })
}

func noticesOf(s *spec.Scenario, options Options) []Notice {
	var report problem.Report
	validate.Scenario(s.OnlySteps(spec.BaseVariant), &report, validate.Options{Assignors: options.Assignors})
	return report.Notices
}
