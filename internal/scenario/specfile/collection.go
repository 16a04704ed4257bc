package specfile

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/kafkasim/kafkasim/internal/scenario/document"
)

// limited refuses a collection with more than most entries, without reading it.
func (f form) limited(most int, what string) form {
	read := f.read
	f.read = func(d *decoder, n node) {
		switch {
		case n.KeyCount() > most:
			d.pastLimit(n.Entries[2*most], most, what)
		case len(n.Items()) > most:
			d.pastLimit(n.Entries[most], most, what)
		default:
			read(d, n)
		}
	}
	return f
}

// list is a list of items, or one item alone.
func list[S ~[]T, T any](join layout, p *S, item func(*T) form) form {
	return form{
		read: func(d *decoder, n node) {
			key := d.key
			*p = slices.Grow(*p, len(n.Items()))
			for _, n := range n.Items() {
				if d.Full() {
					return
				}
				var entry T
				d.key = key
				item(&entry).read(d, n)
				*p = append(*p, entry)
			}
		},
		write: func() string {
			entries := make([]string, len(*p))
			for i := range *p {
				entries[i] = item(&(*p)[i]).write()
			}
			return join("[", "]", entries)
		},
		empty: func() bool { return len(*p) == 0 },
		schema: func() *jsonschema.Schema {
			return anyOf(&jsonschema.Schema{Type: "array", Items: item(new(T)).schema()}, item(new(T)).schema())
		},
		like: func() form { return item(new(T)) },
	}
}

// orOne writes a list of one item as that item.
func orOne[S ~[]T, T any](p *S, item func(*T) form) form {
	f := list(inline, p, item)
	several := f.write
	f.write = func() string {
		if len(*p) == 1 {
			return item(&(*p)[0]).write()
		}
		return several()
	}
	return f
}

// distinct is a list in which nothing may repeat.
func distinct[T comparable](p *[]T, item func(*T) form) form {
	return list(inline, p, item).then(func(d *decoder, n node) {
		seen := map[T]bool{}
		for i, value := range *p {
			if seen[value] && !d.Full() {
				d.invalid(n.Items()[i], "%s is listed twice; remove one", item(&value).write())
			}
			seen[value] = true
		}
	})
}

// named is a map whose keys the user chooses. Item returns the forms of one
// entry's key and value. A value is read after its key.
func named[T any](join layout, p *[]T, item func(*T) (key, value form)) form {
	return form{
		read: func(d *decoder, n node) {
			owner := d.key
			if n.Kind != document.Map {
				d.invalid(n, "expected a map of NAME: VALUE, but found %s", n.Kind)
			}
			*p = slices.Grow(*p, n.KeyCount())
			for k, v := range n.Pairs() {
				if d.Full() {
					return
				}
				var entry T
				key, value := item(&entry)
				d.key, d.value = owner, v
				k.Kind = document.Scalar // A key such as null is a name.
				key.read(d, k)
				if v.Kind == document.Null {
					v = node{Kind: document.Null, Line: k.Line, Column: k.Column}
				}
				d.key, d.value = k.Text, node{}
				value.read(d, v)
				*p = append(*p, entry)
			}
		},
		write: func() string {
			entries := make([]string, len(*p))
			for i := range *p {
				key, value := item(&(*p)[i])
				entries[i] = entry(key.write(), value.write())
			}
			return join("{", "}", entries)
		},
		empty: func() bool { return len(*p) == 0 },
		schema: func() *jsonschema.Schema {
			_, value := item(new(T))
			return &jsonschema.Schema{Type: "object", AdditionalProperties: value.schema()}
		},
	}
}
