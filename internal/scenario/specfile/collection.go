package specfile

import (
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
)

// limited is a collection for which more than most entries is an error,
// reported elsewhere. It reads only enough of them to show that error.
func (f form) limited(most int) form {
	read := f.read
	f.read = func(d *decoder, n node) { read(d, d.upTo(most+1, n)) }
	return f
}

func (d *decoder) upTo(entries int, n node) node {
	if max(n.length(), n.keyCount()) <= entries {
		return n
	}
	d.cutShort = true
	return n.tree.node(n.tree.cut(n.cell, entries))
}

// slot is a variable with its forms, through which a collection's entries pass in turn.
type slot[T any] struct {
	entry      T
	key, value form
}

// slotFor makes a slot when it is first needed.
func slotFor[T any](item func(*T) (key, value form)) func() *slot[T] {
	var s *slot[T]
	return func() *slot[T] {
		if s == nil {
			s = new(slot[T])
			s.key, s.value = item(&s.entry)
		}
		return s
	}
}

func (s *slot[T]) visit(v *visitor, entry T) {
	if s.entry = entry; s.key.visit != nil {
		s.key.visit(v)
	}
	if s.value.visit != nil {
		s.value.visit(v)
	}
}

// list is a list of items, or one item alone.
func list[S ~[]T, T any](join layout, p *S, item func(*T) form) form {
	slot := slotFor(func(t *T) (_, value form) { return form{}, item(t) })
	return form{
		read: func(d *decoder, n node) {
			key, s := d.key, slot()
			*p = slices.Grow(*p, n.length())
			for n := range n.items() {
				if d.full() {
					return
				}
				s.entry, d.key = *new(T), key
				s.value.read(d, n)
				*p = append(*p, s.entry)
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
		visit: func(v *visitor) {
			for _, entry := range *p {
				slot().visit(v, entry)
			}
		},
	}
}

// listOf is a list of words or names, which completes as its items do.
func listOf[S ~[]T, T any](p *S, item func(*T) form) form {
	f, one := list(inline, p, item), item(new(T))
	f.words, f.names = one.words, one.names
	return f
}

// orOne writes a list of one item as that item.
func orOne[S ~[]T, T any](p *S, item func(*T) form) form {
	f := listOf(p, item)
	several := f.write
	f.write = func() string {
		if len(*p) == 1 {
			return item(&(*p)[0]).write()
		}
		return several()
	}
	return f
}

// named is a map whose keys the user chooses. Item returns the forms of one
// entry's key and value. A value is read after its key.
func named[T any](join layout, p *[]T, item func(*T) (key, value form)) form {
	slot := slotFor(item)
	return form{
		read: func(d *decoder, n node) {
			owner, s := d.key, slot()
			if n.kind != mapNode {
				d.invalid(n, "expected a map of NAME: VALUE, but found %s", n.kind)
			}
			*p = slices.Grow(*p, n.keyCount())
			for k, v := range n.pairs() {
				if d.full() {
					return
				}
				s.entry, d.key, d.value = *new(T), owner, v
				k.kind = scalarNode // A key such as null is a name.
				s.key.read(d, k)
				if v.kind == nullNode {
					v = k.asNull()
				}
				d.key, d.value = k.text, node{}
				s.value.read(d, v)
				*p = append(*p, s.entry)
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
		visit: func(v *visitor) {
			for _, entry := range *p {
				slot().visit(v, entry)
			}
		},
	}
}
