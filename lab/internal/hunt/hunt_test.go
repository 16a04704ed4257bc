package hunt

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/verify"
)

const scenario = `duration: 60s
topics: {t: 2}
groups:
  g: {topics: [t], consumers: [a, b, c]}
steps:
  - {at: 0s, start: a}
  - {at: 8s, start: b}
  - {at: 14s, pause: a}
  - {at: 15s, stall: {consumer: a, for: 1s}}
  - {at: 40s, start: c}
`

func newCase(t *testing.T) *Case {
	t.Helper()
	c, err := New(t.Context(), filepath.Join(t.TempDir(), "new", "x.yaml"), []byte(scenario), "4.3.1")
	if err != nil {
		t.Fatal(err)
	}
	c.Least, c.Most = 1, 3
	return c
}

// standIn plays the part of Kafka: the simulation, but for an exception at each stall, if it is given one.
func standIn(t *testing.T, s *spec.Scenario, exception trace.Event) (run verify.Run) {
	t.Helper()
	simulation := engine.New(s, engine.Options{OnEvent: func(e *trace.Event) {
		run.Events = append(run.Events, *e)
		if e.Kind == trace.Stalled {
			exception.At = e.At
			run.Events = append(run.Events, exception)
		}
	}})
	if err := simulation.Play(t.Context(), s.Duration); err != nil {
		t.Fatal(err)
	}
	return run
}

var (
	same    = trace.Event{}
	oneWay  = trace.Event{Kind: trace.Error, Consumer: "a", Error: "OneException"}
	another = trace.Event{Kind: trace.Error, Consumer: "a", Error: "AnotherException"}
)

func TestVerdicts(t *testing.T) {
	for _, want := range []struct {
		runs    []trace.Event
		verdict Verdict
		wanted  int
	}{
		{nil, Unrecorded, 1},
		{[]trace.Event{same}, Match, 0},
		{[]trace.Event{oneWay}, Unconfirmed, 1},
		{[]trace.Event{oneWay, oneWay}, Fault, 1},
		{[]trace.Event{oneWay, oneWay, oneWay}, Fault, 0},
		{[]trace.Event{oneWay, another}, Race, 0},
		{[]trace.Event{oneWay, same}, MatchedRace, 0},
	} {
		c := newCase(t)
		for _, exception := range want.runs {
			if err := c.Add(t.Context(), standIn(t, c.Scenario(), exception)); err != nil {
				t.Fatal(err)
			}
		}
		if c.Verdict() != want.verdict || c.Wanted() != want.wanted {
			t.Errorf("got %s, wanting %d runs; want %s, wanting %d", c.Verdict(), c.Wanted(), want.verdict, want.wanted)
		}
		if len(want.runs) == 0 {
			continue
		}
		saved, err := Open(t.Context(), c.path)
		if err != nil || saved.Verdict() != want.verdict || saved.Recording.Runs() != len(want.runs) {
			t.Errorf("the saved %s does not read back: %v", want.verdict, err)
		}
	}
}

func TestRacesCountNeitherWay(t *testing.T) {
	got := Tally{Match: 6, Fault: 1, Unconfirmed: 1, Race: 5, MatchedRace: 7}.String()
	if !strings.Contains(got, "Recorded: 20.") || !strings.Contains(got, "Of the other 8, 6 match (75.0%)") {
		t.Error(got)
	}
}

func TestShrinkKeepsOnlyWhatTheDifferenceNeeds(t *testing.T) {
	play := func(cases []*Case) error {
		for _, c := range cases {
			if err := c.Add(t.Context(), standIn(t, c.Scenario(), oneWay)); err != nil {
				return err
			}
		}
		return nil
	}
	c := newCase(t)
	if err := play([]*Case{c}); err != nil {
		t.Fatal(err)
	}
	small, err := Shrink(t.Context(), c, t.TempDir(), play)
	if err != nil {
		t.Fatal(err)
	}
	var verbs []spec.Verb
	for _, step := range small.Scenario().Steps {
		verbs = append(verbs, step.Action.Verb())
	}
	if !slices.Equal(verbs, []spec.Verb{"start", "stall"}) || small.Scenario().Duration != 19*time.Second {
		t.Errorf("got %v in %v", verbs, small.Scenario().Duration)
	}
}

func TestACloseCallIsToldFromAMissingRule(t *testing.T) {
	// Whether b joins before or after a's heartbeat at 6 s moves the rebalance by 3 s.
	closeCall := func(joinOnKafka string, exception trace.Event) bool {
		build := func(join string) *Case {
			c, err := New(t.Context(), filepath.Join(t.TempDir(), "x.yaml"), []byte(strings.Replace(scenario, "at: 8s", "at: "+join, 1)), "4.3.1")
			if err != nil {
				t.Fatal(err)
			}
			return c
		}
		c := build("5990ms")
		if err := c.Add(t.Context(), standIn(t, build(joinOnKafka).Scenario(), exception)); err != nil || c.Verdict() != Unconfirmed {
			t.Fatalf("the verdict is %s (%v)", c.Verdict(), err)
		}
		is, err := c.IsCloseCall(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		return is
	}
	if !closeCall("6020ms", same) {
		t.Error("30 ms make no close call")
	}
	if closeCall("5990ms", oneWay) {
		t.Error("an exception is a close call")
	}
}
