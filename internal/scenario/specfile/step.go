package specfile

import (
	"cmp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kafkasim/kafkasim/internal/scenario/document"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Verb describes one kind of step.
type Verb struct {
	Name spec.Verb
	// Help is a sentence, and Example a line for the prompt.
	Help, Example string
	// bind returns the form of a copy of an action, or of a new one for nil, and a way to get that copy.
	bind func(spec.Action) (form, func() spec.Action)
}

func verb[T spec.Action](help, example string, formOf func(*T) form) Verb {
	var zero T
	return Verb{zero.Verb(), help, string(zero.Verb()) + ": " + example, func(a spec.Action) (form, func() spec.Action) {
		action, _ := a.(T)
		return formOf(&action), func() spec.Action { return action }
	}}
}

func (v Verb) form() form {
	f, _ := v.bind(nil)
	return f
}

func findVerb(name spec.Verb) (Verb, bool) {
	i := slices.IndexFunc(Verbs, func(v Verb) bool { return v.Name == name })
	if i < 0 {
		return Verb{}, false
	}
	return Verbs[i], true
}

func verbNames() []string {
	names := make([]string, len(Verbs))
	for i, v := range Verbs {
		names[i] = string(v.Name)
	}
	return names
}

// otherWords holds what people call a step when they have not misspelt it.
var otherWords = map[string]string{
	"kill": "crash", "die": "crash", "hang": "stall", "block": "stall", "sleep": "stall", "gc": "freeze",
	"restart": "roll", "deploy": "roll", "add": "add-consumer", "join": "start", "close": "stop", "leave": "stop",
	"send": "produce", "publish": "produce", "set": "configure", "assert": "expect",
}

func unknownVerb(word, fallback string) string {
	return "there is no step " + spelling.Quote(word) + spelling.Hint(cmp.Or(otherWords[word], word), verbNames(), fallback)
}

// FormatStep writes an action as the prompt takes it: crash: b.
func FormatStep(a spec.Action) string {
	v, _ := findVerb(a.Verb())
	f, _ := v.bind(a)
	return entry(string(v.Name), f.write())
}

func stepFields(s *spec.Step) []field {
	return []field{
		required("at", "when the step runs, such as 0s or 13.5s", duration(&s.At)),
		optional("variant", "run the step only in this variant, or only in base", label(&s.Variant)),
	}
}

func stepForm(s *spec.Step) form {
	fields := stepFields(s)
	return form{
		read: func(d *decoder, n node) { d.readStep(n, s, fields) },
		write: func() string {
			head := record(inline, fields...).write()
			return head[:len(head)-1] + ", " + FormatStep(s.Action) + "}"
		},
		schema: func() *jsonschema.Schema { return &jsonschema.Schema{Ref: "#/$defs/step"} },
	}
}

// readStep leaves Action nil if there is no telling what was meant.
func (d *decoder) readStep(n node, s *spec.Step, fields []field) {
	if n.Kind != document.Map {
		d.fail(n, "a step is a map, such as {at: 10s, crash: b}, but this is %s", n.Kind)
		return
	}
	s.Pos = d.declare(n, node{})
	defer d.useClient(d.stepClients[s.Pos])()
	unknown := node{Kind: document.Map}
	for key, value := range n.Pairs() {
		switch v, isVerb := findVerb(spec.Verb(key.Text)); {
		case isVerb && s.Action != nil:
			d.fail(key, "a step does one thing, and this one already has %s; give %s a step of its own", s.Action.Verb(), v.Name)
		case isVerb:
			s.Action = d.readAction(v, key, value)
		case fieldFor(fields, key.Text) == nil:
			unknown.Entries = append(unknown.Entries, key, value)
		}
	}
	for key, value := range unknown.Pairs() {
		if !d.Full() {
			d.unknownStepKey(key, value, s.Action)
		}
	}
	if s.Action == nil && unknown.KeyCount() == 0 {
		d.fail(n, "this step does nothing; add one such as start: a")
	}
	d.key = "a step"
	d.readFields(n, fields, false)
}

func (d *decoder) readAction(v Verb, key, value node) spec.Action {
	f, action := v.bind(nil)
	d.key = string(v.Name)
	if value.Kind == document.Null {
		d.fail(key, "%s has no value; write one as in %s", v.Name, v.Example)
	} else {
		f.read(d, value)
	}
	return action()
}

func (d *decoder) unknownStepKey(key, value node, action spec.Action) {
	if action == nil {
		if value.Kind == document.Null {
			d.unknownKey(key, value, "a step", append(verbNames(), "at"))
			return
		}
		d.fail(key, "%s", unknownVerb(key.Text, "the steps are "+wording.List(verbNames(), "and")))
		return
	}
	if v, _ := findVerb(action.Verb()); fieldFor(v.form().fields(), key.Text) != nil {
		d.fail(key, "%s belongs inside %s, as in %s", key.Text, v.Name, v.Example)
		return
	}
	d.unknownKey(key, value, "a step", []string{"at", "variant", string(action.Verb())})
}
