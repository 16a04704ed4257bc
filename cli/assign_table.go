package cli

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/history"
	"github.com/kafkasim/kafkasim/internal/text/texttable"
)

const nobodyCell = "-"

type ownerMap = map[assignors.TopicPartition]string

// An assignColumn is one assignor's way through one rebalance.
type assignColumn struct {
	assignor assignors.Assignor
	history.Rebalance
	// owners holds those before the rebalance, and then those after each round.
	owners []ownerMap
}

// writeAssignments draws a table for each rebalance, with a column per assignor.
func writeAssignments(w io.Writer, chosen []assignors.Assignor, h history.History) error {
	tables := make([][]assignColumn, len(h.Changes)+1)
	for _, a := range chosen {
		var before ownerMap
		for i, r := range history.Play(a, h) {
			c := assignColumn{assignor: a, Rebalance: r, owners: []ownerMap{before}}
			for _, round := range r.Rounds {
				before = round.Owners()
				c.owners = append(c.owners, before)
			}
			tables[i] = append(tables[i], c)
		}
	}

	var text strings.Builder
	for i, columns := range tables {
		title := "At the start"
		if i > 0 {
			title = "\nThen " + h.Changes[i-1].String()
		}
		fmt.Fprintf(&text, "%s\n\n%s", title, rebalanceTable(columns))
	}
	if len(h.Changes) > 0 {
		text.WriteString(`
a>b      the partition goes from a to b; - is nobody
moved    partitions that end with a new owner
stopped  partitions that the remaining members stop reading, if only briefly
`)
	}
	if slices.ContainsFunc(chosen, func(a assignors.Assignor) bool { return a.Protocol() == assignors.BrokerSide }) {
		text.WriteString("\nA real broker breaks ties by random ids, so uniform and server-range show one of\nseveral possible answers.\n")
	}
	_, err := io.WriteString(w, text.String())
	return err
}

func rebalanceTable(columns []assignColumn) string {
	group := columns[0].Last().Group
	if len(group.Members) == 0 {
		return "The group is empty.\n"
	}
	var rows [][]string
	add := func(label string, cell func(assignColumn) string) {
		row := []string{label}
		for _, c := range columns {
			row = append(row, cell(c))
		}
		rows = append(rows, row)
	}

	rounds := len(slices.MaxFunc(columns, func(a, b assignColumn) int { return len(a.Rounds) - len(b.Rounds) }).Rounds)
	for round := 1; round <= rounds; round++ {
		heading := ""
		if rounds > 1 {
			heading = fmt.Sprint("round ", round)
		}
		add(heading, func(c assignColumn) string { return c.heading(round) })
		for _, p := range history.Partitions(group) {
			// Later rounds list only what they change.
			if round == 1 || slices.ContainsFunc(columns, func(c assignColumn) bool { return c.changes(round, p) }) {
				add(p.String(), func(c assignColumn) string { return c.cell(round, p) })
			}
		}
		rows = append(rows, nil)
	}
	for _, m := range group.Members {
		add(m.ID+" has", func(c assignColumn) string { return strconv.Itoa(len(c.Last().Assignment[m.ID])) })
	}
	if columns[0].Cause != nil {
		add("moved", func(c assignColumn) string { return strconv.Itoa(c.moved()) })
		add("stopped", func(c assignColumn) string { return strconv.Itoa(c.stopped()) })
	}
	table := texttable.Format(rows)
	for _, c := range columns {
		if !c.Ended {
			table += fmt.Sprintf("\n%s has not settled after %d rounds.\n", c.assignor.Name(), history.MaxRounds)
		}
	}
	return table
}

func (c assignColumn) heading(round int) string {
	if round > len(c.Rounds) {
		return ""
	}
	return c.assignor.Name()
}

func (c assignColumn) changes(round int, p assignors.TopicPartition) bool {
	return round <= len(c.Rounds) && c.owners[round-1][p] != c.owners[round][p]
}

func (c assignColumn) cell(round int, p assignors.TopicPartition) string {
	if round > len(c.Rounds) {
		return ""
	}
	owner := cmp.Or(c.owners[round][p], nobodyCell)
	if c.changes(round, p) && (c.Cause != nil || round > 1) {
		return cmp.Or(c.owners[round-1][p], nobodyCell) + ">" + owner
	}
	return owner
}

func (c assignColumn) moved() (n int) {
	for p, before := range c.owners[0] {
		if after := c.owners[len(c.Rounds)][p]; after != "" && after != before {
			n++
		}
	}
	return n
}

// stopped counts what members that stay have to give up. Eager members give up
// everything.
func (c assignColumn) stopped() (n int) {
	for _, m := range c.Rounds[0].Group.Members {
		for _, p := range m.Owned {
			takenAway := slices.ContainsFunc(c.owners, func(owners ownerMap) bool { return owners[p] != m.ID })
			if takenAway || c.assignor.Protocol() == assignors.Eager {
				n++
			}
		}
	}
	return n
}
