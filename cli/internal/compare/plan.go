package compare

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// A Comparison is a list of runs, and once played their results.
type Comparison struct {
	// keys names what varies; each row has a value for each.
	keys      []string
	rows      []row
	manyFiles bool
	// Notices are those of the files, each once.
	Notices []specfile.Notice
}

type row struct {
	source  loader.Source
	request loader.Request
	values  []string
	result  *result // nil until played
}

// Plan lists a run for each file and combination of values, and checks them all.
// With no axes, it compares the files' own variants.
func Plan(sources []loader.Source, base loader.Request, axes []Axis) (*Comparison, error) {
	c := &Comparison{manyFiles: len(sources) > 1}
	variants := make([][]string, len(sources))
	for i, source := range sources {
		s, _, err := base.Load(source)
		if err != nil {
			return nil, err
		}
		variants[i] = []string{spec.BaseVariant}
		for _, v := range s.Variants {
			variants[i] = append(variants[i], v.Name)
		}
	}
	byVariant := len(axes) == 0 && base.Variant == "" && slices.ContainsFunc(variants, func(names []string) bool { return len(names) > 1 })
	if byVariant {
		axes = []Axis{{Key: variantKey}}
	}
	if err := c.setKeys(axes, base); err != nil {
		return nil, err
	}

	for i, source := range sources {
		if byVariant {
			axes[0].Values = variants[i]
		}
		all, err := combinations(axes)
		if err != nil || len(c.rows)+len(all) > maxRuns {
			return nil, errTooMany
		}
		for _, values := range all {
			c.rows = append(c.rows, row{source: source, request: c.request(base, values), values: values})
		}
	}
	for _, r := range c.rows {
		_, notices, err := r.request.Load(r.source)
		if err != nil {
			return nil, c.blame(r, err)
		}
		for _, n := range notices {
			if !slices.Contains(c.Notices, n) {
				c.Notices = append(c.Notices, n)
			}
		}
	}
	return c, nil
}

func (c *Comparison) setKeys(axes []Axis, base loader.Request) error {
	if len(axes) == 0 && !c.manyFiles {
		return errors.New("there is nothing to compare: add --vary, as in --vary consumers=1..4, or name several scenarios")
	}
	for _, axis := range axes {
		switch {
		case slices.Contains(c.keys, axis.Key):
			return fmt.Errorf("%s is varied twice: put all its values in one --vary", axis.Key)
		case slices.ContainsFunc(base.Set, func(set string) bool { return strings.HasPrefix(set, axis.Key+"=") }):
			return fmt.Errorf("%s is both set and varied: give it only to --vary", axis.Key)
		case axis.Key == variantKey && base.Variant != "":
			return errors.New("--variant picks one variant and --vary variant several: use one or the other")
		}
		c.keys = append(c.keys, axis.Key)
	}
	return nil
}

func (c *Comparison) request(base loader.Request, values []string) loader.Request {
	base.Set = slices.Clone(base.Set)
	var clients []string
	for i, key := range c.keys {
		switch set := key + "=" + values[i]; {
		case key == variantKey:
			base.Variant = values[i]
		case key == spec.ClientKey || strings.HasSuffix(key, ":"+spec.ClientKey):
			clients = append(clients, set)
		default:
			base.Set = append(base.Set, set)
		}
	}
	// The client changes last, so that the other settings are translated for it.
	base.Set = append(base.Set, clients...)
	return base
}

// blame says which run an error is from.
func (c *Comparison) blame(r row, err error) error {
	return fmt.Errorf("%s: %w", strings.Join(append([]string{r.source.Name}, c.settings(r)...), ", "), err)
}

// settings lists what a run varies, as KEY=VALUE.
func (c *Comparison) settings(r row) (words []string) {
	for i, key := range c.keys {
		words = append(words, key+"="+r.values[i])
	}
	return words
}
