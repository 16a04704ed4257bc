package cli

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/kafka/protocol"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

func newWhyCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "why SCENARIO SUBJECT",
		Short: "Explain a record, an event, a consumer, a group or a partition",
		Long: `Explain how something came about. SUBJECT is one of:

  orders-2@117   a record: produced, polled, processed, committed, repeated
  42             an event, by the id that 'kafkasim run' shows
  b              a consumer: what it is doing, and why
  billing        a group: what last changed its state
  orders-2       a partition: who reads it, and why

Give the same --set, --seed and --variant as to 'kafkasim run', or the ids differ.`,
		Example: `  kafkasim why crash-default-timeout orders-2@81
  kafkasim why crash-default-timeout a
  kafkasim why crash-default-timeout orders-2 --at 30s`,
		Args: needs("SCENARIO", "SUBJECT"),
	}
	in := e.inspects(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		r, groups, err := e.inspect(cmd.Context(), args[0], in, engine.Options{Keep: true})
		if err != nil {
			return err
		}
		return e.why(cmd.Context(), r, groups, args[1])
	}
	return cmd
}

func (e *env) why(ctx context.Context, r *engine.Run, groups []string, subject string) error {
	show := func(x view.Explanation, err error) error {
		if err == nil {
			e.page().Explanation(x)
		}
		return err
	}
	var consumers []string
	for _, name := range groups {
		for _, c := range r.Group(name).Consumers {
			consumers = append(consumers, c.Name)
		}
	}
	id, notID := strconv.ParseInt(strings.TrimPrefix(subject, "#"), 10, 64)
	tp, notPartition := assignors.ParseTopicPartition(subject)
	explain := func(group string) error { return show(r.Why().Partition(ctx, group, tp)) }
	switch {
	case slices.Contains(consumers, subject):
		return show(r.Why().Consumer(ctx, subject))
	case slices.Contains(groups, subject) || slices.Contains(r.GroupIDs(""), subject):
		return show(r.Why().Group(ctx, subject))
	case notID == nil:
		return show(r.Why().Event(ctx, sim.EventID(id)))
	case strings.Contains(subject, "@"):
		record, err := spec.ParseRecordID(subject)
		if err != nil {
			return err
		}
		tp, explain = record.TopicPartition, func(group string) error { return show(r.Why().Record(ctx, group, record)) }
	case notPartition != nil:
		return fmt.Errorf("%s is not a record (orders-2@117), an event's id, a consumer, a group or a partition%s",
			spelling.Quote(subject), spelling.Hint(subject, slices.Concat(consumers, groups), ""))
	}

	readers := readersOf(r, groups, tp)
	if len(readers) == 0 {
		return fmt.Errorf("no group reads a partition %s at %s", tp, sim.Span(r.Now()))
	}
	for i, group := range readers {
		if i > 0 {
			fmt.Fprintln(e.stdout)
		}
		if len(readers) > 1 {
			fmt.Fprintf(e.stdout, "In %s:\n", safetext.Clean(group))
		}
		if err := explain(group); err != nil {
			return err
		}
	}
	return nil
}

func readersOf(r *engine.Run, groups []string, tp protocol.TopicPartition) []string {
	return slices.DeleteFunc(slices.Clone(groups), func(name string) bool {
		g := r.Group(name)
		return g.Partition(tp) == nil
	})
}
