package handin

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"
	"testing"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

func never(Attempt) bool { return false }

func TestWhatIsAddedIsReadBack(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ana.yaml")
	for _, text := range []string{"100", "007", "{name}", "a,b", "a: b # c", "null", "~", "", "*x", "zoë", "[{offset: 3, fail: 2}]"} {
		want := Attempt{Exercise: text + "1", Set: []spec.Override{{Scope: "billing", Key: "client.id", Value: text}}}
		if _, err := Add(path, want, never); err != nil {
			t.Fatal(err)
		}
		f, err := read(path)
		if err != nil || !reflect.DeepEqual(f.Attempts[len(f.Attempts)-1], want) {
			t.Errorf("%q came back as %+v, %v", text, f.Attempts, err)
		}
	}
}

func TestAddingLosesNothingOfTheFile(t *testing.T) {
	for text, mayAdd := range map[string]bool{
		"# mine\n":                                       true,
		"# mine\r\nattempts:\r\n":                        true,
		"attempts: {y: {consumers: 1}} # mine":           true,
		"attempts: {x: &a {consumers: 1}, y: *a} # mine": false,
	} {
		path := filepath.Join(t.TempDir(), "ana.yaml")
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		added, err := Add(path, Attempt{Exercise: "x"}, never)
		after, _ := os.ReadFile(path)
		if added != mayAdd || !strings.Contains(string(after), "# mine") || !added && string(after) != text {
			t.Errorf("%q became %q, with %v", text, after, err)
		}
	}
}

func TestAttemptsAddedTogetherAreAllKept(t *testing.T) {
	path := filepath.Join(t.TempDir(), "ana.yaml")
	var adders sync.WaitGroup
	for i := range 20 {
		adders.Go(func() {
			if _, err := Add(path, Attempt{Exercise: fmt.Sprint("x", i)}, never); err != nil {
				t.Error(err)
			}
		})
	}
	adders.Wait()
	if f, err := read(path); err != nil || len(f.Attempts) != 20 {
		t.Errorf("%d attempts, %v", len(f.Attempts), err)
	}
}

func TestMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"I did them all.":                             "f:1:1: expected a hand-in",
		"%PDF\x00\x00\x00":                            "save it as UTF-8",
		strings.Repeat("#", maxFileSize+1):            "limit of 256 KB",
		"version: 2":                                  "f:1:10: this kafkasim reads version 1",
		"atempts: {}":                                 "did you mean attempts?",
		"student: [a]":                                "expected a name",
		"attempts:\n\tx: {}":                          "f:2:1: this line is indented with a tab",
		"attempts: [x]":                               "expected lines such as",
		"attempts: {}\n---\nattempts: {}":             "a second document",
		"attempts: {x: pass}":                         "expected settings such as",
		"attempts: {x: {passed: true}}":               `f:1:16: there is no setting "passed"`,
		"attempts: {x: {consumers=2}}":                "as in consumers: 2",
		"attempts: {x: {group.instance.id: {name}}}":  "put quotes round",
		"attempts: {x: {consumers: 1, consumers: 2}}": `f:1:30: duplicate key "consumers"`,
	} {
		f, err := Parse("f", []byte(text))
		if err == nil && len(f.Attempts) > 0 {
			err = f.Attempts[0].Err
		}
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.50q gave %v, want %q", text, err, want)
		}
	}
}

func TestAnAttemptThatOutlastsPatienceIsInvalid(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"ana.txt": "attempts: {long: {}}",
		"long.yaml": `{exercise: {goal: Wait., may-change: [consumers]}, duration: 90d, topics: {t: 1}, groups: {g: {topics: [t], consumers: 1}},
  steps: [{at: 0s, start: g}, {at: 90d, expect: {members: 1}}]}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	c, err := course.Open(dir, specfile.Options{})
	if err != nil {
		t.Fatal(err)
	}
	g, err := NewGrader(c, nil)
	if err != nil {
		t.Fatal(err)
	}
	g.Patience = 0
	sheet := &Sheet{Path: filepath.Join(dir, "ana.txt")}
	g.Grade(t.Context(), []*Sheet{sheet}, func(int) {})
	if sheet.Marks[0] != Invalid || !strings.Contains(fmt.Sprint(sheet.Problems), "still playing") {
		t.Errorf("the sheet is %+v", sheet)
	}
}
