package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/cli/internal/check"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

func newCheckCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check SCENARIO",
		Short: "Validate a scenario and warn of trouble, without running it",
		Long: `Check validates a scenario and warns of trouble that its settings make likely:
a batch that outlasts max.poll.interval.ms, more consumers than partitions, input
faster than capacity, settings that Kafka will refuse, and so on. Each warning
shows its arithmetic. Warnings leave the exit status at 0.`,
		Example: `  kafkasim check slow-batch-livelock
  kafkasim check slow-batch-livelock --set max.poll.records=20`,
		Args: needs("SCENARIO"),
	}
	flags := e.takesScenario(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		s, err := e.load(args[0], flags)
		if err != nil {
			return err
		}
		warnings := check.Scenario(s)
		for _, w := range warnings {
			e.report(w.String())
		}
		verdict := "The scenario is valid."
		if len(warnings) > 0 {
			verdict = fmt.Sprintf("The scenario is valid, with %v.", wording.Count(len(warnings), "warning"))
		}
		_, err = fmt.Fprintln(e.stdout, verdict)
		return err
	}
	return cmd
}
