// Package markdown writes Markdown in which users' text stays text. It follows
// CommonMark, with GitHub's tables.
package markdown

import (
	"regexp"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

var (
	// markup matches a word with underscores inside it, which are harmless, or
	// else one piece of punctuation that could start markup or a link.
	markup = regexp.MustCompile(`[\pL\pN]+(?:_[\pL\pN]+)+|[\\*_\[\]<>|~&$#` + "`" + `]|://`)
	// listMarker matches what would start a list, a rule or a heading's underline.
	listMarker = regexp.MustCompile(`^(\d*)([.)](?: |$)|[-+=](?:[-= ]|$))`)
	backticks  = regexp.MustCompile("`+")
)

// Escape returns text as one line that reads the same in a paragraph, a
// heading or a table's cell.
func Escape(text string) string {
	text = markup.ReplaceAllStringFunc(strings.TrimSpace(safetext.Clean(text)), func(found string) string {
		if len(found) > 1 && found != "://" {
			return found
		}
		return `\` + found
	})
	return listMarker.ReplaceAllString(text, `$1\$2`)
}

// Table writes rows of plain text, of which the first holds the headings. The
// columns listed in right are aligned to the right. Rows may be short.
func Table(rows [][]string, right ...int) string {
	if len(rows) == 0 {
		return ""
	}
	// Padding is for those who read the source, and a long cell would only spread it out.
	const shortestRule, widestPadded = 3, 40
	widths := slices.Repeat([]int{shortestRule}, len(rows[0]))
	cells := make([][]string, len(rows))
	for i, row := range rows {
		cells[i] = make([]string, len(widths))
		for column, text := range row {
			cells[i][column] = Escape(text)
			widths[column] = min(max(widths[column], ansi.StringWidth(cells[i][column])), widestPadded)
		}
	}
	rule := make([]string, len(widths))
	for column, width := range widths {
		rule[column] = strings.Repeat("-", width)
		if slices.Contains(right, column) {
			rule[column] = rule[column][1:] + ":"
		}
	}

	var table strings.Builder
	for _, row := range slices.Insert(cells, 1, rule) {
		for column, cell := range row {
			padding := strings.Repeat(" ", max(widths[column]-ansi.StringWidth(cell), 0))
			if slices.Contains(right, column) {
				table.WriteString("| " + padding + cell + " ")
			} else {
				table.WriteString("| " + cell + padding + " ")
			}
		}
		table.WriteString("|\n")
	}
	return table.String()
}

// CodeBlock fences lines of text, with a fence that nothing in them can close.
func CodeBlock(language, text string) string {
	fence := "```"
	for _, run := range backticks.FindAllString(text, -1) {
		if len(run) >= len(fence) {
			fence = run + "`"
		}
	}
	return fence + language + "\n" + strings.TrimRight(safetext.Lines(text), "\n") + "\n" + fence + "\n"
}
