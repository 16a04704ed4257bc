package specfile

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// numberedLines repeats a format, which takes one number, from 0 up.
func numberedLines(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

// What is left unread must not be reported as undeclared.
func TestEntriesPastALimit(t *testing.T) {
	const head = "duration: 1m\ntopics: {o: 1}\n"
	for _, c := range []struct{ text, want string }{
		{"duration: 1m\nsteps: [{at: 0s, produce: {topic: t100009, count: 1}}]\ntopics:\n" + numberedLines("  t%d: 1\n", 100_010),
			"100004:3: the scenario is past the limit of 100,000 partitions"},
		{head + "groups:\n  g: {topics: [" + numberedLines("t%d, ", 100_010) + "]}", "4:3: the scenario is past the limit of 100,000 partitions"},
		{head + "steps: [{at: 0s, start: g5009}]\ngroups:\n" + numberedLines("  g%d: {topics: o}\n", 5010), "5005:3: the scenario is past the limit of 5,000 groups"},
		{head + "steps: [{at: 0s, start: c5009}]\ngroups:\n  g:\n    topics: o\n    consumers:\n" + numberedLines("    - c%d\n", 5010),
			"8:5: the scenario is past the limit of 5,000 consumers"},
		{head + "groups: {g: {topics: o}}\nsteps:\n" + numberedLines("- {at: 0s, add-consumer: {group: g, name: c%d}}\n", 10_010) + "- {at: 1s, stop: c10009}",
			"5005:43: the scenario is past the limit of 5,000 consumers"},
		{head + "steps:\n" + numberedLines("- {at: 0s, add-group: {group: g%d, topics: o, consumers: []}}\n", 5000) +
			"- {at: 0s, console-consumer: {name: c, topic: o}}\n- {at: 0s, add-group: {group: last, topics: o, consumers: []}}",
			"5005:31: the scenario is past the limit of 5,000 groups"},
		{head + "steps: [{at: 0s, say: hi, variant: v29}]\nvariants:\n" + numberedLines("  v%d: {seed: 2}\n", 30), "5:3: the scenario is past the limit of 20 variants"},
	} {
		_, _, err := Parse("f.yaml", []byte(c.text), Options{})
		if problems, _ := errors.AsType[Problems](err); len(problems) != 1 || !strings.HasPrefix(err.Error(), "f.yaml:"+c.want) {
			t.Errorf("want one error with %q, got: %v", c.want, err)
		}
	}
}

// Steps of one kind share a form, which must carry nothing from one to the next.
func TestStepsAreReadAlikeInAnyOrder(t *testing.T) {
	d := newDecoder("f.yaml", Options{})
	steps := slices.Collect(d.load(everything(t)).get("steps").items())
	for _, n := range slices.Concat(steps, steps) {
		var shared, fresh spec.Step
		stepForm(&shared).read(d, n)
		stepForm(&fresh).read(newDecoder("f.yaml", Options{}), n)
		if shared.Action == nil || !reflect.DeepEqual(shared, fresh) {
			t.Errorf("got %+v, want %+v", shared, fresh)
		}
	}
}

func TestSortStepsIsStable(t *testing.T) {
	steps := make([]spec.Step, 500)
	for i := range steps {
		steps[i] = spec.Step{At: time.Duration(i * i % 37), Pos: spec.Position{Line: i}}
	}
	want := slices.SortedStableFunc(slices.Values(steps), func(a, b spec.Step) int { return int(a.At - b.At) })
	if sortSteps(steps); !slices.Equal(steps, want) {
		t.Errorf("got %v", steps)
	}
}

func TestALongLineIsCutRoundTheError(t *testing.T) {
	long := strings.Repeat("é", 500)
	_, _, err := Parse("f.yaml", []byte("{title: "+long+", duration: 1y, about: "+long+"}"), Options{})
	want := "f.yaml:1:521: duration: 1y is past the limit of 90 days\n  ..." + long[:2*78] + ", duration: 1y, about: " + long[:2*79] + "...\n" + strings.Repeat(" ", 95) + "^"
	if err == nil || err.Error() != want {
		t.Errorf("got\n%v\nwant\n%s", err, want)
	}
}
