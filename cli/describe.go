package cli

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/report"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/texttable"
)

func newDescribeCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "describe SCENARIO",
		Short: "Show the groups as kafka-consumer-groups --describe would",
		Long: `Show the groups as kafka-consumer-groups --describe would, at one instant.

This is only what the coordinator knows. A crashed consumer is listed until its
session ends, and lag counts from the last commit.`,
		Example: `  kafkasim describe crash-default-timeout --at 20s
  kafkasim describe crash-default-timeout --at 20s --members
  kafkasim describe kip848-scale --state --verbose`,
		Args: needs("SCENARIO"),
	}
	in := e.inspects(cmd)
	members := cmd.Flags().Bool("members", false, "list the members instead of the partitions")
	state := cmd.Flags().Bool("state", false, "show each group's state and coordinator instead")
	verbose := cmd.Flags().BoolP("verbose", "v", false, "add epochs, and with --members assignments")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		table := report.OffsetsTable
		switch {
		case *members && *state:
			return usageError(cmd, errors.New("--members and --state are different tables: ask for one at a time"))
		case *members:
			table = report.MembersTable
		case *state:
			table = report.StateTable
		}
		r, names, err := e.inspect(cmd.Context(), args[0], in, engine.Options{})
		if err != nil {
			return err
		}
		separator := ""
		for _, g := range kafkaGroups(r, names) {
			if warning := report.Warning(&g); warning != "" {
				fmt.Fprintln(e.stderr, safetext.Clean(warning))
			}
			if rows := table(&g, *verbose); report.Describable(&g) && len(rows) > 1 {
				fmt.Fprint(e.stdout, separator, texttable.Format(rows))
				separator = "\n"
			}
		}
		return nil
	}
	return cmd
}

// kafkaGroups returns groups as Kafka counts them: one for each group.id, in order.
func kafkaGroups(r *engine.Run, names []string) []view.Group {
	var groups []view.Group
	for _, name := range names {
		groups = append(groups, r.Group(name))
	}
	// Of two that share an id, the one that reads more shows more of it.
	slices.SortStableFunc(groups, func(a, b view.Group) int { return cmp.Or(cmp.Compare(a.ID, b.ID), len(b.Partitions)-len(a.Partitions)) })
	return slices.CompactFunc(groups, func(a, b view.Group) bool { return a.ID == b.ID && a.ID != "" })
}
