package compare

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/texttable"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// Headlines returns the measures that a table shows unasked, the most telling first.
func Headlines() []view.Measure {
	measures := slices.DeleteFunc(Totals(), func(m view.Measure) bool { return m.Headline == 0 })
	slices.SortFunc(measures, func(a, b view.Measure) int { return a.Headline - b.Headline })
	return measures
}

const barCells = 12

// Style says how to draw a table.
type Style struct {
	// Measures are the columns, and the first gets the bars. If there are none,
	// the table shows those that differ, as many as fit in Width.
	Measures []view.Measure
	Width    int
	ASCII    bool
}

// WriteText writes a table with bars for each group.
func (c *Comparison) WriteText(w io.Writer, style Style) error {
	rows, groups := c.played()
	// Groups whose tables are alike share one.
	var tables []string
	sharing := map[string][]string{}
	for _, name := range groups {
		text := table{c, rows, name, style}.String()
		if sharing[text] == nil {
			tables = append(tables, text)
		}
		sharing[text] = append(sharing[text], safetext.Clean(name))
	}
	for i, text := range tables {
		if names := sharing[text]; len(names) > 1 {
			tables[i] = wording.Wrap("Groups "+wording.List(names, "and")+", alike", style.Width) + "\n" + text
		} else if names[0] != soleGroup {
			tables[i] = "Group " + names[0] + "\n" + text
		}
	}
	text := strings.Join(tables, "\n")
	_, err := io.WriteString(w, text+legend(text, style.Width))
	return err
}

// legend explains those of the terser headings that the tables use.
func legend(tables string, width int) (text string) {
	for _, m := range Headlines() {
		if m.Legend != "" && slices.Contains(strings.Fields(tables), heading(m)) {
			text += wording.Wrap(heading(m)+": "+m.Legend, width) + "\n"
		}
	}
	if text == "" {
		return ""
	}
	return "\n" + text
}

type table struct {
	*Comparison
	played []row
	group  string
	Style
}

func (t table) String() string {
	if len(t.played) == 0 {
		return ""
	}
	if len(t.Measures) > 0 {
		return t.draw(t.Measures)
	}
	var differing []view.Measure
	var same []string
	for _, m := range Headlines() {
		switch cells := slices.Compact(t.cells(m)); {
		case len(cells) > 1:
			differing = append(differing, m)
		case cells[0] != noValue:
			same = append(same, heading(m)+" "+cells[0])
		}
	}
	// Bars of one length would say nothing.
	if i := slices.IndexFunc(differing, t.differsPlainly); i > 0 {
		differing = slices.Concat(differing[i:i+1], differing[:i], differing[i+1:])
	}
	shown := len(differing)
	for shown > 3 && widest(t.draw(differing[:shown])) > t.Width {
		shown--
	}

	text := t.draw(differing[:shown])
	if len(differing) == 0 && len(t.played) > 1 {
		text = "No difference between the runs.\n"
	}
	var hidden []string
	for _, m := range differing[shown:] {
		hidden = append(hidden, m.Name)
	}
	return text + t.note("The same in every run: ", same) + t.note("These differ too, and --show picks columns: ", hidden)
}

func (t table) note(lead string, items []string) string {
	if len(items) == 0 {
		return ""
	}
	return "\n" + wording.Wrap(lead+strings.Join(items, ", ")+".", t.Width) + "\n"
}

func (t table) draw(measures []view.Measure) string {
	lines := [][]string{t.keys}
	for _, r := range t.played {
		lines = append(lines, r.values)
	}
	add := func(heading string, cells []string) {
		for i, cell := range append([]string{heading}, cells...) {
			lines[i] = append(slices.Clip(lines[i]), cell)
		}
	}
	if t.manyFiles {
		lines[0] = append([]string{"scenario"}, lines[0]...)
		for i, r := range t.played {
			lines[i+1] = append([]string{r.source.Name}, lines[i+1]...)
		}
	}
	var right []int
	for i, m := range measures {
		right = append(right, len(lines[0]))
		add(heading(m), t.cells(m))
		if i == 0 {
			add("", t.bars(m))
		}
	}
	return texttable.Format(lines, right...)
}

// heading drops the unit from a name, since each cell shows its own.
func heading(m view.Measure) string { return strings.TrimSuffix(m.Name, "_ms") }

const noValue = "-"

func (t table) cells(m view.Measure) (cells []string) {
	for _, r := range t.played {
		cell := noValue
		if value, ok := r.group(t.group).measures[m.Name]; ok {
			cell = m.Format(value)
		}
		cells = append(cells, cell)
	}
	return cells
}

// extremes reports false unless every run has a value.
func (t table) extremes(m view.Measure) (least, most float64, complete bool) {
	least, complete = math.Inf(1), true
	for _, r := range t.played {
		value, ok := r.group(t.group).measures[m.Name]
		least, most, complete = min(least, value), max(most, value), complete && ok
	}
	return least, most, complete
}

func (t table) differsPlainly(m view.Measure) bool {
	least, most, complete := t.extremes(m)
	return complete && least < 0.9*most
}

func (t table) bars(m view.Measure) (bars []string) {
	block := "█"
	if t.ASCII {
		block = "#"
	}
	_, most, _ := t.extremes(m)
	for _, r := range t.played {
		cells := 0
		if value := r.group(t.group).measures[m.Name]; value > 0 {
			cells = max(int(math.Round(value/most*barCells)), 1)
		}
		bars = append(bars, strings.Repeat(block, cells))
	}
	return bars
}

func widest(text string) (width int) {
	for line := range strings.Lines(text) {
		width = max(width, ansi.StringWidth(line))
	}
	return width
}
