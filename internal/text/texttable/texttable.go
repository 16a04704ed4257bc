// Package texttable lines up columns of text for a terminal.
package texttable

import (
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

// Format lays rows out two spaces apart, by their width on screen. The columns
// listed in right are aligned to the right. Rows may be short.
func Format(rows [][]string, right ...int) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			widths[i] = max(widths[i], ansi.StringWidth(safetext.Clean(cell)))
		}
	}
	var table strings.Builder
	for _, row := range rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cell = safetext.Clean(cell)
			padding := strings.Repeat(" ", widths[i]-ansi.StringWidth(cell))
			cells[i] = cell + padding
			if slices.Contains(right, i) {
				cells[i] = padding + cell
			}
		}
		table.WriteString(strings.TrimRight(strings.Join(cells, "  "), " ") + "\n")
	}
	return table.String()
}
