package specfile

import (
	"hash/maphash"
	"math/bits"
	"slices"

	"github.com/kafkasim/kafkasim/internal/scenario/quickyaml"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// builder makes a tree from one document's events. An alias shares its
// anchor's cells, but counts in full toward the limits.
type builder struct {
	*decoder
	tree    *tree
	open    []opened
	anchors map[string]anchor
	// naming is the anchor of the next value.
	naming  string
	values  int32
	refused bool
	keys    keySet
}

// opened is a list or a map that has not ended yet.
type opened struct {
	cell   cellID
	anchor string
	// before is the count of values when it started. Entries and height are as far as it has been read.
	before, entries, height int32
}

// anchor has no values until its own is complete.
type anchor struct {
	cell           cellID
	values, height int32
}

func newBuilder(d *decoder) *builder {
	t := &tree{}
	return &builder{decoder: d, tree: t, anchors: map[string]anchor{}, keys: keySet{tree: t, seed: maphash.MakeSeed()}}
}

func (b *builder) root() node { return b.tree.node(0) }

const (
	tooDeep   = "lists and maps are nested past the limit of %d levels"
	ownAnchor = "the alias *%s is inside its own anchor; move it out"
)

var kindOfEvent = [...]nodeKind{quickyaml.Null: nullNode, quickyaml.Scalar: scalarNode, quickyaml.List: listNode, quickyaml.Map: mapNode}

// add reports whether to go on. It stops at a refusal, and at an alias with no anchor.
func (b *builder) add(e quickyaml.Event) bool {
	switch e.Kind {
	case quickyaml.End:
		b.end()
		return true
	case quickyaml.Anchor:
		b.naming = e.Text
		return true
	case quickyaml.Alias:
		a, known := b.anchors[e.Text]
		if !known {
			return false
		} else if a.values == 0 {
			return b.refuse(e, ownAnchor, spelling.Show(e.Text))
		}
		b.tree.link(a.cell)
		return b.count(e, a.values, a.height)
	}
	c, a := cell{line: e.Line, column: e.Column, kind: kindOfEvent[e.Kind]}, anchor{cell: b.tree.size}
	ok := b.count(e, 1, 0)
	if c.kind.isCollection() {
		b.open = append(b.open, opened{cell: a.cell, anchor: b.naming, before: b.values - 1})
	} else {
		c.from = uint32(b.tree.text.Len())
		b.tree.text.WriteString(e.Text)
		c.to, a.values = uint32(b.tree.text.Len()), 1
	}
	if b.tree.add(c); b.naming != "" {
		b.anchors[b.naming], b.naming = a, ""
	}
	return ok
}

func (b *builder) refuse(e quickyaml.Event, format string, args ...any) bool {
	b.failAtPlace(e.Line, e.Column, format, args...)
	b.refused = true
	return false
}

// count notes one more entry of the innermost list or map.
func (b *builder) count(e quickyaml.Event, values, height int32) bool {
	if b.values += values; b.values > spec.MaxValues {
		return b.refuse(e, "with its aliases written out, the file is past the limit of %s values", wording.Number(spec.MaxValues))
	} else if len(b.open)+int(height) > spec.MaxNesting {
		return b.refuse(e, tooDeep, spec.MaxNesting)
	}
	if len(b.open) > 0 {
		b.open[len(b.open)-1].entries++
		b.deepen(height)
	}
	return true
}

func (b *builder) deepen(height int32) {
	in := &b.open[len(b.open)-1]
	in.height = max(in.height, height+1)
}

func (b *builder) end() {
	o := b.open[len(b.open)-1]
	if b.open = b.open[:len(b.open)-1]; len(b.open) > 0 {
		b.deepen(o.height)
	}
	c := b.tree.at(o.cell)
	if c.from, c.to = uint32(o.entries), uint32(b.tree.size); c.kind == mapNode {
		c.from /= 2
		b.settle(o.cell)
	}
	// Something inside may have taken the name since.
	if o.anchor != "" && b.anchors[o.anchor].cell == o.cell {
		b.anchors[o.anchor] = anchor{o.cell, b.values - o.before, o.height}
	}
}

// settle drops, with an error, the keys that repeat in the map that has just
// ended, and then applies its merge keys.
func (b *builder) settle(id cellID) {
	t := b.tree
	var merged []node
	b.keys.reset(int(t.at(id).from))
	for key, value := range t.pairs(id) {
		if k := t.node(key); k.kind.isCollection() {
			b.fail(k, "a key cannot be %s", k.kind)
		} else if k.text == "<<" {
			merged = append(merged, t.node(value))
		} else if first := b.keys.add(k); first == 0 {
			continue
		} else if !b.full() {
			b.fail(k, "duplicate key %s, already on line %d; keep one of them", spelling.Quote(k.text), t.node(first).line())
		}
		t.drop(id, key)
	}
	if merged != nil {
		b.merge(id, merged)
	}
}

// merge extends the last map in the tree with links to the entries that it lacks.
func (b *builder) merge(id cellID, values []node) {
	t, c := b.tree, b.tree.at(id)
	most := int(c.from)
	for _, value := range values {
		for source := range value.items() {
			most += source.keyCount()
		}
	}
	b.keys.reset(most)
	for key := range t.pairs(id) {
		b.keys.add(t.node(key))
	}
	for _, value := range values {
		for source := range value.items() {
			if source.kind != mapNode {
				b.fail(source, "the merge key << takes a map, or a list of maps")
				continue
			}
			for k, v := range t.pairs(source.cell) {
				if b.keys.add(t.node(k)) == 0 {
					t.link(k)
					t.link(v)
					c.from++
				}
			}
		}
	}
	c.to = uint32(t.size)
}

// keySet finds a map's keys by their text. For a million keys, Go's own map
// would take more memory than the rest of the tree.
type keySet struct {
	tree *tree
	seed maphash.Seed
	// slots holds zero, which is the root and so no key, where it is free.
	slots []cellID
}

func (s *keySet) reset(most int) {
	size := 2 << bits.Len(uint(most))
	s.slots = slices.Grow(s.slots[:0], size)[:size]
	clear(s.slots)
}

// add returns the key that has this one's text already, or else zero.
func (s *keySet) add(key node) cellID {
	text, mask := key.text, uint64(len(s.slots)-1)
	var i uint64
	if len(s.slots) > 16 { // A few keys are sooner compared than hashed.
		i = maphash.String(s.seed, text)
	}
	for ; ; i++ {
		if first := s.slots[i&mask]; first == 0 {
			s.slots[i&mask] = key.cell
			return 0
		} else if s.tree.textOf(first) == text {
			return first
		}
	}
}
