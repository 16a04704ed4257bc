package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kafkasim/kafkasim/internal/engine"
	"github.com/kafkasim/kafkasim/internal/protocol"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/spec"
	"github.com/kafkasim/kafkasim/internal/spelling"
	"github.com/kafkasim/kafkasim/internal/texttable"
	"github.com/kafkasim/kafkasim/internal/trace"
	"github.com/kafkasim/kafkasim/internal/view"
)

// mostListed is the length at which a list in the text is cut short.
const mostListed = 10

// cast introduces a scenario's topics and groups.
func (p Page) cast(s *spec.Scenario) {
	var topics []string
	for _, t := range s.Topics {
		topics = append(topics, fmt.Sprintf("%s (%s)", t.Name, trace.N(t.Partitions, "partition")))
	}
	if len(topics) > 0 {
		p.prose("Topics: ", list(topics))
	}
	var groups []string
	for _, g := range s.Groups {
		var names []string
		for _, c := range g.Consumers {
			names = append(names, c.Name)
		}
		if len(names) == 0 || len(names) > mostListed {
			names = []string{trace.N(len(names), "consumer").String()}
		}
		groups = append(groups, fmt.Sprintf("%s (%s)", g.Name, strings.Join(names, ", ")))
	}
	if len(groups) > 0 {
		p.prose("Groups: ", list(groups))
	}
}

func list(items []string) string {
	if rest := len(items) - mostListed; rest > 1 {
		items = append(items[:mostListed:mostListed], fmt.Sprintf("%d more", rest))
	}
	return spelling.List(items, "and")
}

// Summary writes where each group stands, and what it cost to get there.
func (p Page) Summary(r *engine.Run) {
	if complete(r) {
		fmt.Fprintf(p, "Summary after %s\n", sim.Span(r.Now()))
	} else {
		fmt.Fprintf(p, "Summary so far: stopped at %s of %s\n", sim.Span(r.Now()), sim.Span(r.Scenario().Duration))
	}
	for _, name := range r.GroupNames() {
		g := r.Group(name)
		p.blank()
		p.line("", name+": "+standing(&g))
		for _, f := range Facts(&g) {
			p.line(fmt.Sprintf("  %-11s ", f.Label), f.Text)
		}
		p.consumers(&g)
	}
	if checks, failed := r.Checks(), len(r.Failures()); failed > 0 {
		fmt.Fprintf(p, "\nExpectations: %d of %d failed.\n", failed, checks)
	} else if checks > 0 {
		fmt.Fprintf(p, "\nExpectations: %d of %d held.\n", checks, checks)
	}
}

func standing(g *view.Group) string {
	c := g.Coordination
	if !c.Exists {
		return "the coordinator has no such group"
	}
	counter := "generation"
	if c.Protocol == protocol.ConsumerProtocol {
		counter = "epoch"
	}
	text := fmt.Sprintf("%s, %s %d, %s", c.State, counter, c.Generation, trace.N(len(c.Members), "member"))
	if c.Assignor != "" && len(c.Members) > 0 {
		text += ", " + c.Assignor + " assignor"
	}
	return text
}

// Fact is one line of a group's summary.
type Fact struct{ Label, Text string }

// Facts puts a group's totals into words, and leaves out those that do not apply.
func Facts(g *view.Group) []Fact {
	t := &g.Totals
	var facts []Fact
	add := func(label, format string, args ...any) {
		facts = append(facts, Fact{label, fmt.Sprintf(format, args...)})
	}

	add("Records", "%s processed, %s, %s lost, %s waiting%s", view.Number(t.Processed), repeats(t), view.Number(t.Lost.Sum()), view.Number(t.Waiting),
		counts(", ", amount{t.OutOfOrder, "out of order"}, amount{t.DeadLettered, "dead-lettered"}, amount{t.Debounced, "debounced"}))
	if l := t.Lost; l.Sum() > 0 {
		add("Lost", "%s", counts("", amount{l.CommittedEarly, "committed before the work"}, amount{l.SkippedByReset, "skipped by a reset"},
			amount{l.DeletedByRetention, "deleted before they were read"}, amount{l.Dropped, "dropped by the application"}))
	}
	if slices.ContainsFunc(g.Partitions, func(p view.Partition) bool { return p.Committed != protocol.NoOffset }) {
		add("Lag", "%s at the end, %s at its peak", view.Number(t.Lag), view.Number(t.PeakLag))
	} else {
		add("Lag", "unknown to Kafka, since nothing is committed")
	}
	if t.Processed > 0 {
		add("Latency", "median %s, p95 %s, p99 %s, worst %s", sim.Span(t.LatencyP50), sim.Span(t.LatencyP95), sim.Span(t.LatencyP99), sim.Span(t.LatencyMax))
		pace := fmt.Sprintf("at most %s in flight", trace.N(t.PeakInFlight, "record"))
		if t.Throughput > 0 {
			pace = view.PerSecond.Format(t.Throughput) + ", with " + pace
		}
		add("Throughput", "%s", pace)
		if t.Drain != sim.Never {
			add("Drained", "%s after the first record was produced", sim.Span(t.Drain))
		}
	}
	if t.Rebalances > 0 {
		add("Rebalances", "%s, with %s moved and %s partition-seconds unread", view.Number(t.Rebalances),
			trace.N(t.PartitionsMoved, "partition"), spelling.FormatNumber(view.Thousandths(t.Unread.Seconds())))
	}
	if t.Bottleneck != "" {
		add("Bottleneck", "%s", t.Bottleneck)
	}
	return facts
}

func repeats(t *view.Totals) string {
	text := view.Number(t.Duplicates) + " repeated"
	if t.DuplicateEffects != t.Duplicates {
		text += fmt.Sprintf(" (%s with a second effect)", view.Number(t.DuplicateEffects))
	}
	return text
}

type amount struct {
	n    int64
	what string
}

// counts lists the amounts that are not zero, after a lead if there are any.
func counts(lead string, amounts ...amount) string {
	var text string
	for _, a := range amounts {
		if a.n != 0 {
			text, lead = text+lead+view.Number(a.n)+" "+a.what, ", "
		}
	}
	return text
}

func (p Page) consumers(g *view.Group) {
	if len(g.Consumers) == 0 {
		return
	}
	shown := g.Consumers
	if len(shown) > 2*mostListed {
		shown = shown[:mostListed]
	}
	rows := [][]string{{"", "consumer", "", "processed", "busy", "holds"}}
	for _, c := range shown {
		t := g.MemberTotals(c.Name)
		rows = append(rows, []string{"", c.Name, string(c.Life), view.Number(t.Processed), view.Share.Format(t.Busy), trace.Partitions(c.Client.Held()).String()})
	}
	p.blank()
	fmt.Fprint(p, texttable.Format(rows, 3, 4))
	if rest := len(g.Consumers) - len(shown); rest > 0 {
		fmt.Fprintf(p, "  (and %s more)\n", view.Number(int64(rest)))
	}
}
