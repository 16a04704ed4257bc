package document

import (
	"iter"
	"strings"
)

// Kind is the shape of a node.
type Kind uint8

// The kinds. Absent is that of the zero node, which stands for one that is not there.
const (
	Absent Kind = iota
	Null
	Scalar
	List
	Map
)

func (k Kind) String() string {
	return [...]string{Null: "nothing", Scalar: "one value", List: "a list", Map: "a map"}[k]
}

// Node is a YAML value with aliases and merge keys resolved. A scalar stays
// text until its place says what it is, so no and 007 can be names.
type Node struct {
	Kind         Kind
	Line, Column int32
	Text         string
	// Entries holds a list's items, or a map's keys and values in turn.
	Entries []Node
}

// ScalarOf returns a node that was not read from a file.
func ScalarOf(text string) Node { return Node{Kind: Scalar, Text: text} }

// Exists reports whether the node is there.
func (n Node) Exists() bool { return n.Kind != Absent }

// Pairs yields a map's keys and values.
func (n Node) Pairs() iter.Seq2[Node, Node] {
	return func(yield func(key, value Node) bool) {
		for i := range n.KeyCount() {
			if !yield(n.Entries[2*i], n.Entries[2*i+1]) {
				return
			}
		}
	}
}

// KeyCount is the number of pairs.
func (n Node) KeyCount() int {
	if n.Kind != Map {
		return 0
	}
	return len(n.Entries) / 2
}

// Items returns a list's items, and lets one item stand for a list of it.
func (n Node) Items() []Node {
	if n.Kind == Scalar || n.Kind == Map {
		return []Node{n}
	}
	return n.Entries
}

// Get returns a map's value, or the zero node.
func (n Node) Get(key string) Node {
	for k, value := range n.Pairs() {
		if k.Text == key {
			return value
		}
	}
	return Node{}
}

// Has reports whether a map has a value other than null for a key.
func (n Node) Has(key string) bool {
	kind := n.Get(key).Kind
	return kind != Absent && kind != Null
}

// Or returns the node if it is there, and else the other.
func (n Node) Or(other Node) Node {
	if n.Exists() {
		return n
	}
	return other
}

// Find returns the first scalar that is this word, or ends in a dot and this word.
func (n Node) Find(word string) Node {
	head, found := strings.CutSuffix(n.Text, word)
	if found && word != "" && (head == "" || strings.HasSuffix(head, ".")) {
		return n
	}
	for _, entry := range n.Entries {
		if found := entry.Find(word); found.Exists() {
			return found
		}
	}
	return Node{}
}
