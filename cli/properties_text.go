package cli

import (
	"fmt"
	"strings"

	"github.com/kafkasim/kafkasim/internal/assignor/history"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/texttable"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

// describeSearches writes the table, its key, and each counterexample in words.
func describeSearches(searches []search) string {
	var text strings.Builder
	hanging := func(prefix, words string) {
		const width = 79
		text.WriteString(wording.Hang(prefix, safetext.Clean(words), width))
	}

	text.WriteString(verdictTable(searches))
	fmt.Fprintf(&text, `
yes   held in all %s small cases
same  held whenever all members subscribed to the same topics
no    broke even then

`, wording.Number(int64(searches[0].cases)))
	for _, f := range searches[0].findings {
		hanging(fmt.Sprintf("%-19s", f.Invariant.Name()), f.Invariant.Meaning())
	}

	var example string
	for _, s := range searches {
		for _, v := range s.violations() {
			fmt.Fprintf(&text, "\n%s breaks %s\n", s.assignor.Name(), v.Invariant.Name())
			for _, line := range v.Story() {
				hanging("  ", line)
			}
			if example == "" {
				example = s.assignor.Name() + " " + v.Invariant.Name()
			}
		}
	}
	if example != "" {
		fmt.Fprintf(&text, "\nTo watch one:\n  kafkasim properties %s --write case.yaml\n  kafkasim play case.yaml\n", example)
	}
	for _, s := range searches {
		if faults := s.faults(); len(faults) > 0 {
			fmt.Fprintf(&text, "\n%s cannot run a group: it breaks %s.\n", s.assignor.Name(), history.List(faults))
		}
	}
	return text.String()
}

// verdictTable breaks each name at its last dash, so that six fit in 80 columns.
func verdictTable(searches []search) string {
	rows := [][]string{{""}, {""}}
	for _, f := range searches[0].findings {
		rows = append(rows, []string{f.Invariant.Name()})
	}
	for _, s := range searches {
		name := s.assignor.Name()
		cut := strings.LastIndexByte(name, '-') + 1
		rows[0], rows[1] = append(rows[0], name[:cut]), append(rows[1], name[cut:])
		for i, f := range s.findings {
			rows[2+i] = append(rows[2+i], f.Verdict.String())
		}
	}
	return strings.TrimLeft(texttable.Format(rows), "\n")
}
