package export

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// View is the part of the terminal UI that an export draws.
type View struct {
	Pane panes.ID
	// Group, if set, is the only one drawn.
	Group string
	// label, if set, is the title. Without one, the picture has no title.
	label string
	// end, if later than the scenario's, is where time axes end.
	end sim.Time
}

// size is in cells.
type size struct{ width, height int }

// bodySize leaves room for a title and a caption on a slide of 80 cells, whose
// letters are then as large as 19 points on the usual 7.5 inches.
var bodySize = size{80, 17}

// pageSize is for a page, which is read from close by.
var pageSize = size{96, 24}

// draw returns the view of a run as it stands, without the blank lines at its end.
func (v View) draw(run *engine.Run, room size) []paint.Line {
	sight, group := narrated(run)
	if v.Group != "" {
		group = v.Group
	}
	if names := run.GroupNames(); !slices.Contains(names, group) {
		group = ""
		if len(names) > 0 && v.Group == "" {
			group = names[0]
		}
	}
	frame := panes.NewFrame(run, group, max(run.Scenario().Duration, v.end), 0)
	frame.Parts = sight.Parts
	frame.Alone = v.Group != ""
	frame.Unchecked = true

	viewport := panes.Viewport{Pane: v.Pane}
	if v.Pane == panes.Picture && v.label == "" {
		lines, _ := viewport.Draw(frame, room.width, room.height, false)
		return trimmed(lines)
	}
	lines, note := viewport.Draw(frame, room.width, room.height-1, false)
	title := paint.Text(paint.Accent|paint.Bold, cmp.Or(v.label, v.Pane.Title()))
	if group != "" && v.label == "" {
		title = title.Add(paint.Dim, " of "+group)
	}
	return trimmed(append([]paint.Line{paint.Rule(paint.Faint, title, note, room.width)}, lines...))
}

// narrated returns what a lesson has put on the screen so far, and the group
// that it last spoke of.
func narrated(run *engine.Run) (sight spec.Sight, group string) {
	sight = run.Scenario().FirstSight()
	for _, step := range run.Scenario().Steps {
		say, ok := step.Action.(spec.Say)
		if !ok || step.At > run.Now() || step.Variant != "" && step.Variant != spec.BaseVariant {
			continue
		}
		sight = sight.After(say)
		if say.Group != "" {
			group = say.Group
		}
	}
	return sight, group
}

func trimmed(lines []paint.Line) []paint.Line {
	for len(lines) > 0 && strings.TrimSpace(lines[len(lines)-1].String()) == "" {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// render colours lines for white paper, and pads them to the widest.
func render(lines []paint.Line) string {
	width := bodySize.width
	for _, line := range lines {
		width = max(width, line.Width())
	}
	padded := make([]paint.Line, len(lines))
	for i, line := range lines {
		padded[i] = line.Fit(width)
	}
	return paint.NewTheme(false, false).Render(padded, width)
}
