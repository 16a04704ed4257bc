package specfile

import (
	"iter"
	"strings"
)

// tree stores a document's values in the order of its text. A file may have
// millions, so they are small and hold nothing for the collector to follow.
type tree struct {
	// blocks lets the tree grow without being copied.
	blocks [][]cell
	size   cellID
	text   strings.Builder
}

const blockSize = 1 << 10

type cellID uint32

// cell is one value. The cells of a list's items, or of a map's keys and values
// in turn, follow its own.
type cell struct {
	line, column int32
	// For a scalar or a null, from and to bound its text. For a list or a map,
	// from counts its entries and to is the cell after them. A link stands for
	// the cell to.
	from, to uint32
	kind     nodeKind
	// dropped marks a key that its map no longer has.
	dropped bool
}

func (t *tree) at(id cellID) *cell { return &t.blocks[id/blockSize][id%blockSize] }

func (t *tree) add(c cell) cellID {
	if t.size%blockSize == 0 {
		t.blocks = append(t.blocks, make([]cell, blockSize))
	}
	*t.at(t.size) = c
	t.size++
	return t.size - 1
}

func (t *tree) link(to cellID) { t.add(cell{kind: linkNode, to: uint32(t.node(to).cell)}) }

func (k nodeKind) isCollection() bool { return k == listNode || k == mapNode }

// after returns the cell that follows a value and all that is in it.
func (t *tree) after(id cellID) cellID {
	if c := t.at(id); c.kind.isCollection() {
		return cellID(c.to)
	}
	return id + 1
}

func (t *tree) textOf(id cellID) string { return t.node(id).text }

func (t *tree) node(id cellID) node {
	c := t.at(id)
	if c.kind == linkNode {
		id = cellID(c.to)
		c = t.at(id)
	}
	n := node{tree: t, cell: id, kind: c.kind}
	if !c.kind.isCollection() {
		n.text = t.text.String()[c.from:c.to]
	}
	return n
}

func (t *tree) pairs(of cellID) iter.Seq2[cellID, cellID] {
	return func(yield func(key, value cellID) bool) {
		for key, end := of+1, t.after(of); key < end; {
			value := t.after(key)
			if !t.at(key).dropped && !yield(key, value) {
				return
			}
			key = t.after(value)
		}
	}
}

// cut adds a copy of a list or a map that has only its first entries.
func (t *tree) cut(of cellID, entries int) cellID {
	c, kept := *t.at(of), []cellID{}
	if c.kind == mapNode {
		for key, value := range t.pairs(of) {
			if len(kept) == 2*entries {
				break
			}
			kept = append(kept, key, value)
		}
	} else {
		for id := of + 1; len(kept) < entries; id = t.after(id) {
			kept = append(kept, id)
		}
	}
	c.from, c.to = uint32(entries), uint32(t.size)+1+uint32(len(kept))
	id := t.add(c)
	for _, to := range kept {
		t.link(to)
	}
	return id
}

// drop takes a key out of a map.
func (t *tree) drop(of, key cellID) {
	t.at(key).dropped = true
	t.at(of).from--
}
