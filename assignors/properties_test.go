package assignors_test

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/assignors/assignortest"
	"github.com/kafkasim/kafkasim/internal/assignor/invariant"
)

// promises lists what each assignor offers beyond the required invariants:
// always, and when all members subscribe to the same topics.
var promises = map[string]struct{ always, sameTopics string }{
	"range":              {sameTopics: "co-partitioned"},
	"roundrobin":         {sameTopics: "balanced"},
	"sticky":             {always: "balanced", sameTopics: "sticky"},
	"cooperative-sticky": {always: "balanced", sameTopics: "sticky"},
	"uniform":            {always: "balanced", sameTopics: "sticky"},
	"server-range":       {sameTopics: "co-partitioned"},
}

func promised(a assignors.Assignor, i assignortest.Invariant) invariant.Verdict {
	switch name := i.Name(); {
	case name == promises[a.Name()].always, invariant.IsRequired(i, a):
		return invariant.Holds
	case name == promises[a.Name()].sameTopics:
		return invariant.HoldsWithSameTopics
	}
	return invariant.Broken
}

func TestPromisesAreKept(t *testing.T) {
	for _, a := range assignors.Builtin() {
		t.Run(a.Name(), func(t *testing.T) {
			rapid.Check(t, func(t *rapid.T) {
				for _, h := range []assignortest.History{
					assignortest.Histories().Draw(t, "history"),
					{Start: assignortest.Groups().Draw(t, "group")},
				} {
					for _, i := range assignortest.Invariants() {
						switch promised(a, i) {
						case invariant.Broken:
							continue
						case invariant.HoldsWithSameTopics:
							i = i.WithSameTopics()
						}
						if err := i.Check(a, h); err != nil {
							t.Fatal(err)
						}
					}
				}
			})
		})
	}
}

// Whatever an assignor does not promise, some small history breaks.
func TestPromisesAreExact(t *testing.T) {
	for _, a := range assignors.Builtin() {
		findings, _ := invariant.Search(a, invariant.All(), invariant.DefaultSize)
		for _, f := range findings {
			if want := promised(a, f.Invariant); f.Verdict != want {
				t.Errorf("%s, %s: found %s, want %s\n%v", a.Name(), f.Invariant.Name(), f.Verdict, want, f.Smallest)
			}
		}
	}
}

func TestAnswersAreSortedAndCoverEveryMember(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := assignortest.Groups().Draw(t, "group")
		for _, a := range assignors.Builtin() {
			answer := a.Assign(g)
			for _, m := range g.Members {
				if partitions, ok := answer[m.ID]; !ok || !slices.IsSortedFunc(partitions, assignors.TopicPartition.Compare) {
					t.Fatalf("%s gives %s %v (listed: %t)", a.Name(), m.ID, partitions, ok)
				}
			}
		}
	})
}
