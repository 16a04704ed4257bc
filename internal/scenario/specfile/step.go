package specfile

import (
	"cmp"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Verb describes one kind of step.
type Verb struct {
	Name spec.Verb
	// Help is a sentence, and Example a line for the prompt.
	Help, Example string
	// bind returns the form of a copy of an action, or of a new one for nil.
	bind func(spec.Action) *boundAction
}

// boundAction is the form of a variable that holds one kind of action.
type boundAction struct {
	form
	name spec.Verb
	// set clears the variable if it is given nil.
	set func(spec.Action)
	get func() spec.Action
}

func verb[T spec.Action](help, example string, formOf func(*T) form) Verb {
	var zero T
	return Verb{zero.Verb(), help, string(zero.Verb()) + ": " + example, func(a spec.Action) *boundAction {
		action, _ := a.(T)
		return &boundAction{formOf(&action), zero.Verb(), func(a spec.Action) { action, _ = a.(T) }, func() spec.Action { return action }}
	}}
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

// action returns the decoder's one form for a kind of step, for reading and
// visiting, or nil if there is no such step.
func (d *decoder) action(name spec.Verb) *boundAction {
	f := d.actions[name]
	if f == nil {
		if v, ok := findVerb(name); ok {
			f = v.bind(nil)
			d.actions[name] = f
		}
	}
	return f
}

// visit returns the form that was visited, which holds a copy of the action.
func (d *decoder) visit(a spec.Action, v *visitor) *boundAction {
	f := d.action(a.Verb())
	if f.set(a); f.visit != nil {
		f.visit(v)
	}
	return f
}

// FormatStep writes an action as the prompt takes it: crash: b.
func FormatStep(a spec.Action) string {
	v, _ := findVerb(a.Verb())
	return entry(string(v.Name), v.bind(a).write())
}

func stepFields(s *spec.Step) []field {
	return []field{
		required("at", "when the step runs, such as 0s or 13.5s", duration(&s.At)),
		optional("variant", "run the step only in this variant, or only in base", refer(variantName, &s.Variant)),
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
	if n.kind != mapNode {
		d.fail(n, "a step is a map, such as {at: 10s, crash: b}, but this is %s", n.kind)
		return
	}
	s.Pos = d.declare(n, node{})
	var unknown [][2]node
	for key, value := range n.pairs() {
		if fieldFor(fields, key.text) != nil {
			continue
		}
		switch f := d.action(spec.Verb(key.text)); {
		case f != nil && s.Action != nil:
			d.fail(key, "a step does one thing, and this one already has %s; give %s a step of its own", s.Action.Verb(), f.name)
		case f != nil:
			s.Action = d.readAction(f, key, value)
		case len(unknown) == maxProblems:
		default:
			unknown = append(unknown, [2]node{key, value})
		}
	}
	for _, pair := range unknown {
		d.unknownStepKey(pair[0], pair[1], s.Action)
	}
	if s.Action == nil && len(unknown) == 0 {
		d.fail(n, "this step does nothing; add one such as start: a")
	}
	d.key = "a step"
	d.readFields(n, fields, false)
}

func (d *decoder) readAction(f *boundAction, key, value node) spec.Action {
	f.set(nil)
	if d.key = string(f.name); value.kind == nullNode {
		v, _ := findVerb(f.name)
		d.fail(key, "%s has no value; write one as in %s", v.Name, v.Example)
	} else {
		f.read(d, value)
	}
	return f.get()
}

func (d *decoder) unknownStepKey(key, value node, action spec.Action) {
	if action == nil {
		if value.kind == nullNode {
			d.unknownKey(key, value, "a step", append(verbNames(), "at"))
			return
		}
		d.fail(key, "%s", unknownVerb(key.text, "the steps are "+wording.List(verbNames(), "and")))
		return
	}
	if f := d.action(action.Verb()); slices.Contains(keysOf(f.fields()), key.text) {
		v, _ := findVerb(action.Verb())
		d.fail(key, "%s belongs inside %s, as in %s", key.text, v.Name, v.Example)
		return
	}
	d.unknownKey(key, value, "a step", []string{"at", "variant", string(action.Verb())})
}
