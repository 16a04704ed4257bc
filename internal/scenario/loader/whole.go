package loader

import (
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// LoadWhole is Load for a scenario that may be saved again: it keeps all of the
// variants, and leaves it to the caller to play the one asked for. That one
// takes the request's overrides.
func (r Request) LoadWhole(source Source) (*spec.Scenario, []specfile.Notice, error) {
	if r.Variant == spec.BaseVariant {
		r.Variant = ""
	}
	s, notices, err := r.Load(source)
	if err != nil || r.Variant == "" {
		return s, notices, err
	}
	s, _, err = specfile.Parse(source.Name, source.Data, r.Options())
	if err != nil {
		return nil, notices, err
	}
	v := &s.Variants[slices.IndexFunc(s.Variants, func(v spec.Variant) bool { return v.Name == r.Variant })]
	for _, text := range r.Set {
		o, err := specfile.ParseOverride(text)
		if err != nil {
			return nil, notices, err
		}
		v.Set = slices.DeleteFunc(v.Set, func(old spec.Override) bool { return old.Scope == o.Scope && old.Key == o.Key })
		v.Set = append(v.Set, o)
	}
	return s, notices, nil
}
