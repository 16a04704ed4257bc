package document

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

const tooDeep = "lists and maps are nested past the limit of %d levels"

var errTooManyValues = fmt.Errorf("with any aliases written out, the file is past the limit of %s values", wording.Number(spec.MaxValues))

// oversized refuses what would take the library gigabytes, by counting the marks
// that come with values. One such thing is a huge item in brackets: it might turn
// out to be a key, so the library holds all of its tokens until it ends.
func (r *reader) oversized(text string) bool {
	type bracket struct {
		offset, marksBefore int
		isItem              bool
	}
	var open []bracket
	marks, previous := 0, byte('\n')
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case c == ' ' || c == '\t' || c == '\n' && len(open) > 0:
			continue
		case c == '#' && (i == 0 || text[i-1] <= ' '):
			comment, _, _ := strings.Cut(text[i+1:], "\n")
			i += len(comment)
			continue
		case (c == '"' || c == '\'') && strings.IndexByte(":,[{-", previous) >= 0:
			i += 1 + max(strings.IndexAny(text[i+1:], string(c)+"\n"), 0)
		case c == ',' || c == ':' || c == '-' && previous == '\n':
			marks++
		case (c == '[' || c == '{') && len(open) <= spec.MaxNesting:
			isItem := strings.IndexByte("\n,[-", previous) >= 0 && !strings.HasSuffix(text[:i], documentStart)
			open = append(open, bracket{i, marks, isItem})
		case (c == ']' || c == '}') && len(open) > 0:
			open = open[:len(open)-1]
		}
		for _, b := range open {
			if b.isItem && marks-b.marksBefore > spec.MaxItemValues {
				r.refuse(r.at(locate(text, b.offset)), "this bracket is not closed, or is past the limit of %s values in one item; write it without brackets, an entry to a line",
					wording.Number(spec.MaxItemValues))
				return true
			}
		}
		previous = text[min(i, len(text)-1)]
	}
	if marks > spec.MaxValues {
		r.refuse(r.at(1, 1), "%v", errTooManyValues)
	}
	return marks > spec.MaxValues
}

// aliases is the library's table of anchors. It stops at the alias that passes
// the limit, without waiting for the rest of the file.
type aliases struct {
	anchors map[string]*yaml.Node
	sizes   map[*yaml.Node]int
	values  int
}

func (a *aliases) NewAliasDataContext(yaml.AliasDataServices) (yaml.AliasDataContext, error) {
	return a, nil
}

func (a *aliases) BeginDocument() error {
	*a = aliases{anchors: map[string]*yaml.Node{}, sizes: map[*yaml.Node]int{}}
	return nil
}

func (a *aliases) EndDocument() error { return nil }

func (a *aliases) DefineAnchor(name string, y *yaml.Node) error {
	a.anchors[name] = y
	return nil
}

func (a *aliases) ResolveAlias(name string) (*yaml.Node, bool, error) {
	y, found := a.anchors[name]
	if found && a.sizes[y] == 0 {
		a.sizes[y] = a.size(y)
	}
	a.values += a.sizes[y]
	if a.values > spec.MaxValues {
		return nil, false, errTooManyValues
	}
	return y, found, nil
}

func (a *aliases) size(y *yaml.Node) int {
	size := max(a.sizes[y.Alias], 1)
	for _, entry := range y.Content {
		size += a.size(entry)
	}
	return size
}
