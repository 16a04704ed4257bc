package specfile

import (
	"errors"
	"io"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kafkasim/kafkasim/internal/scenario/quickyaml"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// load parses YAML. It returns the zero node after reporting what is wrong.
func (d *decoder) load(text string) node {
	if tooManyMarks(text) {
		d.failAtPlace(1, 1, "the file is past the limit of %s values", wording.Number(spec.MaxValues))
		return node{}
	}
	before, b := d.report, newBuilder(d)
	b.tree.text.Grow(len(text))
	if quickyaml.Read(forLoader(text), b.add) && b.root().kind != nullNode {
		return b.root()
	} else if b.refused {
		return node{}
	}
	d.report = before
	return d.loadWithLibrary(text)
}

// tooManyMarks counts marks that each come with a value, which is far cheaper than parsing.
func tooManyMarks(text string) bool {
	tooMany := func(marks ...string) bool {
		count := 0
		for _, mark := range marks {
			count += strings.Count(text, mark)
		}
		return count > spec.MaxValues
	}
	// Single characters are quicker still to count.
	return tooMany(",", ":", "-") && tooMany(",", ": ", "- ", "-\n")
}

// loadWithLibrary takes all of YAML, and says what is wrong with what is not YAML.
func (d *decoder) loadWithLibrary(text string) node {
	loader, err := yaml.NewLoader(strings.NewReader(forLoader(text)))
	root := emptyDocument()
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err != nil || len(document.Content) == 0 {
			continue
		}
		switch b := newBuilder(d); {
		case !b.addAll(document.Content[0]):
			return node{}
		case b.root().kind == nullNode:
		case root.kind != nullNode:
			d.fail(b.root(), "a second document starts here, after ---; a file holds one scenario")
			return node{}
		default:
			root = b.root()
		}
	}
	if !errors.Is(err, io.EOF) {
		d.syntaxError(text, err)
		return node{}
	}
	return root
}

func emptyDocument() node {
	t := &tree{}
	return t.node(t.add(cell{kind: nullNode, line: 1, column: 1}))
}

// addAll adds one of the library's nodes, and reports whether to go on.
func (b *builder) addAll(y *yaml.Node) bool {
	e := quickyaml.Event{Text: y.Value, Line: int32(y.Line), Column: int32(y.Column)}
	b.naming = y.Anchor
	switch {
	case y.Kind == yaml.AliasNode:
		if _, known := b.anchors[y.Value]; !known {
			return b.refuse(e, ownAnchor, spelling.Show(y.Value))
		}
		e.Kind = quickyaml.Alias
	case y.Kind == yaml.SequenceNode:
		e.Kind = quickyaml.List
	case y.Kind == yaml.MappingNode:
		e.Kind = quickyaml.Map
	case y.ShortTag() != "!!null":
		e.Kind = quickyaml.Scalar
	}
	ok := b.add(e)
	if y.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(y.ShortTag(), "!!") {
		b.failAtPlace(e.Line, e.Column, "%s is read as a YAML tag; put quotes round text that starts with !", spelling.Show(y.Tag))
	}
	if e.Kind != quickyaml.List && e.Kind != quickyaml.Map {
		return ok
	}
	for _, item := range y.Content {
		ok = ok && b.addAll(item)
	}
	y.Content = nil // Lets a large file's YAML be collected as it is read.
	return ok && b.add(quickyaml.Event{Kind: quickyaml.End})
}
