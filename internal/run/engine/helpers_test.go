package engine

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// billing is a scenario of three consumers on four partitions. The extra lines
// go into the group.
func billing(t *testing.T, duration, extra string, steps ...string) *spec.Scenario {
	t.Helper()
	text := fmt.Sprintf(`duration: %s
topics: {orders: {partitions: 4}}
groups:
  billing:
    topics: [orders]
    consumers: [a, b, c]
    %s
steps:
  - {%s}
`, duration, strings.ReplaceAll(extra, "\n", "\n    "), strings.Join(steps, "}\n  - {"))
	s, _, err := specfile.Parse("test.yaml", []byte(text), specfile.Options{Assignors: []string{"own"}})
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func play(t *testing.T, s *spec.Scenario) *Run {
	t.Helper()
	r := New(s, Options{Keep: true})
	if err := r.Play(t.Context(), s.Duration); err != nil {
		t.Fatal(err)
	}
	return r
}

func only(r *Run, kinds ...trace.Kind) []*trace.Event {
	return slices.DeleteFunc(slices.Clone(r.Events()), func(e *trace.Event) bool { return !slices.Contains(kinds, e.Kind) })
}

// told writes events as "TIME TEXT", to the tenth of a second.
func told(events []*trace.Event) []string {
	var lines []string
	for _, e := range events {
		lines = append(lines, fmt.Sprintf("%v %s", e.At.Truncate(100*time.Millisecond), e.Text))
	}
	return lines
}

// transcript writes events in full, but for those about single records.
func transcript(events []*trace.Event) []string {
	var lines []string
	for _, e := range events {
		if !e.Kind.PerRecord() {
			lines = append(lines, fmt.Sprintf("%v %d<%d %s %s", e.At, e.ID, e.Cause, e.Kind, e.Text))
		}
	}
	return lines
}

func wantLines(t *testing.T, got []string, want ...string) {
	t.Helper()
	if !slices.Equal(got, want) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
