package specfile

import (
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

func mustParse(t testing.TB, text string) *spec.Scenario {
	t.Helper()
	s, _, err := Parse("f.yaml", []byte(text), Options{})
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return s
}

func everything(t testing.TB) string {
	t.Helper()
	data, err := os.ReadFile("testdata/everything.yaml")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// unplaced clears a scenario's positions, so that two files can be compared.
func unplaced(s *spec.Scenario) *spec.Scenario {
	unplace := func(g *spec.Group) {
		g.Pos = spec.Position{}
		g.Consumers = slices.Clone(g.Consumers)
		for i := range g.Consumers {
			g.Consumers[i].Pos = spec.Position{}
		}
	}
	for i := range s.Topics {
		s.Topics[i].Pos = spec.Position{}
	}
	for i := range s.Groups {
		unplace(&s.Groups[i])
	}
	for i := range s.Steps {
		step := &s.Steps[i]
		step.Pos = spec.Position{}
		if a, ok := step.Action.(spec.CreateTopic); ok {
			a.Topic.Pos = spec.Position{}
			step.Action = a
		}
		if a, ok := step.Action.(spec.AddGroup); ok {
			unplace(&a.Group)
			step.Action = a
		}
	}
	return s
}

func checkRoundTrip(t testing.TB, s *spec.Scenario) {
	t.Helper()
	text := string(Encode(s))
	if back := mustParse(t, text); !reflect.DeepEqual(unplaced(back), unplaced(s)) {
		t.Fatalf("wrote\n%s\nread back\n%+v\nwant\n%+v", text, back, s)
	}
}

func TestEncodeRoundTrips(t *testing.T) {
	s := mustParse(t, everything(t))
	for _, v := range Verbs {
		if !slices.ContainsFunc(s.Steps, func(step spec.Step) bool { return step.Action.Verb() == v.Name }) {
			t.Errorf("everything.yaml has no %s", v.Name)
		}
	}
	checkRoundTrip(t, s)
	for _, v := range s.Variants {
		variant, err := Variant(s, v.Name, Options{})
		if err != nil {
			t.Fatal(err)
		}
		checkRoundTrip(t, variant)
	}
}

func TestEveryStepCanBeRead(t *testing.T) {
	files, _ := filepath.Glob("../spec/*.go")
	declaration, count := regexp.MustCompile(`\) Verb\(\) Verb +\{ return "(.*)" \}`), 0
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range declaration.FindAllSubmatch(source, -1) {
			count++
			if _, ok := findVerb(spec.Verb(match[1])); !ok {
				t.Errorf("Verbs lacks %s", match[1])
			}
		}
	}
	if count != len(Verbs) {
		t.Errorf("spec declares %d steps, and Verbs has %d", count, len(Verbs))
	}
}
