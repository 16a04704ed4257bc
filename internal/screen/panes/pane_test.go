package panes

import (
	"slices"
	"testing"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

func TestNarrationCanPointAtEveryPaneAndNoOther(t *testing.T) {
	var names []spec.Pane
	for i, p := range table {
		if p.title == "" || p.short == "" || p.content == nil {
			t.Errorf("pane %d has no whole row in the table", i)
		}
		names = append(names, ID(i).Name())
	}
	if !slices.Equal(names, append(slices.Clone(spec.Panes), spec.Picture)) {
		t.Errorf("the panes are %v, but scenario files accept %v", names, spec.Views())
	}
}
