package texttable

import (
	"encoding/csv"
	"io"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

// WriteCSV writes rows so that a spreadsheet takes no cell for a formula.
func WriteCSV(w io.Writer, rows [][]string) error {
	defused := make([][]string, len(rows))
	for i, row := range rows {
		for _, cell := range row {
			defused[i] = append(defused[i], defuse(cell))
		}
	}
	return csv.NewWriter(w).WriteAll(defused)
}

func defuse(cell string) string {
	cell = safetext.Clean(cell)
	if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}
