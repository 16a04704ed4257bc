package importer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// row is one line of kafka-consumer-groups --describe.
type row struct {
	group string
	// TopicPartition has no Topic for a member without partitions.
	protocol.TopicPartition
	// committed and end are unknown where the table has a dash.
	committed, end int64
	member, client string
}

const (
	unknown      = -1
	offsetsTopic = "__consumer_offsets"
)

// readTables takes the tables out of a text, and returns the rest with its
// lines where they were. Columns are found by their headings, which differ
// between versions of Kafka.
func (in *input) readTables(file, text string) (string, error) {
	if !strings.Contains(text, "CURRENT-OFFSET") {
		return text, nil
	}
	lines := strings.Split(text, "\n")
	var headings []string
	for i, line := range lines {
		cells := strings.Fields(line)
		switch {
		case slices.Contains(cells, "CURRENT-OFFSET") && slices.Contains(cells, "PARTITION") && slices.Contains(cells, "TOPIC"):
			headings = cells
		case headings == nil || !isRow(cells, headings):
			if slices.Contains(cells, "#PARTITIONS") || slices.Contains(cells, "#MEMBERS") {
				headings = nil
			}
			continue
		default:
			r, problem := parseRow(cells, headings)
			if problem != "" {
				return "", failure(file, i+1, "%s", problem)
			}
			if r.Topic == offsetsTopic {
				in.leaveOut("the rows for %s", offsetsTopic)
			} else {
				in.rows = append(in.rows, r)
			}
		}
		lines[i] = ""
	}
	return strings.Join(lines, "\n"), nil
}

func isNumberOrDash(cell string) bool {
	return cell == "-" || cell == "unknown" || strings.Trim(cell, "0123456789,.-") == ""
}

// isRow tells a row, even a damaged one, from the messages and prompts around a table.
func isRow(cells, headings []string) bool {
	numbers := 0
	for _, cell := range cells {
		if isNumberOrDash(cell) {
			numbers++
		}
	}
	at := slices.Index(headings, "PARTITION")
	return at < len(cells) && isNumberOrDash(cells[at]) && numbers >= min(2, len(cells)-at) || numbers >= 4 && len(cells) > len(headings)
}

func parseRow(cells, headings []string) (r row, problem string) {
	// A group's name may have spaces in it.
	at := slices.Index(headings, "PARTITION")
	for headings[0] == "GROUP" && len(cells) > len(headings) && !isNumberOrDash(cells[at]) {
		cells = slices.Replace(cells, 0, 2, cells[0]+" "+cells[1])
	}
	cell := func(heading string) string {
		if i := slices.Index(headings, heading); 0 <= i && i < len(cells) && cells[i] != "-" && cells[i] != "unknown" {
			return cells[i]
		}
		return ""
	}
	number := func(heading string) int64 {
		if slices.Index(headings, heading) >= len(cells) {
			problem = "this row ends before its " + heading + "; copy the table with each row on one line"
		}
		if cell(heading) == "" {
			return unknown
		}
		n, err := strconv.ParseInt(cell(heading), 10, 62)
		if err != nil || n < 0 {
			problem = "this row's " + heading + " is not a number or a dash"
		}
		return n
	}
	partition := number("PARTITION")
	r = row{group: cell("GROUP"), committed: number("CURRENT-OFFSET"), end: number("LOG-END-OFFSET"), member: cell("CONSUMER-ID"), client: cell("CLIENT-ID")}
	if partition == unknown || problem != "" {
		return r, problem
	}
	r.Topic, r.Partition = cell("TOPIC"), int32(partition)
	if config.CheckName(r.Topic) != nil {
		problem = "this row's TOPIC is not a name that Kafka allows"
	} else if partition >= spec.MaxPartitions {
		problem = "this row's PARTITION is past the limit of " + wording.Number(spec.MaxPartitions) + " partitions"
	}
	return r, problem
}
