// Package amend changes a scenario file and leaves the rest of it as its author
// wrote it: the comments, the anchors, the order and the spelling of values.
package amend

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// File returns a file that reads as s, and differs from text only where it
// must. If text is laid out in a way that the change does not fit, s is
// written afresh, under all of the comments.
func File(text []byte, s *spec.Scenario, options specfile.Options) []byte {
	fresh := specfile.Encode(s)
	old, _, err := specfile.Parse("file", text, options)
	document := load(text)
	if err != nil || len(document.Content) == 0 {
		return fresh
	}
	remarks := comments(document)
	root := document.Content[0]
	before, after := load(specfile.Encode(old)).Content[0], load(fresh).Content[0]
	if steps := value(root, "steps"); isList(steps) && len(steps.Content) == len(old.Steps) {
		amendSteps(steps, old.Steps, items(take(before, "steps")), items(take(after, "steps")))
	}
	amendMap(root, before, after)
	amended, err := yaml.Dump(document, yaml.WithIndent(2), yaml.WithCompactSeqIndent(false), yaml.WithLineWidth(-1))
	if err == nil && readsAs(amended, fresh, options) {
		return amended
	}
	return append([]byte(remarks), fresh...)
}

func readsAs(text, fresh []byte, options specfile.Options) bool {
	s, _, err := specfile.Parse("file", text, options)
	return err == nil && bytes.Equal(specfile.Encode(s), fresh)
}

// load returns the first document, which has no content if text is not YAML.
func load(text []byte) *yaml.Node {
	var document yaml.Node
	loader, err := yaml.NewLoader(bytes.NewReader(text))
	if err != nil || loader.Load(&document) != nil {
		return &yaml.Node{}
	}
	return &document
}

// amendMap makes in the author's map the changes that lead from before to
// after. Those two are as Encode writes them.
func amendMap(own, before, after *yaml.Node) {
	for i := 0; i < len(before.Content); i += 2 {
		if key := before.Content[i].Value; value(after, key) == nil {
			take(own, key)
		}
	}
	for i := 0; i < len(after.Content); i += 2 {
		key, wanted := after.Content[i], after.Content[i+1]
		was, at := value(before, key.Value), index(own, key.Value)
		switch {
		case same(was, wanted):
		case at < 0:
			own.Content = append(own.Content, key, wanted)
		case isMap(own.Content[at+1]) && isMap(was) && isMap(wanted):
			amendMap(own.Content[at+1], was, wanted)
		default:
			replace(own.Content[at], own.Content[at+1], wanted)
		}
	}
}

// replace changes a value, and keeps the comments that were on it or in it.
func replace(key, own, wanted *yaml.Node) {
	if own.Kind == yaml.ScalarNode && wanted.Kind == yaml.ScalarNode {
		wanted.LineComment = own.LineComment
	} else {
		key.HeadComment = strings.TrimSpace(key.HeadComment + "\n" + comments(own))
	}
	wanted.Anchor = own.Anchor
	*own = *wanted
}

// amendSteps keeps the author's steps where they are, and puts each new one
// behind the step that runs before it. Old, before and after are in order of time.
func amendSteps(own *yaml.Node, old []spec.Step, before, after []*yaml.Node) {
	asWritten := make([]int, len(old))
	for i := range asWritten {
		asWritten[i] = i
	}
	slices.SortStableFunc(asWritten, func(a, b int) int {
		return cmp.Or(old[a].Pos.Line-old[b].Pos.Line, old[a].Pos.Column-old[b].Pos.Column)
	})
	unused := map[string][]*yaml.Node{}
	for place, i := range asWritten {
		key := flat(before[i])
		unused[key] = append(unused[key], own.Content[place])
	}
	// The nil node stands for the top of the list.
	kept := map[*yaml.Node][]*yaml.Node{}
	var last *yaml.Node
	for _, step := range after {
		key := flat(step)
		if matches := unused[key]; len(matches) > 0 {
			last = matches[0]
			unused[key] = matches[1:]
			step = last
		}
		kept[last] = append(kept[last], step)
	}
	steps := kept[nil]
	for _, step := range own.Content {
		if kept[step] == nil {
			own.FootComment += comments(step)
		}
		steps = append(steps, kept[step]...)
	}
	own.Content = steps
}

func isMap(n *yaml.Node) bool  { return n != nil && n.Kind == yaml.MappingNode }
func isList(n *yaml.Node) bool { return n != nil && n.Kind == yaml.SequenceNode }

func items(list *yaml.Node) []*yaml.Node {
	if list == nil {
		return nil
	}
	return list.Content
}

// index returns where a map holds a key, or -1.
func index(m *yaml.Node, key string) int {
	for i := 0; i < len(m.Content); i += 2 {
		if m.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func value(m *yaml.Node, key string) *yaml.Node {
	if i := index(m, key); i >= 0 {
		return m.Content[i+1]
	}
	return nil
}

// take removes a key from a map, and returns its value or nil.
func take(m *yaml.Node, key string) *yaml.Node {
	i := index(m, key)
	if i < 0 {
		return nil
	}
	taken := m.Content[i+1]
	m.Content[0].HeadComment += comments(m.Content[i]) + comments(taken)
	m.Content = slices.Delete(m.Content, i, i+2)
	return taken
}

func same(a, b *yaml.Node) bool { return a != nil && flat(a) == flat(b) }

// flat writes a node so that only equal nodes give equal text.
func flat(n *yaml.Node) string {
	parts := []string{n.Value}
	for _, child := range n.Content {
		parts = append(parts, flat(child))
	}
	return "\x01" + strings.Join(parts, "") + "\x02"
}

// comments returns those on and in a node, each on lines of its own.
func comments(n *yaml.Node) string {
	var text strings.Builder
	add := func(comment string) {
		if comment != "" {
			text.WriteString(strings.TrimSpace(comment) + "\n")
		}
	}
	add(n.HeadComment)
	add(n.LineComment)
	for _, child := range n.Content {
		add(comments(child))
	}
	add(n.FootComment)
	return text.String()
}
