package specfile

import (
	"cmp"
	"slices"
	"sort"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// declaration is where a file declares a step, topic, group or consumer. If
// head is a key, value is that key's.
type declaration struct{ head, value node }

func (d declaration) find(token string) node {
	if found := d.head.find(token); found.exists() {
		return found
	}
	return d.value.find(token)
}

// declarations finds a declaration from its position. Only messages need
// that, so they are not put in order until one does.
type declarations struct {
	tree *tree
	// cells holds each head and its value, or zero.
	cells  [][2]cellID
	sorted bool
}

func (ds *declarations) add(head, value node) {
	if len(ds.cells) == cap(ds.cells) {
		ds.cells = slices.Grow(ds.cells, len(ds.cells)) // Append alone grows by a quarter, and leaves more garbage.
	}
	ds.tree, ds.cells, ds.sorted = head.tree, append(ds.cells, [2]cellID{head.cell, value.cell}), false
}

func (ds *declarations) compare(id cellID, line, column int32) int {
	c := ds.tree.at(id)
	return cmp.Or(cmp.Compare(c.line, line), cmp.Compare(c.column, column))
}

// at returns the last that was declared at a position, if any was.
func (ds *declarations) at(pos spec.Position) (d declaration) {
	if !ds.sorted {
		slices.SortStableFunc(ds.cells, func(a, b [2]cellID) int { return ds.compare(a[0], ds.tree.at(b[0]).line, ds.tree.at(b[0]).column) })
		ds.sorted = true
	}
	line, column := int32(pos.Line), int32(pos.Column)
	i := sort.Search(len(ds.cells), func(i int) bool { return ds.compare(ds.cells[i][0], line, column) > 0 }) - 1
	if i < 0 || ds.compare(ds.cells[i][0], line, column) != 0 {
		return d
	}
	if d.head = ds.tree.node(ds.cells[i][0]); ds.cells[i][1] != 0 {
		d.head.kind, d.value = scalarNode, ds.tree.node(ds.cells[i][1])
	}
	return d
}

// declare returns the position of head, and remembers what is there.
func (d *decoder) declare(head, value node) spec.Position {
	if d.file != "" {
		d.declared.add(head, value)
	}
	return d.position(head)
}
