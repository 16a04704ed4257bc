package engine

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

func eventful(t *testing.T) *spec.Scenario {
	t.Helper()
	return billing(t, "90s", "config: {auto.offset.reset: earliest, session.timeout.ms: 10000}\nprocess: {time: 20ms, jitter: 10ms, restart-after: 2s}",
		"at: 0s, produce: {topic: orders, rate: 30, keys: 9}",
		"at: 0s, start: [a, b]",
		"at: 12.5s, crash: b",
		"at: 30s, add-consumer: {group: billing, name: d}",
		"at: 40s, freeze: {consumer: a, for: 15s}",
		"at: 60s, roll: {consumer: billing, down: 1s, wait: 4s}",
		"at: 80s, expect: {happened: {event: member-expired, times: 2}}")
}

func TestObserversAndCutsChangeNothing(t *testing.T) {
	s := eventful(t)
	var events []*trace.Event
	plain := New(s, Options{OnEvent: func(e *trace.Event) { events = append(events, e) }})
	plain.AdvanceTo(sim.Never)

	watched, cuts := New(s, Options{Keep: true, Records: true}), sim.NewRand(1, "cuts")
	for watched.Now() < s.Duration {
		// Half of the cuts fall exactly on an instant at which something happens.
		watched.AdvanceTo(min(watched.NextActivity(), s.Duration))
		watched.AdvanceTo(watched.Now() + time.Duration(cuts.Int64N(int64(time.Second))))
		watched.Snapshot()
		watched.History("billing")
		watched.Messages("billing")
		watched.Fates("billing", 0)
	}
	wantLines(t, transcript(watched.Events()), transcript(events)...)
	if got, want := watched.Group("billing").Totals, plain.Group("billing").Totals; !reflect.DeepEqual(got, want) || want.Duplicates == 0 {
		t.Errorf("totals are %+v, want %+v with some duplicates", got, want)
	}
}

func TestInsertedStepsPlayAsIfWritten(t *testing.T) {
	whole := eventful(t)
	bare := *whole
	bare.Steps = whole.Steps[:2]
	r := New(&bare, Options{Keep: true})
	for _, step := range whole.Steps[2:] {
		r.AdvanceTo(step.At - time.Millisecond)
		r.Insert(step)
	}
	r.AdvanceTo(whole.Duration)
	wantLines(t, transcript(r.Events()), transcript(play(t, whole).Events())...)
	if !reflect.DeepEqual(r.Scenario(), whole) || len(bare.Steps) != 2 {
		t.Error("Insert should give the whole scenario, and leave the first one alone")
	}
	if failures := r.Failures(); len(failures) > 0 || r.Checks() != 1 {
		t.Errorf("%d checks, with failures %v", r.Checks(), failures)
	}
}

func TestTheLastInstantHasOnlySteps(t *testing.T) {
	r := play(t, billing(t, "10s", "", "at: 0s, produce: {topic: orders, rate: 10}", "at: 10s, expect: {log_end: 100}"))
	var end int64
	for _, p := range r.Group("billing").Partitions {
		end += p.End
	}
	if end != 100 || r.Checks() != 1 || len(r.Failures()) > 0 || r.NextActivity() != sim.Never {
		t.Errorf("%d records, %d checks, failures %v, next activity %v", end, r.Checks(), r.Failures(), r.NextActivity())
	}
}

func TestOnlyTheBaseVariantsStepsRun(t *testing.T) {
	s := billing(t, "1s", "", "at: 0s, say: all", "at: 0s, say: base", "at: 0s, say: other")
	s.Steps = slices.Clone(s.Steps)
	s.Steps[1].Variant, s.Steps[2].Variant = spec.BaseVariant, "other"
	wantLines(t, told(only(play(t, s), trace.Narration)), "0s all", "0s base")
}
