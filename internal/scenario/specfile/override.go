package specfile

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// counts are the keys of an override that are not settings.
var counts = map[string][2]int64{
	"consumers":  {1, spec.MaxConsumers},
	"partitions": {1, spec.MaxPartitions},
	"seed":       {math.MinInt64, math.MaxInt64},
}

// ParseOverride reads [SCOPE:]KEY=VALUE. The value is checked when it is applied.
func ParseOverride(text string) (spec.Override, error) {
	key, value, ok := strings.Cut(text, "=")
	if !ok {
		return spec.Override{}, fmt.Errorf("%s is not KEY=VALUE; write one like max.poll.records=20 or process.time=5ms", spelling.Quote(text))
	}
	o, err := parseScopedKey(key)
	o.Value = strings.TrimSpace(value)
	return o, err
}

func parseScopedKey(text string) (spec.Override, error) {
	o := spec.Override{Key: strings.TrimSpace(text)}
	if colon := strings.LastIndex(text, ":"); colon >= 0 {
		o = spec.Override{Scope: strings.TrimSpace(text[:colon]), Key: strings.TrimSpace(text[colon+1:])}
	}
	_, _, err := tableOf(o.Key)
	return o, err
}

func scopedKey(o spec.Override) string {
	if o.Scope == "" {
		return o.Key
	}
	return o.Scope + ":" + o.Key
}

// tableOf returns the table that an override's key is in, which is nil for
// counts, and its name there.
func tableOf(key string) (*config.Table, string, error) {
	if _, ok := counts[key]; ok {
		return nil, key, nil
	}
	for _, h := range homes {
		if name, ok := strings.CutPrefix(key, h.prefix); ok {
			if _, ok := h.table.Lookup(name); ok || h.table.Unmodelled(name) {
				return h.table, name, nil
			}
		}
	}
	hint := spelling.Hint(key, OverrideKeys(), "a key is a consumer property, process.KEY, broker.PROPERTY, topic.PROPERTY, consumers, partitions or seed")
	for _, h := range homes {
		if _, ok := h.table.Lookup(key); ok {
			hint = "; did you mean " + h.prefix + key + "?"
		}
	}
	return nil, "", errors.New("there is no setting " + spelling.Quote(key) + hint)
}

// OverrideKeys lists the keys that an override can have.
func OverrideKeys() []string {
	keys := []string{"consumers", "partitions", "seed"}
	for _, h := range homes {
		for _, s := range h.table.Settings {
			keys = append(keys, h.prefix+s.Name)
		}
	}
	return keys
}

func overrideKey(p *string) form {
	return scalar(p, func(text string) (string, error) {
		o, err := parseScopedKey(text)
		return scopedKey(o), err
	}, quote, textSchema)
}

// overrides is a map of what --set takes.
func overrides(p *[]spec.Override) form {
	return form{
		read: func(d *decoder, n node) {
			if n.kind != mapNode && n.kind != nullNode {
				d.invalid(n, "expected a map such as {max.poll.records: 20, process.time: 5ms}, but found %s", n.kind)
			}
			for key, value := range n.pairs() {
				if d.full() {
					return
				}
				o, err := parseScopedKey(key.text)
				if err != nil {
					d.fail(key, "%v", err)
					continue
				}
				var ok bool
				if o.Value, ok = d.overrideValue(key, o.Key, value); ok {
					*p = append(*p, o)
				}
			}
		},
		write: func() string {
			entries := make([]string, len(*p))
			for i, o := range *p {
				value := quoteValue(o.Value)
				if o.Value == null || o.Key == "process.records" {
					value = o.Value
				}
				entries[i] = entry(quote(scopedKey(o)), value)
			}
			return inline("{", "}", entries)
		},
		empty:  func() bool { return len(*p) == 0 },
		schema: func() *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/overrides"} },
	}
}

// null is the value of an override that removes a setting.
const null = "null"

// overrideValue returns the value as an Override holds it. It reports false for
// one that is wrong, or that is of no use here.
func (d *decoder) overrideValue(at node, key string, n node) (string, bool) {
	table, name, err := tableOf(key)
	if err != nil {
		d.fail(at, "%v", err)
		return "", false
	}
	if table == nil {
		before := d.failures
		f := integer(new(int64), counts[key][0], counts[key][1])
		d.key = key
		f.read(d, n)
		return f.write(), d.failures == before
	}
	s, ok := table.Lookup(name)
	switch {
	case !ok:
		d.unmodelled = append(d.unmodelled, at)
		return "", false
	case n.kind == nullNode:
		return null, true
	}
	return d.settingValue(table, s, n)
}

// Apply returns a copy of a scenario with some settings changed, in order.
func Apply(s *spec.Scenario, set []spec.Override, options Options) (*spec.Scenario, error) {
	d := newDecoder("", options)
	var checked []spec.Override
	for _, o := range set {
		n := scalarOf(o.Value)
		if o.Value == null {
			n.kind = nullNode
		} else if o.Key == "process.records" {
			if n = d.load(o.Value); !n.exists() {
				continue
			}
		}
		var ok bool
		if o.Value, ok = d.overrideValue(scalarOf(o.Key), o.Key, n); ok {
			checked = append(checked, o)
		}
	}
	own := *s
	own.Steps = slices.Clone(s.Steps)
	changed := d.override(&own, checked, node{})
	if d.failures == 0 && len(checked) > 0 {
		d.validateChange(s, changed)
		// The file is sound, so its positions would mislead without the cause.
		for i := range d.problems {
			d.problems[i].Text = "with " + describeOverrides(checked) + ", " + d.problems[i].Text
		}
	}
	if err := d.finishTyped(); err != nil {
		return nil, err
	}
	return changed, nil
}

// StillTrue drops those of a file's notices that its variant or overrides have
// dealt with, such as one about a key that now has an effect.
func StillTrue(notices []Notice, changed *spec.Scenario, options Options) []Notice {
	if !slices.ContainsFunc(notices, func(n Notice) bool { return n.curable }) {
		return notices
	}
	d := newDecoder("", options)
	d.validate(onlySteps(changed, spec.BaseVariant), node{}, false)
	return slices.DeleteFunc(notices, func(n Notice) bool {
		return n.curable && !slices.ContainsFunc(d.notices, func(now Notice) bool { return now.Text == n.Text })
	})
}

func describeOverrides(set []spec.Override) string {
	texts := make([]string, len(set))
	for i, o := range set {
		texts[i] = spelling.Show(scopedKey(o) + "=" + o.Value)
	}
	return wording.List(texts, "and")
}

// validateChange checks a changed scenario, and keeps only the notices that are new.
func (d *decoder) validateChange(before, after *spec.Scenario) {
	d.validate(onlySteps(after, spec.BaseVariant), node{}, false)
	if d.OnNotice != nil && len(d.notices) > 0 {
		old := newDecoder("", d.Options)
		old.validate(onlySteps(before, spec.BaseVariant), node{}, false)
		d.notices = slices.DeleteFunc(d.notices, func(n Notice) bool {
			return slices.ContainsFunc(old.notices, func(o Notice) bool { return o.Text == n.Text })
		})
	}
}

// Variant returns one variant, or the base, as a scenario of its own: with the
// variant's settings, with only its steps, and with no variants.
func Variant(s *spec.Scenario, name string, options Options) (*spec.Scenario, error) {
	names := []string{spec.BaseVariant}
	if name == "" || name == spec.BaseVariant {
		return onlySteps(s, spec.BaseVariant), nil
	}
	options.OnNotice = nil // Parse has given them.
	for _, v := range s.Variants {
		if names = append(names, v.Name); v.Name == name {
			return Apply(onlySteps(s, name), v.Set, options)
		}
	}
	return nil, fmt.Errorf("there is no variant %s%s", spelling.Quote(name), spelling.Hint(name, names, ""))
}

func onlySteps(s *spec.Scenario, variant string) *spec.Scenario {
	return withSteps(s, variant, nil, func(*spec.Step) bool { return true })
}

// withSteps returns a scenario with no variants, and those of one variant's
// steps that keep chooses. It puts them in buffer, if they fit.
func withSteps(s *spec.Scenario, variant string, buffer []spec.Step, keep func(*spec.Step) bool) *spec.Scenario {
	chosen := func(step *spec.Step) bool { return (step.Variant == "" || step.Variant == variant) && keep(step) }
	count := 0
	for i := range s.Steps {
		if chosen(&s.Steps[i]) {
			count++
		}
	}
	c := *s
	c.Variants, c.Steps = nil, slices.Grow(buffer[:0], count)
	for i := range s.Steps {
		if chosen(&s.Steps[i]) {
			c.Steps = append(c.Steps, s.Steps[i])
			c.Steps[len(c.Steps)-1].Variant = ""
		}
	}
	return &c
}
