package compare

import (
	"encoding/csv"
	"encoding/json"
	"io"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
)

// WriteJSONLines writes an object for each run. Its groups hold the totals of a
// run's summary, or only the measures given.
func (c *Comparison) WriteJSONLines(w io.Writer, measures []view.Measure) error {
	type line struct {
		Scenario     string                    `json:"scenario"`
		Vary         map[string]string         `json:"vary"`
		FailedChecks int                       `json:"failed_checks"`
		Groups       map[string]map[string]any `json:"groups"`
	}
	out := json.NewEncoder(w)
	rows, _ := c.played()
	for _, r := range rows {
		l := line{r.source.Name, map[string]string{}, r.result.failedChecks, map[string]map[string]any{}}
		for i, key := range c.keys {
			l.Vary[key] = r.values[i]
		}
		for _, g := range r.result.groups {
			totals := map[string]any{}
			for _, m := range orTotals(measures) {
				if value, ok := g.measures[m.Name]; ok {
					totals[m.Name] = value
				}
			}
			if g.bottleneck != "" {
				totals["bottleneck"] = g.bottleneck
			}
			l.Groups[g.name] = totals
		}
		if err := out.Encode(l); err != nil {
			return err
		}
	}
	return nil
}

// WriteCSV writes a row for each run. If a run has several groups, each measure
// has a column for each, called GROUP.MEASURE.
func (c *Comparison) WriteCSV(w io.Writer, measures []view.Measure) error {
	measures = orTotals(measures)
	rows, groups := c.played()
	header := append([]string{"scenario"}, c.keys...)
	for _, group := range groups {
		if group != soleGroup {
			group += "."
		}
		for _, m := range measures {
			header = append(header, group+m.Name)
		}
	}
	records := [][]string{append(header, "failed_checks")}
	for _, r := range rows {
		record := append([]string{r.source.Name}, r.values...)
		for _, group := range groups {
			for _, m := range measures {
				var cell string
				if value, ok := r.group(group).measures[m.Name]; ok {
					cell = strconv.FormatFloat(value, 'f', -1, 64)
				}
				record = append(record, cell)
			}
		}
		records = append(records, append(record, strconv.Itoa(r.result.failedChecks)))
	}
	for _, record := range records {
		for i, cell := range record {
			record[i] = defuse(cell)
		}
	}
	return csv.NewWriter(w).WriteAll(records)
}

// defuse keeps a spreadsheet from taking text for a formula.
func defuse(cell string) string {
	cell = safetext.Clean(cell)
	if _, err := strconv.ParseFloat(cell, 64); err != nil && strings.IndexAny(strings.TrimSpace(cell), "=+-@") == 0 {
		return "'" + cell
	}
	return cell
}

func orTotals(measures []view.Measure) []view.Measure {
	if len(measures) == 0 {
		return Totals()
	}
	return measures
}
