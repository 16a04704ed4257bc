package spec

import (
	"slices"
	"testing"
)

func TestALessonBringsPartsInAndPutsThemAway(t *testing.T) {
	if parts := (&Scenario{Lesson: &Lesson{}}).FirstSight().After(Say{}).Parts; parts != nil {
		t.Errorf("a lesson without show shows only %v", parts)
	}
	first := (&Scenario{Lesson: &Lesson{Show: []Part{PartCommit, "charts"}}}).FirstSight()
	second := first.After(Say{Show: []Part{PartLag, "events", "charts"}, Hide: []Part{PartCommit}, Pane: "members"}).After(Say{})
	third := second.After(Say{Hide: []Part{"charts", "members"}})
	for i, want := range []struct {
		sight       Sight
		commit, lag bool
		kept        []Pane
		pointed     Pane
	}{
		{first, true, false, []Pane{"charts"}, ""},
		{second, false, true, []Pane{"charts", "events"}, "members"},
		{third, false, true, []Pane{"events"}, ""},
	} {
		s := want.sight
		if s.Parts.Has(PartCommit) != want.commit || s.Parts.Has(PartLag) != want.lag || !slices.Equal(s.Kept, want.kept) || s.Pointed != want.pointed {
			t.Errorf("sight %d is %+v", i+1, s)
		}
	}
}
