package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/assignor/counterexample"
	"github.com/kafkasim/kafkasim/internal/assignor/invariant"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// maxSearchSize keeps a search to about a minute.
const maxSearchSize = 20

func newPropertiesCommand(e *env) *cobra.Command {
	var (
		size int
		out  outputFile
	)
	cmd := &cobra.Command{
		Use:   "properties [ASSIGNOR [INVARIANT]]",
		Short: "Show what each assignor promises, and the smallest case where it does not",
		Long: `Show which invariants each assignor keeps. An invariant is a promise, such as
"balanced". The table comes from trying every small group, smallest first, with
each single join, leave or added partition. Under it is the smallest case that
breaks each promise, which --write turns into a scenario to play.

The exit status is 1 if an assignor breaks a promise that a group cannot work
without, such as "complete".`,
		Example: `  kafkasim properties
  kafkasim properties range
  kafkasim properties range balanced --write unbalanced.yaml`,
		Args: func(cmd *cobra.Command, args []string) error {
			if len(args) > 2 {
				return needs("ASSIGNOR", "INVARIANT")(cmd, args)
			}
			return nil
		},
		ValidArgsFunction: func(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
			return [][]string{e.assignorNames(), invariantNames(), nil}[min(len(args), 2)], cobra.ShellCompDirectiveNoFileComp
		},
	}
	cmd.Flags().IntVar(&size, "size", invariant.DefaultSize, "try cases with up to `N` topics, partitions, members and changes in all")
	cmd.Flags().StringVarP(&out.path, "write", "o", "", "write the counterexample as a scenario to this `FILE`, or - for standard output")
	cmd.Flags().BoolVar(&out.force, "force", false, "replace the file if it exists")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		const smallest = 3 // one topic, one partition and one member
		switch {
		case size < smallest || size > maxSearchSize:
			return usageError(cmd, fmt.Errorf("--size is %d: use %d to %d", size, smallest, maxSearchSize))
		case out.path != "" && len(args) == 0:
			return usageError(cmd, errors.New("--write needs an ASSIGNOR, as in: kafkasim properties range balanced --write FILE"))
		}
		chosen, err := e.chooseAssignors(args[:min(len(args), 1)])
		if err != nil {
			return err
		}
		invariants := invariant.All()
		if len(args) == 2 {
			i := slices.Index(invariantNames(), args[1])
			if i < 0 {
				return fmt.Errorf("unknown invariant %s%s", spelling.Quote(args[1]), spelling.Hint(args[1], invariantNames(), ""))
			}
			invariants = invariants[i : i+1]
		}
		if err := out.check(); err != nil {
			return err
		}

		searches := searchAll(chosen, invariants, size)
		if out.path != "" {
			return e.writeCounterexample(searches[0], out)
		}
		fmt.Fprint(e.stdout, describeSearches(searches))
		if slices.ContainsFunc(searches, func(s search) bool { return len(s.faults()) > 0 }) {
			return errFailed
		}
		return nil
	}
	return cmd
}

func invariantNames() (names []string) {
	for _, i := range invariant.All() {
		names = append(names, i.Name())
	}
	return names
}

// A search is what was found out about one assignor.
type search struct {
	assignor assignors.Assignor
	findings []invariant.Finding
	cases    int
}

func searchAll(chosen []assignors.Assignor, invariants []invariant.Invariant, size int) []search {
	searches := make([]search, len(chosen))
	var wg sync.WaitGroup
	for i, a := range chosen {
		wg.Go(func() {
			findings, cases := invariant.Search(a, invariants, size)
			searches[i] = search{a, findings, cases}
		})
	}
	wg.Wait()
	return searches
}

func (s search) violations() (found []*invariant.Violation) {
	for _, f := range s.findings {
		if f.Smallest != nil {
			found = append(found, f.Smallest)
		}
	}
	return found
}

// faults names the required invariants that were broken.
func (s search) faults() (names []string) {
	for _, v := range s.violations() {
		if invariant.IsRequired(v.Invariant, s.assignor) {
			names = append(names, v.Invariant.Name())
		}
	}
	return names
}

// writeCounterexample writes the first violation, and names the others.
func (e *env) writeCounterexample(s search, out outputFile) error {
	found := s.violations()
	if len(found) == 0 {
		return fmt.Errorf("there is nothing to write: %s kept its promise in all %d cases", s.assignor.Name(), s.cases)
	}
	if len(found) > 1 {
		var others []string
		for _, v := range found[1:] {
			others = append(others, v.Invariant.Name())
		}
		e.report(fmt.Sprintf("this is the case for %s; for another, add its name: %s", found[0].Invariant.Name(), strings.Join(others, ", ")))
	}
	return out.write(e, specfile.Encode(counterexample.Scenario(found[0], e.own)))
}
