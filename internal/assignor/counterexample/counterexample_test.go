package counterexample

import (
	"testing"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
	"github.com/kafkasim/kafkasim/internal/assignor/invariant"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// playsAsTold writes the scenario to text, reads it back and plays it.
func playsAsTold(t *testing.T, v *invariant.Violation, own ...assignors.Assignor) {
	t.Helper()
	text := specfile.Encode(Scenario(v, own))
	s, _, err := specfile.Parse("counterexample.yaml", text, specfile.Options{Assignors: engine.CustomNames(own)})
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	run := engine.New(s, engine.Options{Assignors: own})
	run.AdvanceTo(s.Duration)
	if run.Err() != nil || run.Checks() < len(v.Played) || len(run.Failures()) > 0 {
		t.Errorf("%d checks, failures %v, error %v\n%s", run.Checks(), run.Failures(), run.Err(), text)
	}
}

func TestEveryCounterexamplePlays(t *testing.T) {
	for _, a := range engine.Assignors(nil) {
		t.Run(a.Name(), func(t *testing.T) {
			t.Parallel()
			findings, _ := invariant.Search(a, invariant.All(), invariant.DefaultSize)
			played := 0
			for _, f := range findings {
				if f.Smallest != nil {
					playsAsTold(t, f.Smallest)
					played++
				}
			}
			if played == 0 {
				t.Error("no counterexample was found")
			}
		})
	}
}

func TestLeavingAndGrowthPlay(t *testing.T) {
	h := history.History{
		Start: assignors.Group{Topics: map[string]int{"orders": 2}, Members: []assignors.Member{
			{ID: "a", Topics: []string{"orders"}}, {ID: "b", Topics: []string{"orders"}},
		}},
		Changes: []history.Change{history.Grow{Topic: "orders", To: 3}, history.Leave{ID: "a"}},
	}
	a := assignors.Range()
	playsAsTold(t, &invariant.Violation{Assignor: a, Invariant: invariant.Sticky, History: h, Played: history.Play(a, h)})
}

// renamed stands for a user's assignor.
type renamed struct{ assignors.Assignor }

func (renamed) Name() string { return "mine" }

func TestAUsersAssignorPlaysUnderEachProtocol(t *testing.T) {
	for _, builtin := range []assignors.Assignor{assignors.Sticky(), assignors.CooperativeSticky(), assignors.Uniform()} {
		mine := renamed{builtin}
		findings, _ := invariant.Search(mine, []invariant.Invariant{invariant.CoPartitioned}, 6)
		playsAsTold(t, findings[0].Smallest, mine)
	}
}
