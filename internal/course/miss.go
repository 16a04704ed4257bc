package course

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// A phrase tells a measure as a goal would. In its text WHO is a group or a
// consumer, and N is the value, with the noun if it has one.
type phrase struct{ text, noun string }

// phrases is by measure. One that is not here is told by its help.
var phrases = map[string]phrase{
	"processed":            {"WHO had processed N", "record"},
	"duplicates":           {"WHO had repeated N", "record"},
	"duplicate_effects":    {"WHO had let N take effect a second time", "record"},
	"skipped":              {"WHO had committed past N without doing the work", "record"},
	"lost":                 {"WHO had lost N", "record"},
	"lost_committed_early": {"WHO had lost N by committing before the work", "record"},
	"lost_by_reset":        {"WHO had lost N to a reset or a seek", "record"},
	"lost_by_retention":    {"WHO had lost N to retention", "record"},
	"lost_dropped":         {"WHO had given up on N", "record"},
	"out_of_order":         {"WHO had processed N out of order for their key", "record"},
	"waiting":              {"WHO had N waiting", "record"},
	"dead_lettered":        {"WHO had sent N to a dead-letter topic", "record"},
	"debounced":            {"WHO had passed over N for newer ones with the same key", "record"},
	"committed":            {"WHO had committed N", "record"},
	"lag":                  {"the lag of WHO was N", ""},
	"peak_lag":             {"the lag of WHO had reached N", ""},
	"in_flight":            {"WHO had N polled but not finished", "record"},
	"peak_in_flight":       {"WHO had had N in flight at once", "record"},
	"last_processed_ms":    {"WHO had finished its last record at N", ""},
	"latency_p50_ms":       {"WHO needed up to N to finish half of the records", ""},
	"latency_p95_ms":       {"WHO needed up to N to finish 95% of the records", ""},
	"latency_p99_ms":       {"WHO needed up to N to finish 99% of the records", ""},
	"latency_max_ms":       {"WHO had finished a record N after its arrival", ""},
	"drain_ms":             {"WHO had taken N to get through all the records", ""},
	"throughput":           {"WHO had processed records at N", ""},
	"busy":                 {"WHO had been busy for N of the time", ""},
	"errors":               {"WHO had met N", "exception"},
	"rebalances":           {"WHO had been through N, counting the one at its start", "rebalance"},
	"partitions_moved":     {"partitions of WHO had changed hands N", "time"},
	"unread_ms":            {"partitions of WHO had gone unread for N in all", ""},
	"members":              {"WHO had N", "member"},
	"idle_members":         {"WHO had N", "idle member"},
	"running":              {"WHO had N running", "consumer"},
	"partitions":           {"WHO had been given N", "partition"},
	"unowned":              {"WHO had N without an owner", "partition"},
	"held":                 {"WHO had N to read from", "partition"},
	"paused":               {"WHO had N paused", "partition"},
	"buffered":             {"WHO had N fetched but not yet polled", "record"},
	"last_poll_records":    {"the last poll of WHO had returned N", "record"},
	"since_heartbeat_ms":   {"WHO had gone N without a heartbeat", ""},
	"since_poll_ms":        {"WHO had gone N without a poll", ""},
	"working":              {"WHO was working on N", "record"},
}

// Miss tells a failed expectation as a part of an exercise's goal: "At 1 min,
// billing had lost 3 records; the goal allows none."
func Miss(f engine.Failure) string {
	var found, wanted string
	switch r := f.Reading; {
	case r == nil:
		found = f.Subject + " was " + f.Actual
		wanted = "needs " + f.Expected
	case r.Measure == "":
		found = eventsFound(r)
		wanted = demand(r, view.Count)
	default:
		m, _ := view.FindMeasure(r.Measure)
		found = measureFound(r, m)
		wanted = demand(r, m.Unit)
	}
	return fmt.Sprintf("At %s, %s; the goal %s.", sim.Span(f.At), found, wanted)
}

func measureFound(r *engine.Reading, m view.Measure) string {
	var where string
	if r.Partition != nil {
		where = " in " + r.Partition.String()
	}
	if !r.HasValue {
		return fmt.Sprintf("%s had nothing%s by which to measure %s", r.Of, where, strings.ReplaceAll(strings.TrimSuffix(m.Name, "_ms"), "_", " "))
	}
	p, ok := phrases[m.Name]
	if !ok {
		return fmt.Sprintf("%s (%s) was %s for %s%s", m.Name, m.Help, amount(r.Value, m.Unit), r.Of, where)
	}
	value := amount(r.Value, m.Unit)
	switch {
	case p.noun != "":
		value = counted(r.Value, p.noun)
	case m.Unit == view.Millis && readsAsBound(r):
		value = strconv.FormatFloat(r.Value, 'f', -1, 64) + " ms"
	}
	return strings.NewReplacer("WHO", r.Of, "N", value).Replace(p.text) + where
}

// readsAsBound reports whether rounding would hide how a time misses.
func readsAsBound(r *engine.Reading) bool {
	nearest := min(max(r.Value, r.Bound.Min), r.Bound.Max)
	return view.Millis.Format(r.Value) == view.Millis.Format(nearest)
}

func eventsFound(r *engine.Reading) string {
	c := r.Events
	text := string(c.Kind)
	for _, info := range trace.Kinds {
		if info.Kind == c.Kind {
			text = info.Meaning
		}
	}
	var about []string
	if detail := string(c.Error) + string(c.State); detail != "" {
		about = append(about, detail)
	}
	if c.Consumer != "" {
		about = append(about, "for "+c.Consumer)
	}
	if c.Partition != nil {
		about = append(about, "in "+c.Partition.String())
	}
	if len(about) > 0 {
		text += " (" + strings.Join(about, ", ") + ")"
	}
	text = fmt.Sprintf("%s %v", text, wording.Count(int64(r.Value), "time"))
	if c.Since > 0 {
		return fmt.Sprintf("%s since %s", text, sim.Span(c.Since))
	}
	return text + " so far"
}

func counted(n float64, noun string) string {
	if n == 0 && noun != "time" {
		return "no " + noun + "s"
	}
	return wording.Count(int64(n), noun).String()
}

// amount rounds nothing but times.
func amount(n float64, unit view.Unit) string {
	switch {
	case unit == view.Share:
		return strconv.FormatFloat(view.Thousandths(n*100), 'f', -1, 64) + "%"
	case unit == view.PerSecond:
		return strconv.FormatFloat(n, 'f', -1, 64) + " a second"
	case unit == view.Count && n != math.Trunc(n):
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return unit.Format(n)
}

// demand says what the goal asks of a number.
func demand(r *engine.Reading, unit view.Unit) string {
	b := r.Bound
	switch {
	case isStrict(b, "<") && (r.Measure == "" || phrases[r.Measure].noun != ""):
		return "needs fewer than " + amount(math.Nextafter(b.Max, math.Inf(1)), unit)
	case isStrict(b, "<"):
		return "needs it under " + amount(math.Nextafter(b.Max, math.Inf(1)), unit)
	case isStrict(b, ">"):
		return "needs more than " + amount(math.Nextafter(b.Min, math.Inf(-1)), unit)
	case b.Max == 0:
		return "allows none"
	case math.IsInf(b.Min, -1):
		return "allows at most " + amount(b.Max, unit)
	case math.IsInf(b.Max, 1):
		return "needs at least " + amount(b.Min, unit)
	case b.Min < b.Max:
		return "needs from " + amount(b.Min, unit) + " to " + amount(b.Max, unit)
	case r.Value > b.Max:
		return "needs exactly " + amount(b.Max, unit)
	}
	return "needs " + amount(b.Max, unit)
}

// isStrict reports whether a bound was written with < or >, and so lies a hair
// inside the number that it names.
func isStrict(b spec.Bound, operator string) bool {
	return strings.HasPrefix(b.Text, operator) && !strings.HasPrefix(b.Text, operator+"=")
}
