package scenarios

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/report"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/catalog"
	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// TestBuiltin plays every built-in scenario in every variant, twice. The second
// run is asked questions on the way, which must change nothing.
func TestBuiltin(t *testing.T) {
	builtin, err := catalog.New(files)
	if err != nil || len(builtin) == 0 {
		t.Fatalf("%d scenarios, with error %v", len(builtin), err)
	}
	for _, entry := range builtin {
		t.Run(entry.FullName(), func(t *testing.T) {
			t.Parallel()
			if found, _ := builtin.Find(entry.FullName()); found.Path != entry.Path {
				t.Fatalf("%s has the same name", found.Path)
			}
			checkBuiltin(t, entry, load(t, entry, ""))
			for _, v := range load(t, entry, "").Variants {
				t.Run(v.Name, func(t *testing.T) { checkBuiltin(t, entry, load(t, entry, v.Name)) })
			}
		})
	}
}

func load(t *testing.T, entry catalog.Entry, variant string) *spec.Scenario {
	t.Helper()
	data, err := entry.Read()
	if err != nil {
		t.Fatal(err)
	}
	s, notices, err := loader.Request{Variant: variant}.Load(loader.Source{Name: entry.Path, Data: data})
	// Two workloads set workers for the sake of --set process.model, and are told that it
	// is idle. One recording is about a topic that is not declared.
	expected := 0
	if strings.HasPrefix(entry.FullName(), "workloads/ten-thousand-") || entry.FullName() == "recordings/kafkajs-missing-topic" {
		expected = 1
	}
	if err != nil || len(notices) != expected {
		t.Fatalf("error %v, notices %v", err, notices)
	}
	if entry.Kind == catalog.Workload {
		// The benchmarks play these to the end.
		s.Duration = min(s.Duration, 15*time.Second)
	}
	return s
}

func checkBuiltin(t *testing.T, entry catalog.Entry, s *spec.Scenario) {
	first, r := jsonLines(t, s, false)
	if second, _ := jsonLines(t, s, true); !bytes.Equal(first, second) {
		t.Error("two runs differ")
	}
	// An exercise starts out failing.
	if entry.Kind != catalog.Exercise {
		for _, f := range r.Failures() {
			t.Error(f)
		}
	}
	checkLines(t, first)
}

func jsonLines(t *testing.T, s *spec.Scenario, keep bool) ([]byte, *engine.Run) {
	t.Helper()
	var out bytes.Buffer
	var r *engine.Run
	reporter := report.JSONLines(&out)
	r = engine.New(s, engine.Options{Keep: keep, OnEvent: func(e *trace.Event) { reporter.Event(r, e) }})
	for part := range time.Duration(3) {
		if err := r.Play(t.Context(), s.Duration-s.Duration/3*(2-part)); err != nil {
			t.Fatal(err)
		}
		if keep {
			askWhy(t, r)
		}
	}
	reporter.End(r)
	return out.Bytes(), r
}

// askWhy asks about each group, and its first few consumers and partitions.
func askWhy(t *testing.T, r *engine.Run) {
	t.Helper()
	check := func(x view.Explanation, err error) {
		t.Helper()
		if err != nil || x.Answer == "" || strings.Contains(x.Answer, "%!") || strings.Contains(x.Answer, sim.Span(sim.Never).String()) {
			t.Errorf("at %v the answer is %q, with error %v", r.Now(), x.Answer, err)
		}
	}
	for _, name := range r.GroupNames() {
		g := r.Group(name)
		check(r.Why().Group(t.Context(), name))
		for _, c := range g.Consumers[:min(len(g.Consumers), 3)] {
			check(r.Why().Consumer(t.Context(), c.Name))
		}
		for _, p := range g.Partitions[:min(len(g.Partitions), 3)] {
			check(r.Why().Partition(t.Context(), name, p.TopicPartition))
		}
	}
}

// housekeeping is what a broker or an autoscaler does by itself, on a timer.
var housekeeping = map[trace.Kind]bool{
	trace.RecordsDeleted: true, trace.Compacted: true, trace.OffsetsExpired: true, trace.GroupDeleted: true, trace.LeaderMoved: true,
	trace.Scaled: true,
}

func checkLines(t *testing.T, output []byte) {
	t.Helper()
	seen, last := map[int64]bool{}, 0.0
	for line := range bytes.Lines(output) {
		var e struct {
			T          float64
			ID, Cause  int64
			Event      trace.Kind
			Step, Text string
		}
		if err := json.Unmarshal(line, &e); err != nil {
			t.Fatalf("%v: %s", err, line)
		}
		switch {
		case e.T < last:
			t.Fatalf("time goes back: %s", line)
		case e.Event == "summary":
		case e.Text == "" || strings.Contains(e.Text, "%!"):
			t.Fatalf("bad text: %s", line)
		case e.Cause != 0 && !seen[e.Cause]:
			t.Fatalf("the cause is not an earlier line: %s", line)
		case e.Cause == 0 && e.Step == "" && !housekeeping[e.Event]:
			t.Fatalf("no cause: %s", line)
		}
		seen[e.ID], last = true, e.T
	}
}
