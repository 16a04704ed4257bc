package specfile

import (
	"os"
	"reflect"
	"regexp"
	"slices"
	"testing"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// The files in testdata/version-1 are what users of the first release have, and are never edited.
func stored(t *testing.T, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/version-1/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestWhatTheFirstReleaseWroteOpensWhole(t *testing.T) {
	comments := regexp.MustCompile(`(?m)^#.*\n`)
	for _, name := range []string{"imported.yaml", "explored.yaml"} {
		text := stored(t, name)
		if got, want := string(Encode(mustParse(t, text))), comments.ReplaceAllString(text, ""); got != want {
			t.Errorf("%s is read as\n%s", name, got)
		}
	}
}

// explored.yaml was saved from typed.yaml, without its exercise, after two steps at the prompt.
func TestAnExplorationOfTheFirstReleaseIsItsFileAndItsSteps(t *testing.T) {
	typed, explored := unplaced(mustParse(t, stored(t, "typed.yaml"))), unplaced(mustParse(t, stored(t, "explored.yaml")))
	var added []string
	for _, step := range explored.Steps {
		if !slices.ContainsFunc(typed.Steps, func(old spec.Step) bool { return reflect.DeepEqual(old, step) }) {
			added = append(added, FormatStep(step.Action))
		}
	}
	want := []string{"crash: a", "configure: {consumer: b, process: {records: [{key: k 1, fails: 2}]}}"}
	if !slices.Equal(added, want) || len(explored.Steps) != len(typed.Steps)+2 || !reflect.DeepEqual(explored.Groups, typed.Groups) {
		t.Errorf("the steps added are %q, in\n%s", added, Encode(explored))
	}
}
