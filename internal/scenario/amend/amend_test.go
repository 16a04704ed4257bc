package amend

import (
	"cmp"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/catalog"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

const written = `# What this is for.
duration: 70s # long enough
x-fast: &fast {time: 1ms}
topics:
  orders: 4 # one for each region
groups:
  billing:
    topics: [orders]
    consumers: [a, b]
    config:
      # As in production.
      session.timeout.ms: 10s
    process:
      <<: *fast
steps:
  # The fault.
  - {at: 16.5s, crash: b}
  - {at: 0s, start: [a, b]} # out of order
  - {at: 20s, variant: slow, stop: a}
variants:
  slow: {process.time: 1s} # the suspect
# The end.
`

func parse(t *testing.T, text string) *spec.Scenario {
	t.Helper()
	s, _, err := specfile.Parse("test", []byte(text), specfile.Options{})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return s
}

func withStep(s *spec.Scenario, at time.Duration, a spec.Action) *spec.Scenario {
	s.Steps = append(s.Steps, spec.Step{At: at, Action: a})
	slices.SortStableFunc(s.Steps, func(a, b spec.Step) int { return cmp.Compare(a.At, b.At) })
	return s
}

// amended also checks that the result reads as s.
func amended(t *testing.T, text string, s *spec.Scenario) string {
	t.Helper()
	got := string(File([]byte(text), s, specfile.Options{}))
	if want := specfile.Encode(s); string(specfile.Encode(parse(t, got))) != string(want) {
		t.Fatalf("the file\n%s\ndoes not read as\n%s", got, want)
	}
	return got
}

func TestOnlyWhatChangedIsRewritten(t *testing.T) {
	s := withStep(parse(t, written), 16500*time.Millisecond, spec.Start{Who: spec.Who{"b"}})
	s.Duration = 80 * time.Second
	want := strings.NewReplacer("70s", "80s", "crash: b}\n", "crash: b}\n  - {at: 16.5s, start: b}\n").Replace(written)
	if got := amended(t, written, s); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestEveryCommentOutlastsAnyChange(t *testing.T) {
	set := func(key, value string) func(*spec.Scenario) *spec.Scenario {
		return func(s *spec.Scenario) *spec.Scenario {
			changed, err := specfile.Apply(s, []spec.Override{{Key: key, Value: value}}, specfile.Options{})
			if err != nil {
				t.Fatal(err)
			}
			return changed
		}
	}
	for name, change := range map[string]func(*spec.Scenario) *spec.Scenario{
		"a setting":              set("session.timeout.ms", "8000"),
		"no setting":             set("session.timeout.ms", "null"),
		"a short form":           set("topic.retention.ms", "60000"),
		"a merged key":           set("process.time", "5ms"),
		"without the merged key": set("process.time", "null"),
		"consumers":              set("consumers", "3"),
		"a step less": func(s *spec.Scenario) *spec.Scenario {
			s.Steps = slices.Delete(s.Steps, 1, 2)
			return s
		},
	} {
		t.Run(name, func(t *testing.T) {
			got := amended(t, written, change(parse(t, written)))
			for line := range strings.Lines(written) {
				if _, comment, ok := strings.Cut(line, "#"); ok && !strings.Contains(got, comment) {
					t.Errorf("#%s is gone from\n%s", comment, got)
				}
			}
		})
	}
}

func TestFilesAsEditorsSaveThem(t *testing.T) {
	for name, text := range map[string]string{
		"CR LF and a byte-order mark": "\ufeff" + strings.ReplaceAll(written, "\n", "\r\n"),
		"document marks":              "---\n" + written + "...\n",
		"an empty second document":    written + "---\n",
		"no steps":                    "# What this is for.\nduration: 5s\n",
	} {
		if got := amended(t, text, withStep(parse(t, text), time.Second, spec.Say{Text: "hi"})); !strings.Contains(got, "# What this is for.") {
			t.Errorf("with %s, the comment is gone:\n%s", name, got)
		}
	}
}

func TestALessonKeepsItsLayout(t *testing.T) {
	files, err := catalog.New(os.DirFS("../../../scenarios"))
	if err != nil || len(files) == 0 {
		t.Fatal("no scenarios", err)
	}
	for _, file := range files.Of(catalog.Incident) {
		text, _ := file.Read()
		if got := amended(t, string(text), withStep(parse(t, string(text)), time.Second, spec.Say{Text: "hi"})); !strings.Contains(got, "- at:") {
			t.Errorf("%s was written afresh:\n%s", file.Name, got)
		}
	}
}
