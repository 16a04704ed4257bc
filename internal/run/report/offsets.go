package report

import (
	"fmt"
	"strings"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/texttable"
)

// OffsetsLog writes records of __consumer_offsets as a table.
func (p Page) OffsetsLog(records []view.OffsetsRecord, now sim.Time) {
	rows := [][]string{{"PARTITION", "OFFSET", "TIME", "TYPE", "KEY", "STATUS", "VALUE"}}
	for _, r := range records {
		value := r.Value
		if r.Tombstone {
			value = "null (a tombstone)"
		}
		rows = append(rows, []string{number(r.Partition, true), number(r.Offset, true), stamps{now}.text(r.At), r.Type, r.Key, status(r), value})
	}
	fmt.Fprint(p, texttable.Format(rows, 0, 1, 2))
}

func status(r view.OffsetsRecord) string {
	switch {
	case r.Superseded:
		return "superseded"
	case r.Expires != sim.Never && r.Expires != 0:
		return "expires at " + strings.ReplaceAll(sim.Span(r.Expires).String(), " ", "")
	}
	return "latest"
}

// OffsetsLogJSON writes the same as one object a line.
func (p Page) OffsetsLogJSON(records []view.OffsetsRecord) {
	j := &jsonLines{w: p}
	for _, r := range records {
		j.line = append(j.line[:0], '{')
		j.float("t", view.Milliseconds(r.At))
		j.int("partition", int64(r.Partition))
		j.int("offset", r.Offset)
		j.text("type", r.Type)
		j.text("group", r.Group)
		j.text("key", r.Key)
		if r.Tombstone {
			j.raw("value", "null")
		} else {
			j.text("value", r.Value)
		}
		j.raw("superseded", fmt.Sprint(r.Superseded))
		if r.Expires != sim.Never && r.Expires != 0 {
			j.float("expires_ms", view.Milliseconds(r.Expires))
		}
		j.finish()
	}
}
