package quickyaml

import (
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"go.yaml.in/yaml/v4"
)

// everyday holds what Read must not give up on.
var everyday = []string{
	"a: 1\nb:\n  c: x y\n  d:\n  - 1\n  - - 2\n    - k: v\n      l:\n  -\ne: ~",
	"# head\n---\n\na: b # c\n  # d\n\ne: f#g  \t\nh:\ti\n...\n# foot\n",
	"%YAML 1.1\n---\n  - a\n  -   b: c\n      d : e\n",
	"- {at: 1s, say: a b, k: [x, -1, 'y', {z}, ], n: , m:}\n- []\n- {}\n",
	"steps: [\n{a: 1}, # c\n  {b:\n    long\n\n    text, c: a:b?},\n]\n",
	"{\n\t\"a\": [1, null, \"null\"],\n\t\"b\":{\"c\":true}\n}\n",
	`["\"\\\/\n\t\e\0\_\N\L\P\x41\u00e9\U0001F600", 'it''s \', '', ""]`,
	"a: \"one  \n  two\n\n  three \\\n  \\ four\"\n'b': 'x\n  y'\n",
	"a: one\n  - two\n\n  three\nb:\n  four\n  five # c\n",
	"a: |\n  x\n\n   y\n  # z\nb: >- # c\n\n  x\n  y\n\n   z\n  w\nc: |+\n  x\n\nd: >\ne: |\n  x",
	"- >\n  a\n # c\n- k: |-\n    b\n  l: m\n",
	"x: &a {k: &v 1}\ny: &b\n  <<: *a\n  l: [*v, &w [], *w]\nz: &c\n- &d\n- &e t\n- *b\n- &f |\n  t\n",
	"订单: {é: 😀, b: \u00a0}\nNULL: Null\n-a: ---\nurl: http://x/[y]",
	strings.Repeat("k", 2000) + ": v",
	"text",
}

// unusual holds what is wrong, or is left to the library.
var unusual = []string{
	"", "# c", "a: !!str 1", "? a\n: b", "[a]: b", "[a: b]", "&k a: b", "a: 1\n---\nb: 2", "a: |2\n   x", "a: b\rc: d", "a: b\u2028c",
	"a: b: c", "a: - b", "a:\n\tb: c", "a: 1\n b: 2", "a:\n    b: 1\n  c: 2", "- a\nb: c", "a: 1\nb", "a: [b", "a: {b: c]", "[a,,b]",
	"a: 'b", `"\q"`, `"\ud83d"`, `"\u12`, "a: 'b'#c", "a: 'b' c", "a: \x01", "a: \xff", "[a,\n---\n]", "a: &x *x", "{a\n: b}", "a: @b",
}

// read stands in for a caller, which bounds the nesting and knows the anchors.
func read(text string) (events []Event, ok bool) {
	depth, anchors := 0, map[string]bool{}
	ok = Read(text, func(e Event) bool {
		events = append(events, e)
		switch e.Kind {
		case Anchor:
			anchors[e.Text] = true
		case List, Map:
			depth++
		case End:
			depth--
		}
		return depth < 100 && (e.Kind != Alias || anchors[e.Text])
	})
	return events, ok
}

func libraryEvents(events []Event, y *yaml.Node) []Event {
	if y.Anchor != "" {
		events = append(events, Event{Kind: Anchor, Text: y.Anchor})
	}
	e := Event{Text: y.Value, Line: int32(y.Line), Column: int32(y.Column)}
	e.Kind = map[yaml.Kind]Kind{yaml.ScalarNode: Scalar, yaml.SequenceNode: List, yaml.MappingNode: Map, yaml.AliasNode: Alias}[y.Kind]
	if e.Kind == Scalar && y.ShortTag() == "!!null" {
		e.Kind = Null
	}
	events = append(events, e)
	for _, item := range y.Content {
		events = libraryEvents(events, item)
	}
	if e.Kind == List || e.Kind == Map {
		events = append(events, Event{Kind: End})
	}
	return events
}

// agree reports whether Read took the text, and fails if the library then sees it otherwise.
func agree(t *testing.T, text string) bool {
	t.Helper()
	got, ok := read(text)
	if !ok {
		return false
	}
	loader, err := yaml.NewLoader(strings.NewReader(text))
	var want []Event
	for err == nil {
		var document yaml.Node
		if err = loader.Load(&document); err == nil {
			want = libraryEvents(want, document.Content[0])
		}
	}
	if !errors.Is(err, io.EOF) {
		t.Fatalf("%q was read, but the library says: %v", text, err)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("%q was read as\n%+v\nbut by the library as\n%+v", text, got, want)
	}
	return true
}

func TestWhatIsRead(t *testing.T) {
	for _, text := range everyday {
		if !agree(t, text) {
			t.Errorf("gave up on %q", text)
		}
	}
	for _, text := range unusual {
		if _, ok := read(text); ok {
			t.Errorf("did not give up on %q", text)
		}
	}
}

// Each file is also read as other programs would write it.
func TestBuiltInScenarios(t *testing.T) {
	files := os.DirFS("../../../scenarios")
	paths, _ := fs.Glob(files, "*/*.yaml")
	deeper, _ := fs.Glob(files, "*/*/*.yaml")
	if paths = append(paths, deeper...); len(paths) < 100 {
		t.Fatalf("found only %d scenarios", len(paths))
	}
	for _, path := range paths {
		data, err := fs.ReadFile(files, path)
		var value any
		if err = errors.Join(err, yaml.Load(data, &value)); err != nil {
			t.Fatal(err)
		}
		asBlocks, blockErr := yaml.Dump(value, yaml.WithLineWidth(40))
		asJSON, jsonErr := json.MarshalIndent(value, "", "\t")
		if err = errors.Join(blockErr, jsonErr); err != nil {
			t.Fatal(err)
		}
		for _, text := range [][]byte{data, asBlocks, asJSON} {
			if !agree(t, string(text)) {
				t.Errorf("%s: gave up on\n%s", path, text)
			}
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, text := range slices.Concat(everyday, unusual) {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) { agree(t, text) })
}

// pieces lets each byte of a fuzzer's input be a piece of syntax, which reaches
// far more documents that are nearly right.
var pieces = []string{"a", "b c", "é", "~", "k: ", "k:", ":", ": ", "- ", "-", " ", "  ", "\t", "\n", "\n", "\n ", "\n  ", "\n    ",
	"[", "]", "{", "}", ",", ", ", "'", `"`, `\`, "'q'", `"q"`, "#", " # c", "&x ", "&x", "*x", "|", ">", "+", "|\n  ", ">\n  ", "---", "...", "?", "%"}

func FuzzPieces(f *testing.F) {
	for i := range pieces {
		f.Add([]byte{4, byte(i), 0, 13, 4, 18, 0, byte(i), 19})
	}
	f.Fuzz(func(t *testing.T, choices []byte) {
		var text strings.Builder
		for _, c := range choices {
			text.WriteString(pieces[int(c)%len(pieces)])
		}
		agree(t, text.String())
	})
}
