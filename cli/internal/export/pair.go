package export

import (
	"cmp"
	"io"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/screen/paint"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
)

// Side is one run of a Pair. It needs Options.Keep.
type Side struct {
	Label string
	Run   *engine.Run
}

// Pair is two runs, for a slide that shows what a change did.
type Pair struct {
	Before, After Side
	// Pane is drawn for both. The picture stands side by side, and any other
	// pane one above the other, so that their times line up.
	Pane panes.ID
	// Measures are the totals to show. With OnlyDiffering, just the first few
	// of them that differ are.
	Measures      []view.Measure
	OnlyDiffering bool
}

// WriteSlide draws the two runs as they stand, above their totals.
func (p Pair) WriteSlide(w io.Writer) error {
	const gap = 3
	group := p.group()
	end := max(p.Before.Run.Now(), p.After.Run.Now())
	draw := func(s Side, room size) []paint.Line {
		lines := View{Pane: p.Pane, Group: group, label: s.Label, end: end}.draw(s.Run, room)
		// A group that has died would otherwise look good: no repeats, few rebalances.
		if g, ok := s.group(group); ok && g.Casualties() != "" {
			return slices.Insert(lines, 1, paint.Paragraphs(paint.Bad, " "+g.Casualties(), room.width)...)
		}
		return lines
	}
	var body []paint.Line
	if p.Pane == panes.Picture {
		half := size{48, 19}
		body = paint.Beside(draw(p.Before, half), half.width, paint.Repeat(paint.Plain, ' ', gap), draw(p.After, half))
	} else {
		half := size{bodySize.width, 12}
		body = slices.Concat(draw(p.Before, half), []paint.Line{nil}, draw(p.After, half))
	}
	body = slices.Concat(body, []paint.Line{nil}, p.totals(group))
	return writeSlide(w, titleOf(p.Before.Run.Scenario()), end, body)
}

// group picks the first that both runs have and in which they differ, or else
// leaves each run to its own first.
func (p Pair) group() string {
	for _, name := range p.Before.Run.GroupNames() {
		if slices.Contains(p.After.Run.GroupNames(), name) && slices.ContainsFunc(p.changes(name), change.differs) {
			return name
		}
	}
	return ""
}

type change struct{ name, before, after string }

func (c change) differs() bool { return c.before != c.after }

func (p Pair) changes(group string) []change {
	before, after := p.Before.values(group, p.Measures), p.After.values(group, p.Measures)
	changes := make([]change, len(p.Measures))
	for i, m := range p.Measures {
		changes[i] = change{strings.ReplaceAll(strings.TrimSuffix(m.Name, "_ms"), "_", " "), before[i], after[i]}
	}
	return changes
}

// group looks at the group of a name, or with none at the run's first.
func (s Side) group(name string) (view.Group, bool) {
	names := s.Run.GroupNames()
	if len(names) == 0 {
		return view.Group{}, false
	}
	return s.Run.Group(cmp.Or(name, names[0])), true
}

func (s Side) values(group string, measures []view.Measure) []string {
	values := slices.Repeat([]string{"-"}, len(measures))
	g, ok := s.group(group)
	if !ok {
		return values
	}
	for i, m := range measures {
		if value, ok := m.OfGroup(&g); ok {
			values[i] = m.Unit.Format(value)
		}
	}
	return values
}

// totals lays out the changes in two columns: "duplicates  120 → 0".
func (p Pair) totals(group string) []paint.Line {
	const most, nameWidth = 4, 19
	changes := p.changes(group)
	if p.OnlyDiffering {
		changes = slices.DeleteFunc(changes, func(c change) bool { return !c.differs() })
		changes = changes[:min(len(changes), most)]
	}
	var lines []paint.Line
	if len(p.Before.Run.GroupNames()) > 1 {
		lines = append(lines, paint.Text(paint.Dim, " In group "+cmp.Or(group, p.Before.Run.GroupNames()[0])+":"))
	}
	if len(changes) == 0 {
		return append(lines, paint.Text(paint.Dim, " The main totals are the same in both."))
	}
	for row := range slices.Chunk(changes, 2) {
		var line paint.Line
		for column, c := range row {
			name := paint.Text(paint.Dim, " "+c.name)
			line = line.Fit(max(column*bodySize.width/2, line.Width())).Join(name.Fit(max(nameWidth, name.Width()+1)))
			line = line.Add(paint.Bold, c.before).Add(paint.Dim, " → ").Add(paint.Bold, c.after)
		}
		lines = append(lines, line)
	}
	return lines
}
