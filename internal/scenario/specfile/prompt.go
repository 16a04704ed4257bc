package specfile

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/kafkasim/kafkasim/internal/scenario/document"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/validate"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// ParseStep reads a line such as "crash: b", and checks it as a step of s at
// this time. The colon may be left out, and so may the braces round a map. An
// error has one line for each problem.
func ParseStep(line string, s *spec.Scenario, at sim.Time, options Options) (spec.Step, error) {
	if len(line) > maxLineLength {
		return spec.Step{}, errors.New("the line is too long for the prompt; put the step in a file")
	}
	word, rest := cutVerb(strings.ToValidUTF8(line, "\ufffd"))
	v, ok := findVerb(spec.Verb(word))
	if !ok {
		return spec.Step{}, errors.New(unknownVerb(word, "Tab lists them"))
	}
	d := newDecoder("", options)
	step := spec.Step{At: at}
	if value := d.typedValue(v, rest); value.Exists() {
		d.client = d.typedClient(v, value, s, at)
		step.Action = d.readAction(v, value, value)
	}
	if d.Failures == 0 {
		with := *s
		with.Duration = max(s.Duration, at)
		after := sort.Search(len(s.Steps), func(i int) bool { return s.Steps[i].At > at })
		with.Steps = slices.Insert(slices.Clone(s.Steps), after, step)
		d.validateChange(s, &with)
	}
	if err := d.finishTyped(); err != nil {
		return spec.Step{}, err
	}
	return step, nil
}

const maxLineLength = 1 << 20

func cutVerb(line string) (verb, rest string) {
	line = strings.TrimLeft(line, ": ")
	end := strings.IndexAny(line+" ", ": ")
	return line[:end], strings.TrimSpace(strings.TrimPrefix(strings.TrimSpace(line[end:]), ":"))
}

func (d *decoder) typedValue(v Verb, text string) node {
	f := v.form()
	_, names := f.offers()
	first, _, hasKey := strings.Cut(text, ":")
	switch {
	case text == "" || strings.ContainsAny(text[:1], `{['"`):
	case hasKey && slices.Contains(keysOf(f.fields()), first):
		text = "{" + text + "}"
	case v.Name == spec.Say{}.Verb():
		return document.ScalarOf(text)
	case hasKey && strings.Contains(text, ": "):
		text = "{" + text + "}"
	case names == spec.WhoName && strings.Contains(text, ","):
		text = "[" + text + "]"
	}
	return document.Read(text, &d.Report)
}

// Complete returns the ways to finish the last word of a line at the prompt.
// Each is the whole line.
func Complete(line string, s *spec.Scenario) []string {
	word, _ := cutVerb(line)
	v, ok := findVerb(spec.Verb(word))
	if strings.HasSuffix(line, word) && strings.TrimLeft(line, ": ") == word {
		return completions(line, word, verbNames(), ": ")
	} else if !ok {
		return nil
	}
	top := v.form()
	rest := strings.TrimPrefix(strings.TrimLeft(line, ": ")[len(word):], ":")
	if rest == "" {
		line += " "
	}

	// Each open map is a scope, in which the line is either at a key or in that key's value.
	type scope struct {
		form
		used  []string
		value *form
		lists int
	}
	scopes := []*scope{{value: &top}}
	start := 0
	for i, r := range rest {
		in := scopes[len(scopes)-1]
		switch r {
		case '{':
			scopes = append(scopes, &scope{})
			if in.value != nil {
				scopes[len(scopes)-1].form = *in.value
			}
		case '}':
			scopes = scopes[:max(len(scopes)-1, 1)]
		case '[':
			in.lists++
		case ']':
			in.lists--
		case ',':
			if in.lists <= 0 && len(scopes) > 1 {
				in.value = nil
			}
		case ':':
			if len(scopes) == 1 { // A map without its braces.
				in = &scope{form: top}
				scopes = append(scopes, in)
			}
			key := strings.TrimSpace(rest[start:i])
			in.used = append(in.used, key)
			in.value = &form{}
			for _, f := range in.keys() {
				if f.key == key {
					in.value = &f.form
				}
			}
		default:
			continue
		}
		start = i + 1
	}
	in, last := scopes[len(scopes)-1], strings.TrimLeft(rest[start:], " ")
	if in.value == nil {
		unused := slices.DeleteFunc(keysOf(in.keys()), func(key string) bool { return slices.Contains(in.used, key) })
		return completions(line, last, unused, ": ")
	}
	if strings.HasSuffix(line, ":") {
		line += " "
	}
	words, names := in.value.offers()
	if names == "" && len(words) == 0 && last == "" {
		var opening []string
		for _, key := range keysOf(in.value.keys()) {
			opening = append(opening, "{"+key)
		}
		return completions(line, "", opening, ": ")
	}
	return completions(line, last, append(namesIn(s, names), words...), "")
}

func (f form) keys() []field {
	if f.fields == nil {
		return nil
	}
	return f.fields()
}

func completions(line, last string, words []string, suffix string) []string {
	var lines []string
	for _, word := range words {
		if strings.HasPrefix(word, last) {
			lines = append(lines, line+word[len(last):]+suffix)
		}
	}
	return lines
}

// namesIn lists the names of one kind, as YAML.
func namesIn(s *spec.Scenario, kind spec.NameKind) []string {
	if kind == "" {
		return nil
	}
	names := validate.Names(s.OnlySteps(spec.BaseVariant), kind)
	for i, name := range names {
		names[i] = quoteValue(name)
	}
	return names
}
