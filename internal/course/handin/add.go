package handin

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/lockedfile"
	"go.yaml.in/yaml/v4"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/text/textfile"
)

// Add puts an attempt in a hand-in, which need not exist yet, and leaves the
// rest of the file's content. An earlier attempt at the same exercise is
// replaced, unless keep reports true of it.
func Add(path string, attempt Attempt, keep func(earlier Attempt) bool) (added bool, err error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return false, fmt.Errorf("%s is not a file; name the hand-in itself, as in ana.yaml", path)
	}
	err = lockedfile.Transform(path, func(data []byte) ([]byte, error) {
		f, err := Parse(path, data)
		if err != nil {
			return nil, err
		}
		i := slices.IndexFunc(f.Attempts, func(a Attempt) bool { return a.Exercise == attempt.Exercise })
		if i >= 0 && f.Attempts[i].Err == nil && keep(f.Attempts[i]) {
			return data, nil
		}
		added = true
		return edited(path, data, attempt)
	})
	if err != nil {
		return false, fmt.Errorf("%w\nThe attempt was not added: mend that file, or name another", err)
	}
	return added, nil
}

// edited changes the file's own YAML, so that its comments stay.
func edited(path string, data []byte, attempt Attempt) ([]byte, error) {
	text, _ := textfile.Decode(data)
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(document.Content) == 0 || document.Content[0].Kind != yaml.MappingNode {
		// The file holds comments at most.
		root := &yaml.Node{Kind: yaml.MappingNode, HeadComment: strings.Join(comment.FindAllString(text, -1), "\n")}
		*valueOf(root, "version") = *scalar(version)
		document = yaml.Node{Kind: yaml.DocumentNode, Content: []*yaml.Node{root}}
	}
	put(document.Content[0], attempt)
	result, err := yaml.Dump(&document, yaml.WithIndent(2))
	if err == nil {
		// Another attempt may have been an alias of the one that is replaced.
		_, err = Parse(path, result)
	}
	return result, err
}

var comment = regexp.MustCompile(`#.*`)

func put(root *yaml.Node, attempt Attempt) {
	attempts := valueOf(root, "attempts")
	if attempts.Kind != yaml.MappingNode {
		*attempts = yaml.Node{Kind: yaml.MappingNode}
	}
	settings := valueOf(attempts, attempt.Exercise)
	*settings = yaml.Node{Kind: yaml.MappingNode}
	for _, o := range attempt.Set {
		// The last of a key wins, and order matters among keys of different scopes.
		key := course.ScopedKey(o)
		if i := indexOf(settings, key); i >= 0 {
			settings.Content = slices.Delete(settings.Content, i, i+2)
		}
		*valueOf(settings, key) = *scalar(o.Value)
	}
}

// scalar is written without quotes where it would be read back as the same text.
func scalar(text string) *yaml.Node {
	n := &yaml.Node{Kind: yaml.ScalarNode, Value: text}
	if text == "" || text == "~" || strings.EqualFold(text, "null") {
		n.Style = yaml.SingleQuotedStyle
	}
	return n
}

// valueOf returns the value under a map's key, which it adds if need be.
func valueOf(m *yaml.Node, key string) *yaml.Node {
	if indexOf(m, key) < 0 {
		m.Content = append(m.Content, scalar(key), &yaml.Node{})
	}
	return m.Content[indexOf(m, key)+1]
}

func indexOf(m *yaml.Node, key string) int {
	for i := 0; i < len(m.Content); i += 2 {
		if m.Content[i].Value == key {
			return i
		}
	}
	return -1
}
