package spec

import "slices"

// Picture is what narration calls the main view, as if it were a pane.
const Picture Pane = "picture"

// Views lists what narration can point at: the picture, then the panes.
func Views() []Pane { return append([]Pane{Picture}, Panes...) }

// Showable lists all that a lesson can show or hide: the parts, then the views.
func Showable() []Part {
	all := slices.Clone(Parts)
	for _, view := range Views() {
		all = append(all, Part(view))
	}
	return all
}

// Sight is what a scenario's narration has put on the screen so far.
type Sight struct {
	Parts PartSet
	// Kept holds the views that stay on screen, in the order of their coming.
	Kept []Pane
	// Pointed is the view that was last pointed at, if any.
	Pointed Pane
	// NoPicture is set while the picture is put away, to leave the room to panes.
	NoPicture bool
}

// FirstSight returns what is on the screen before any narration.
func (s *Scenario) FirstSight() Sight {
	if s.Lesson == nil || len(s.Lesson.Show) == 0 {
		return Sight{}
	}
	return Sight{Parts: PartSet{}}.After(Say{Show: s.Lesson.Show})
}

// After returns the sight once something has been said.
func (s Sight) After(say Say) Sight {
	next := Sight{Parts: PartSet{}, Pointed: s.Pointed}
	for _, part := range Parts {
		if slices.Contains(say.Show, part) || s.Parts.Has(part) && !slices.Contains(say.Hide, part) {
			next.Parts[part] = true
		}
	}
	if len(next.Parts) == len(Parts) {
		next.Parts = nil
	}
	hidden := func(view Pane) bool { return slices.Contains(say.Hide, Part(view)) }
	next.Kept = slices.DeleteFunc(slices.Clone(s.Kept), hidden)
	for _, name := range say.Show {
		if !slices.Contains(Parts, name) && !slices.Contains(next.Kept, Pane(name)) {
			next.Kept = append(next.Kept, Pane(name))
		}
	}
	back := say.Pane == Picture || slices.Contains(say.Show, Part(Picture))
	next.NoPicture = (s.NoPicture || hidden(Picture)) && !back
	if say.Pane != "" || hidden(s.Pointed) {
		next.Pointed = say.Pane
	}
	return next
}
