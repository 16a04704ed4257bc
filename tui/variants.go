package tui

import (
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/tui/internal/dialog"
	"github.com/kafkasim/kafkasim/tui/internal/timemachine"
)

// whatIf offers the scenario's variants, and new ones.
type whatIf struct {
	ui      *console
	machine *timemachine.Machine
	clock   *transport
}

func (w *whatIf) offer() {
	var choices []dialog.Choice
	offer := func(label, detail string, names ...string) {
		if slices.Equal(names, w.machine.Variants()) {
			return
		}
		choices = append(choices, dialog.Choice{
			Label: paint.Text(paint.Plain, label).Add(paint.Dim, "  "+detail),
			Do: func() {
				w.ui.report(w.machine.Show(names...))
				w.clock.changed()
			},
		})
	}
	all := w.machine.Scenario().Variants
	first := w.machine.Variants()[0]
	for _, v := range append(slices.Clip(all), spec.Variant{Name: spec.BaseVariant}) {
		if v.Name != first {
			offer("Compare "+first+" with "+v.Name, overridesText(v.Set), first, v.Name)
		}
	}
	offer("Play base alone", "the scenario as written", spec.BaseVariant)
	for _, v := range all {
		offer("Play "+v.Name+" alone", "", v.Name)
	}
	if len(choices) == 0 {
		w.askVariant()
		return
	}
	choices = append(choices, dialog.Choice{Label: paint.Text(paint.Plain, "Compare base with a setting of your own…"), Do: w.askVariant})
	w.ui.dialog = &dialog.Menu{Title: "Variants", Choices: choices}
}

func overridesText(set []spec.Override) string {
	parts := make([]string, len(set))
	for i, o := range set {
		parts[i] = course.Setting(o)
	}
	return strings.Join(parts, " ")
}

func (w *whatIf) askVariant() {
	var keys, values []string
	for _, key := range specfile.OverrideKeys() {
		keys = append(keys, key+"=")
		for _, choice := range overrideEntry(key).Choices {
			values = append(values, key+"="+choice)
		}
	}
	w.ui.dialog = &dialog.Prompt{
		Label: "compare with ",
		Help: func(string) string {
			return "Plays the scenario beside a copy with other settings. Type KEY=VALUE, or several with spaces between, such as group.protocol=consumer"
		},
		Complete: func(text string) []string {
			cut := strings.LastIndex(text, " ") + 1
			offers := withPrefix(keys, text[cut:])
			if strings.Contains(text[cut:], "=") {
				offers = withPrefix(values, text[cut:])
			}
			for i := range offers {
				offers[i] = text[:cut] + offers[i]
			}
			return offers
		},
		Accept: w.compareWith,
	}
}

func (w *whatIf) compareWith(text string) error {
	used := names{}
	for _, v := range w.machine.Scenario().Variants {
		used[v.Name] = true
	}
	v := spec.Variant{Name: used.fresh("changed", "changed")}
	for word := range strings.FieldsSeq(text) {
		o, err := specfile.ParseOverride(word)
		if err != nil {
			return err
		}
		v.Set = append(v.Set, o)
	}
	if len(v.Set) == 0 {
		return nil
	}
	err := w.machine.Compare(v)
	w.clock.changed()
	return err
}
