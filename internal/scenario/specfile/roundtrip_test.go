package specfile

import (
	"os"
	"reflect"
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
	e := edit{s: s}
	e.topics(func(t *spec.Topic) { t.Pos = spec.Position{} })
	e.groups(func(g *spec.Group) {
		g.Pos = spec.Position{}
		for i := range g.Consumers {
			g.Consumers[i].Pos = spec.Position{}
		}
	})
	for i := range s.Steps {
		s.Steps[i].Pos = spec.Position{}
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
