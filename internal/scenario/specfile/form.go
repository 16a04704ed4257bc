package specfile

import (
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kafkasim/kafkasim/internal/scenario/document"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// form ties a piece of YAML to a variable. It is made for one read or write.
type form struct {
	read func(*decoder, node)
	// write returns YAML on one line, or a block that starts with a line feed.
	write func() string
	// empty reports whether the variable holds its zero value.
	empty  func() bool
	schema func() *jsonschema.Schema

	// For completion: a map's keys, and the words or kind of name that a value
	// takes. If like is set, the value completes as that other form does.
	fields func() []field
	words  []string
	names  spec.NameKind
	like   func() form
}

// offers returns the words, and the kind of name, that complete a value.
func (f form) offers() ([]string, spec.NameKind) {
	if f.like != nil && f.names == "" {
		return f.like().offers()
	}
	return f.words, f.names
}

// field is one key of a map.
type field struct {
	form
	key, help string
	required  bool
	// byDefault is read when the key is left out, and is not written.
	byDefault string
}

func required(key, help string, f form) field {
	return field{form: f, key: key, help: help, required: true}
}

func optional(key, help string, f form) field { return field{form: f, key: key, help: help} }

func (f field) or(byDefault string) field {
	f.byDefault = byDefault
	return f
}

// written returns the field's YAML, unless it can be left out.
func (f field) written() (string, bool) {
	if !f.required && f.byDefault == "" && f.empty() {
		return "", false
	}
	text := f.write()
	return text, text != f.byDefault
}

func keysOf(fields []field) []string {
	keys := make([]string, len(fields))
	for i, f := range fields {
		keys[i] = f.key
	}
	return keys
}

// layout joins a collection's entries.
type layout func(open, shut string, entries []string) string

func inline(open, shut string, entries []string) string {
	return open + strings.Join(entries, ", ") + shut
}

func block(open, shut string, entries []string) string {
	if len(entries) == 0 {
		return open + shut
	}
	if open == "[" {
		return "\n- " + strings.Join(entries, "\n- ")
	}
	return "\n" + strings.Join(entries, "\n")
}

func entry(key, value string) string {
	if strings.HasPrefix(value, "\n") {
		return key + ":" + strings.ReplaceAll(value, "\n", "\n  ")
	}
	return key + ": " + value
}

// record is a map with fixed keys.
func record(join layout, fields ...field) form {
	return form{
		read: func(d *decoder, n node) { d.readFields(n, fields, true) },
		write: func() string {
			var entries []string
			for _, f := range fields {
				if text, ok := f.written(); ok {
					entries = append(entries, entry(f.key, text))
				}
			}
			return join("{", "}", entries)
		},
		empty:  func() bool { return !slices.ContainsFunc(fields, func(f field) bool { return !f.empty() }) },
		schema: func() *jsonschema.Schema { return objectSchema(fields) },
		fields: func() []field { return fields },
	}
}

// readFields reports other keys too, if the fields are all that the map may have.
func (d *decoder) readFields(n node, fields []field, closed bool) {
	owner := d.key
	if n.Kind != document.Map && n.Kind != document.Null {
		d.invalid(n, "expected a map, but found %s; write {%s}", n.Kind, outline(fields))
		return
	}
	if fieldFor(fields, spec.ClientKey) != nil {
		defer d.enterClient(n)()
	}
	d.readDefaults(fields)
	var meant []string
	for key, value := range n.Pairs() {
		f := fieldFor(fields, key.Text)
		switch {
		case f == nil && (!closed || d.Full()):
		case f == nil:
			near, _ := spelling.Closest(key.Text, keysOf(fields))
			meant = append(meant, near)
			d.unknownKey(key, value, spelling.Show(owner), keysOf(fields))
		case value.Kind != document.Null:
			d.key = key.Text
			f.read(d, value)
		case f.required:
			d.fail(key, "%s has no value; it is %s", key.Text, f.help)
		}
	}
	for _, f := range fields {
		if f.required && !n.Get(f.key).Exists() && !slices.Contains(meant, f.key) {
			d.fail(n, "%s needs %s: %s", spelling.Show(owner), f.key, f.help)
		}
	}
	d.key = owner
}

func (d *decoder) readDefaults(fields []field) {
	for _, f := range fields {
		if f.byDefault != "" {
			f.read(d, document.ScalarOf(f.byDefault))
		}
	}
}

func fieldFor(fields []field, key string) *field {
	for i := range fields {
		if fields[i].key == key {
			return &fields[i]
		}
	}
	return nil
}

// outline shows the keys that a map starts with.
func outline(fields []field) string {
	var keys []string
	for i, f := range fields {
		if f.required || i == 0 {
			keys = append(keys, f.key+": ...")
		}
	}
	return strings.Join(keys, ", ")
}

func (d *decoder) unknownKey(key, value node, owner string, keys []string) {
	if d.Full() {
		return
	}
	hint := spelling.Hint(key.Text, keys, "the keys are "+wording.List(keys, "and"))
	_, near := spelling.Closest(key.Text, keys)
	switch home := homeOf(key.Text); {
	case strings.HasPrefix(key.Text, "//"):
		hint = "; a comment starts with #, not with //"
	case value.Kind == document.Null && strings.ContainsAny(key.Text, ":="):
		hint = "; write KEY: VALUE, with a space after the colon"
	case home != "" && !slices.Contains(keys, strings.ReplaceAll(key.Text, "_", "-")) && (!near || strings.Contains(key.Text, ".")):
		hint = "; " + home
	case value.Kind == document.Null && value.Line == key.Line && !near:
		hint = "; inside { }, put quotes round text that has a comma"
	}
	d.fail(key, "%s has no key %s%s", owner, spelling.Quote(key.Text), hint)
}

// brief is a record that may be written as the value of its first key alone.
func brief(fields ...field) form {
	f, first := record(inline, fields...), fields[0]
	long := f
	f.read = func(d *decoder, n node) {
		if n.Kind == document.Scalar || n.Kind == document.List {
			d.readDefaults(fields[1:])
			first.read(d, n)
			return
		}
		long.read(d, n)
	}
	f.write = func() string {
		if slices.ContainsFunc(fields[1:], func(other field) bool { _, ok := other.written(); return ok }) {
			return long.write()
		}
		return first.write()
	}
	f.schema = func() *jsonschema.Schema { return anyOf(first.schema(), long.schema()) }
	f.like = func() form { return first.form }
	return f
}

// then adds work that follows a clean read, such as a rule that ties keys together.
func (f form) then(after func(*decoder, node)) form {
	read := f.read
	f.read = func(d *decoder, n node) {
		before := d.Failures
		read(d, n)
		if d.Failures == before {
			after(d, n)
		}
	}
	return f
}

// at notes where a value is declared. For the key of a named map, the
// validator can then point into the entry's value.
func (f form) at(pos *spec.Position) form {
	read := f.read
	f.read = func(d *decoder, n node) {
		*pos = d.declare(n, d.value)
		read(d, n)
	}
	return f
}

// pointer is a part that is nil when it is left out.
func pointer[T any](p **T, part func(*T) form) form {
	f := part(new(T))
	if *p != nil {
		f = part(*p)
	}
	f.read = func(d *decoder, n node) {
		*p = new(T)
		part(*p).read(d, n)
	}
	f.empty = func() bool { return *p == nil }
	return f
}

// atMostOne reports keys that cannot go together, and returns how many were given.
func (d *decoder) atMostOne(n node, keys ...string) int {
	var given []string
	for _, key := range keys {
		if n.Has(key) {
			given = append(given, key)
		}
	}
	if len(given) > 1 {
		d.fail(n.Get(given[1]), "%s cannot go together; keep one of them", wording.List(slices.Clone(given), "and"))
	}
	return len(given)
}

// needs reports a key that means nothing without another.
func (d *decoder) needs(n node, key string, others ...string) {
	if n.Has(key) && !slices.ContainsFunc(others, n.Has) {
		d.fail(n.Get(key), "%s needs %s as well", key, wording.List(others, "or"))
	}
}
