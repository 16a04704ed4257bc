package cli

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// bytesPerOffsetsRecord is the memory allowed for each record shown: its words,
// its row of the table, and the garbage of making them.
const bytesPerOffsetsRecord = 2000

func newOffsetsCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "offsets SCENARIO",
		Short: "Show the records of __consumer_offsets",
		Long: `Show the records of __consumer_offsets, the topic where Kafka keeps commits and
groups, oldest first.

A record is superseded once a newer one has the same key; compaction then drops
it. A tombstone deletes its key.`,
		Example: `  kafkasim offsets commit-auto --at 12s
  kafkasim offsets commit-auto --compacted
  kafkasim offsets offsets-expire --last 0 --format jsonl`,
		Args: needs("SCENARIO"),
	}
	in := e.inspects(cmd)
	format := formatFlag(cmd, "text", "jsonl")
	compacted := cmd.Flags().Bool("compacted", false, "show only what compaction would leave")
	last := cmd.Flags().Int("last", 200, "show the newest `N` records; 0 for all")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if *last < 0 {
			return usageError(cmd, errors.New("--last cannot be negative"))
		}
		r, _, err := e.inspect(cmd.Context(), args[0], in, engine.Options{})
		if err != nil {
			return err
		}
		fit := int(engine.MemoryLimit() / bytesPerOffsetsRecord)
		limit := min(cmp.Or(*last, fit), fit)
		records := r.Offsets(in.group, limit+1, *compacted)
		if len(records) > limit {
			records = records[1:]
			more := "--last 0 shows all"
			if limit == fit {
				more = "more would pass the limit on memory, which GOMEMLIMIT sets. --group and --at pick others"
			}
			e.report(fmt.Sprintf("these are the newest %d records; %s", limit, more))
		}
		switch {
		case *format == "jsonl":
			e.page().OffsetsLogJSON(records)
		case len(records) == 0:
			e.report(fmt.Sprintf("there are no records at %s", sim.Span(r.Now())))
		default:
			e.page().OffsetsLog(records, r.Now())
		}
		return nil
	}
	return cmd
}
