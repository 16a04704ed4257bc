package verify

import (
	"fmt"
	"strings"

	"github.com/kafkasim/kafkasim/internal/text/texttable"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// String is a table of Kafka's times and totals beside ours.
func (r Result) String() string {
	const eventWidth = 40
	rows := [][]string{{"", "Kafka", "kafkasim", "off by"}}
	for _, s := range r {
		rows = append(rows, []string{s.Title})
		for _, row := range s.Rows {
			lines := strings.Split(wording.Wrap(row.What, eventWidth), "\n")
			rows = append(rows, append([]string{"  " + lines[0]}, row.cells()...))
			for _, line := range lines[1:] {
				rows = append(rows, []string{"    " + line})
			}
		}
	}
	return texttable.Format(rows, 1, 2, 3)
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
	if by, _ := r.off(); by != 0 {
		off = fmt.Sprintf("%+.0f", by)
	}
	if !r.matches() {
		verdict = "DIFFERS"
	}
	return []string{kafka, ours, off, verdict}
}
