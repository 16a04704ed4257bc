package verify

import (
	"fmt"
	"strings"

	"github.com/charmbracelet/x/ansi"

	"github.com/kafkasim/kafkasim/internal/texttable"
)

// String is a table of Kafka's times and totals beside ours.
func (r Result) String() string {
	const eventWidth = 42
	rows := [][]string{{"", "Kafka", "kafkasim", "off by"}}
	for _, s := range r {
		rows = append(rows, []string{s.Title})
		for _, row := range s.Rows {
			lines := strings.Split(wrapAtSpaces(row.What, eventWidth), "\n")
			rows = append(rows, append([]string{"  " + lines[0]}, row.cells()...))
			for _, line := range lines[1:] {
				rows = append(rows, []string{"    " + line})
			}
		}
	}
	return texttable.Format(rows, 1, 2, 3)
}

// wrapAtSpaces keeps a partition whole, where a word wrapper would break it at
// its dash.
func wrapAtSpaces(text string, width int) string {
	var wrapped strings.Builder
	column := 0
	for word := range strings.FieldsSeq(text) {
		size := ansi.StringWidth(word)
		switch {
		case column == 0:
		case column+1+size > width:
			wrapped.WriteString("\n")
			column = 2
		default:
			wrapped.WriteString(" ")
			column++
		}
		wrapped.WriteString(word)
		column += size
	}
	return wrapped.String()
}

func (r Row) cells() []string {
	kafka, ours, off, verdict := "none", "none", "", ""
	if r.Kafka != nil {
		if kafka = fmt.Sprintf("%.0f", r.Kafka[0]); r.Kafka[1] != r.Kafka[0] {
			kafka += fmt.Sprintf("-%.0f", r.Kafka[1])
		}
	}
	if r.Ours != nil {
		ours = fmt.Sprintf("%.0f", *r.Ours)
	}
	if by, _ := r.Off(); by != 0 {
		off = fmt.Sprintf("%+.0f", by)
	}
	if !r.Matches() {
		verdict = "DIFFERS"
	}
	return []string{kafka, ours, off, verdict}
}
