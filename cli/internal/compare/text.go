package compare

import (
	"io"
	"math"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text/markdown"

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
	return c.write(w, style, layout{
		grid:      texttable.Format,
		paragraph: func(text string) string { return wording.Wrap(safetext.Clean(text), style.Width) + "\n" },
	})
}

// WriteMarkdown writes the same as Markdown, which has room for every column.
func (c *Comparison) WriteMarkdown(w io.Writer, style Style) error {
	style.Width = math.MaxInt
	return c.write(w, style, layout{
		grid:      markdown.Table,
		paragraph: func(text string) string { return markdown.Escape(text) + "\n" },
		gap:       "\n",
	})
}

// layout is how a format writes plain text.
type layout struct {
	grid      func(rows [][]string, right ...int) string
	paragraph func(text string) string
	// gap goes between paragraphs that belong together.
	gap string
}

func (c *Comparison) write(w io.Writer, style Style, l layout) error {
	rows, groups := c.played()
	// Groups whose tables are alike share one.
	var tables []string
	sharing := map[string][]string{}
	for _, name := range groups {
		text := newTable(c, rows, name, style, l).String()
		if sharing[text] == nil {
			tables = append(tables, text)
		}
		sharing[text] = append(sharing[text], name)
	}
	for i, text := range tables {
		if names := sharing[text]; len(names) > 1 {
			tables[i] = l.paragraph("Groups "+wording.List(names, "and")+", alike") + l.gap + text
		} else if names[0] != soleGroup {
			tables[i] = l.paragraph("Group "+names[0]) + l.gap + text
		}
	}
	text := strings.Join(tables, "\n")
	_, err := io.WriteString(w, text+l.block(legend(text)))
	return err
}

// block writes paragraphs that belong together, after a blank line.
func (l layout) block(paragraphs []string) string {
	if len(paragraphs) == 0 {
		return ""
	}
	written := make([]string, len(paragraphs))
	for i, p := range paragraphs {
		written[i] = l.paragraph(p)
	}
	return "\n" + strings.Join(written, l.gap)
}

// legend explains those of the terser headings that the tables use.
func legend(tables string) (entries []string) {
	for _, m := range Headlines() {
		if m.Legend != "" && slices.Contains(strings.Fields(tables), heading(m)) {
			entries = append(entries, heading(m)+": "+m.Legend)
		}
	}
	return entries
}
