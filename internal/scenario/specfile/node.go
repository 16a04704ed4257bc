package specfile

import (
	"iter"
	"strings"
)

type nodeKind uint8

const (
	// noNode is the kind of the zero node, which stands for one that is not there.
	noNode nodeKind = iota
	nullNode
	scalarNode
	listNode
	mapNode
	// linkNode is only found in a cell, which then stands for an earlier one.
	linkNode
)

func (k nodeKind) String() string {
	return [...]string{nullNode: "nothing", scalarNode: "one value", listNode: "a list", mapNode: "a map"}[k]
}

// node is a YAML value with aliases and merge keys resolved. A scalar stays
// text until its place says what it is, so no and 007 can be names.
//
// With a fifth field, Go would no longer keep a node in registers.
type node struct {
	text string
	// tree is nil for a node that was not read from YAML.
	tree *tree
	cell cellID
	kind nodeKind
}

func scalarOf(text string) node { return node{kind: scalarNode, text: text} }

// asNull returns a null in the node's place.
func (n node) asNull() node { return node{tree: n.tree, cell: n.cell, kind: nullNode} }

func (n node) line() int32 { return n.tree.at(n.cell).line }

func (n node) exists() bool { return n.kind != noNode }

// pairs yields a map's keys and values.
func (n node) pairs() iter.Seq2[node, node] {
	return func(yield func(key, value node) bool) {
		if n.kind != mapNode {
			return
		}
		for key, value := range n.tree.pairs(n.cell) {
			if !yield(n.tree.node(key), n.tree.node(value)) {
				return
			}
		}
	}
}

// items yields a list's items, and lets one item stand for a list of it.
func (n node) items() iter.Seq[node] {
	return func(yield func(node) bool) {
		if n.kind != listNode {
			if n.length() > 0 {
				yield(n)
			}
			return
		}
		for id, end := n.cell+1, n.tree.after(n.cell); id < end; id = n.tree.after(id) {
			if !yield(n.tree.node(id)) {
				return
			}
		}
	}
}

// length is the number of items.
func (n node) length() int {
	switch n.kind {
	case listNode:
		return int(n.tree.at(n.cell).from)
	case noNode, nullNode:
		return 0
	}
	return 1
}

// keyCount is the number of pairs.
func (n node) keyCount() int {
	if n.kind != mapNode {
		return 0
	}
	return int(n.tree.at(n.cell).from)
}

// get returns a map's value, or the zero node.
func (n node) get(key string) node {
	if n.kind == mapNode {
		for k, v := range n.tree.pairs(n.cell) {
			if n.tree.textOf(k) == key {
				return n.tree.node(v)
			}
		}
	}
	return node{}
}

func (n node) getOr(key string) node {
	if value := n.get(key); value.exists() {
		return value
	}
	return n
}

func (n node) has(key string) bool {
	kind := n.get(key).kind
	return kind != noNode && kind != nullNode
}

// find returns the scalar with this text, or the zero node. Token "" matches nothing.
func (n node) find(token string) node {
	switch n.kind {
	case scalarNode:
		if head, ok := strings.CutSuffix(n.text, token); ok && token != "" && (head == "" || strings.HasSuffix(head, ".")) {
			return n
		}
	case listNode:
		for item := range n.items() {
			if found := item.find(token); found.exists() {
				return found
			}
		}
	case mapNode:
		for key, value := range n.pairs() {
			if found := (declaration{key, value}).find(token); found.exists() {
				return found
			}
		}
	}
	return node{}
}
