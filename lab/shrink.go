package main

import (
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/lab/internal/hunt"
)

func newShrinkCommand() *cobra.Command {
	var flags playFlags
	cmd := &cobra.Command{
		Use:   "shrink FILE",
		Short: "Cut a recorded scenario down to the steps that its first difference needs",
		Long: `End a recorded NAME.yaml just after its first difference, and play it on Kafka
without each of its steps, and then without ever more of them. The smallest that
still has that difference is saved as NAME-small.yaml, with its recording.`,
		Args: cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			c, err := hunt.Open(cmd.Context(), args[0])
			if err != nil {
				return err
			}
			scratch, err := os.MkdirTemp("", "kafkasim-shrink-")
			if err != nil {
				return err
			}
			defer os.RemoveAll(scratch)
			small, err := hunt.Shrink(cmd.Context(), c, scratch, func(cases []*hunt.Case) error { return flags.play(cmd, cases) })
			if err != nil {
				return err
			}
			path := strings.TrimSuffix(args[0], ".yaml") + "-small.yaml"
			if err := small.MoveTo(path); err != nil {
				return err
			}
			fmt.Fprintf(cmd.OutOrStdout(), "%s has %d of the %d steps.\n%s", path, len(small.Scenario().Steps), len(c.Scenario().Steps), small.Result)
			return nil
		},
	}
	flags.addTo(cmd)
	return cmd
}
