package specfile

import (
	"errors"
	"io"
	"iter"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kafkasim/kafkasim/internal/spec"
	"github.com/kafkasim/kafkasim/internal/spelling"
	"github.com/kafkasim/kafkasim/internal/wording"
)

type nodeKind uint8

const (
	nullNode nodeKind = iota
	scalarNode
	listNode
	mapNode
)

func (k nodeKind) String() string { return [...]string{"nothing", "one value", "a list", "a map"}[k] }

// node is a YAML value with aliases and merge keys resolved. A scalar stays
// text until its place says what it is, so no and 007 can be names.
type node struct {
	text string
	// items holds a list's items, or a map's keys and values in turn.
	items        []*node
	line, column int32
	kind         nodeKind
}

func (n *node) pairs() iter.Seq2[*node, *node] {
	return func(yield func(key, value *node) bool) {
		for i := 0; n.kind == mapNode && i < len(n.items); i += 2 {
			if !yield(n.items[i], n.items[i+1]) {
				return
			}
		}
	}
}

// get returns a map's value, or nil.
func (n *node) get(key string) *node {
	for k, v := range n.pairs() {
		if k.text == key {
			return v
		}
	}
	return nil
}

// find returns the scalar with this text, or nil. Token "" matches nothing.
func (n *node) find(token string) *node {
	if n.kind == scalarNode && token != "" && (n.text == token || strings.HasSuffix(n.text, "."+token)) {
		return n
	}
	for _, item := range n.items {
		if found := item.find(token); found != nil {
			return found
		}
	}
	return nil
}

// load parses YAML. It returns nil after reporting what is wrong.
func (d *decoder) load(text string) *node {
	// Each of these marks comes with a value. Counting them is far cheaper than parsing.
	if strings.Count(text, ",")+strings.Count(text, ": ")+strings.Count(text, "- ")+strings.Count(text, "-\n") > spec.MaxValues {
		d.fail(&node{line: 1, column: 1}, "the file is past the limit of %s values", wording.Number(spec.MaxValues))
		return nil
	}
	loader, err := yaml.NewLoader(strings.NewReader(forLoader(text)))
	var root *node
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 {
			continue
		}
		b := builder{decoder: d, anchors: map[*yaml.Node]*anchor{}}
		switch n := b.build(document.Content[0], 0); {
		case b.refused:
			return nil
		case n.kind == nullNode:
		case root != nil:
			d.fail(n, "a second document starts here, after ---; a file holds one scenario")
			return nil
		default:
			root = n
		}
	}
	if !errors.Is(err, io.EOF) {
		d.syntaxError(text, err)
		return nil
	}
	if root == nil {
		return &node{line: 1, column: 1}
	}
	return root
}

// builder makes nodes. An alias shares its anchor's node, but counts in full
// toward the limits.
type builder struct {
	*decoder
	anchors map[*yaml.Node]*anchor
	values  int
	deepest int
	refused bool
}

// anchor has no node until its value is complete.
type anchor struct {
	node           *node
	values, height int
}

func (b *builder) refuse(n *node, format string, args ...any) {
	if !b.refused {
		b.fail(n, format, args...)
	}
	b.refused = true
}

func (b *builder) count(n *node, values, depth int) {
	b.values += values
	b.deepest = max(b.deepest, depth)
	if b.values > spec.MaxValues {
		b.refuse(n, "with its aliases written out, the file is past the limit of %s values", wording.Number(spec.MaxValues))
	} else if depth > spec.MaxNesting {
		b.refuse(n, tooDeep, spec.MaxNesting)
	}
}

const tooDeep = "lists and maps are nested past the limit of %d levels"

func (b *builder) build(y *yaml.Node, depth int) *node {
	n := &node{line: int32(y.Line), column: int32(y.Column)}
	if y.Kind == yaml.AliasNode {
		a := b.anchors[y.Alias]
		if a == nil || a.node == nil {
			b.refuse(n, "the alias *%s is inside its own anchor; move it out", spelling.Show(y.Value))
			return n
		}
		b.count(n, a.values, depth+a.height)
		return a.node
	}
	if y.Anchor != "" {
		a, values, deepest := &anchor{}, b.values, b.deepest
		b.anchors[y], b.deepest = a, depth
		defer func() {
			*a = anchor{n, b.values - values, b.deepest - depth}
			b.deepest = max(b.deepest, deepest)
		}()
	}
	b.count(n, 1, depth)
	if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.ShortTag(), "!!") {
		b.fail(n, "%s is read as a YAML tag; put quotes round text that starts with !", spelling.Show(y.Tag))
	}
	if y.Kind == yaml.ScalarNode {
		if n.text = y.Value; y.ShortTag() != "!!null" {
			n.kind = scalarNode
		}
		return n
	}
	n.kind, n.items = listNode, make([]*node, 0, len(y.Content))
	for _, item := range y.Content {
		if n.items = append(n.items, b.build(item, depth+1)); b.refused {
			return n
		}
	}
	y.Content = nil // Lets a large file's YAML be collected as it is read.
	if y.Kind == yaml.MappingNode {
		n.kind = mapNode
		b.settle(n)
	}
	return n
}

// settle applies a map's merge keys and drops, with an error, keys that repeat.
func (b *builder) settle(n *node) {
	var merged []*node
	seen := map[string]*node{}
	own := n.items[:0]
	for key, value := range n.pairs() {
		switch first := seen[key.text]; {
		case key.kind == listNode || key.kind == mapNode:
			b.fail(key, "a key cannot be %s", key.kind)
		case first != nil:
			b.fail(key, "duplicate key %s, already on line %d; keep one of them", spelling.Quote(key.text), first.line)
		case key.text == "<<":
			merged = append(merged, asList(value)...)
		default:
			seen[key.text], own = key, append(own, key, value)
		}
	}
	for _, source := range merged {
		if source.kind != mapNode {
			b.fail(source, "the merge key << takes a map, or a list of maps")
		}
		for key, value := range source.pairs() {
			if seen[key.text] == nil {
				seen[key.text], own = key, append(own, key, value)
			}
		}
	}
	n.items = own
}

// asList lets one item stand for a list of it.
func asList(n *node) []*node {
	switch n.kind {
	case listNode:
		return n.items
	case nullNode:
		return nil
	}
	return []*node{n}
}
