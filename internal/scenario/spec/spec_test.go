package spec

import (
	"reflect"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
)

func TestCommitMode(t *testing.T) {
	off := config.Properties{"enable.auto.commit": "false"}
	for _, c := range []struct {
		Settings
		mode CommitMode
		auto bool
	}{
		{Settings{}, CommitAuto, true},
		{Settings{Config: off}, CommitAfterBatch, false},
		{Settings{Process: ProcessKeys{"model": "poll-partitions"}}, CommitAuto, true},
		{Settings{Config: off, Process: ProcessKeys{"model": "keys"}}, CommitCompleted, false},
		{Settings{Process: ProcessKeys{"model": "keys", "commit": "auto"}}, CommitAuto, true},
		{Settings{Process: ProcessKeys{"commit": "never"}}, CommitNever, false},
	} {
		if mode, auto := NewProcess(c.Settings, "a").Commit, c.Consumer("a", "g").AutoCommit; mode != c.mode || auto != c.auto {
			t.Errorf("%+v gives %s, and auto-commit %v", c.Settings, mode, auto)
		}
	}
}

func TestRosterAppliesChangesInOrder(t *testing.T) {
	own := Settings{Config: config.Properties{"x": "own", "y": "own"}}
	r := NewRoster(&Scenario{Groups: []Group{{Name: "g", Consumers: []Consumer{{Name: "a"}, {Name: "b", Settings: own}, {Name: "c"}}}}})
	for _, action := range []Action{
		Configure{Who{"g"}, Change{Config: config.Properties{"x": "1", "z": "1"}}},
		Configure{Who{"b"}, Change{RemoveConfig: []string{"y", "z"}}},
		Start{Who{"c"}},
		Configure{Who{"g"}, Change{Config: config.Properties{"x": "2"}}},
	} {
		r.Apply(Step{Action: action})
	}
	a, b, c := r.Members[0], r.Members[1], r.Members[2]
	got := []config.Properties{a.Settings().Config, b.Settings().Config, c.Settings().Config, c.Running.Config}
	want := []config.Properties{{"x": "2", "z": "1"}, {"x": "2"}, {"x": "2", "z": "1"}, {"x": "1", "z": "1"}}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryProcessKeyIsHonoured(t *testing.T) {
	for _, s := range ProcessTable.Settings {
		candidates := append([]string{"7s", "7", "7%", "true"}, s.Choices...)
		if s.Type == config.Rules {
			continue // They are not text.
		}
		honoured := false
		for _, text := range candidates {
			value, _, err := s.Normalize(text, nil)
			honoured = honoured || err == nil && !reflect.DeepEqual(NewProcess(Settings{Process: ProcessKeys{s.Name: value}}, "a"), NewProcess(Settings{}, "a"))
		}
		if !honoured {
			t.Errorf("%s changes nothing", s.Name)
		}
	}
	if p := NewProcess(Settings{}, "a"); p.Workers != 16 || p.Retries >= 0 || p.TransactionalID != "a" || p.PollTimeout != 100*time.Millisecond {
		t.Errorf("the defaults are %+v", p)
	}
}

func TestWithUndoesChangeFrom(t *testing.T) {
	before := Settings{Config: config.Properties{"a": "1", "b": "2"}, Process: ProcessKeys{"time": "1s"}}
	after := Settings{Config: config.Properties{"b": "3", "c": ""}}
	if got := before.With(after.ChangeFrom(before)); !reflect.DeepEqual(got, after) || len(before.Config) != 2 || len(before.Process) != 1 {
		t.Errorf("got %+v from %+v", got, before)
	}
}

func TestProductions(t *testing.T) {
	const s = time.Second
	scenario := &Scenario{Duration: 100 * s, Steps: []Step{
		{Action: Produce{Topic: "a", Count: 7}},
		{Action: Produce{Topic: "a", Rate: 10}},
		{Action: Produce{Topic: "b", Name: "n", Rate: 10, RampTo: 30, RampOver: 10 * s}},
		{Action: Produce{Topic: "b", Count: 5, Every: 10 * s, For: 25 * s}},
		{At: 20 * s, Action: Produce{Topic: "b", Name: "n", Rate: 1, Count: 50}},
		{At: 30 * s, Action: StopProducing{Name: "a"}},
		{At: 101 * s, Action: Produce{Topic: "a", Count: 1}},
	}}
	var got []float64
	for _, p := range scenario.Productions() {
		got = append(got, p.Records())
	}
	if want := []float64{7, 300, 500, 15, 50}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
