package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

func newAssignCommand(e *env) *cobra.Command {
	var (
		group groupFlags
		names []string
		jsonl bool
	)
	cmd := &cobra.Command{
		Use:   "assign",
		Short: "Show who gets which partition under each assignor",
		Long: `Shows who gets which partition under each assignor, side by side, and what
moves in each round as the group changes. Changes happen in the order given.

A member is NAME, which subscribes to every topic, or NAME=TOPIC+TOPIC.
NAME@INSTANCE makes it a static member.

With --jsonl it reads one case a line from standard input, and answers each with
one round: {"assignment": {"a": ["orders-0"]}}. A case has "assignor", "topics"
and "members". A member has "id" and "topics", and may have "instance", "owned"
and "generation".`,
		Example: `  kafkasim assign --topics orders=6 --members a,b --join c --leave a
  kafkasim assign --topics orders=3,refunds=3 --members a,b=orders
  kafkasim assign --topics orders=12 --members 4 --assignors range,sticky
  kafkasim assign --jsonl < cases.jsonl`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if jsonl {
				if cmd.Flags().NFlag() > 1 {
					return usageError(cmd, errors.New("--jsonl takes everything from standard input: leave out the other flags"))
				}
				return e.answerCases()
			}
			h, err := group.history()
			if err != nil {
				return usageError(cmd, err)
			}
			chosen, err := e.chooseAssignors(names)
			if err != nil {
				return err
			}
			return writeAssignments(e.stdout, chosen, h)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&group.topics, "topics", nil, "the topics, each as `NAME=PARTITIONS`")
	flags.StringSliceVar(&group.members, "members", nil, "the `MEMBERS` at the start, or how many")
	flags.Var(changeFlag{"join", &group.changes}, "join", "then this `MEMBER` joins")
	flags.Var(changeFlag{"leave", &group.changes}, "leave", "then the member with this `NAME` leaves")
	flags.Var(changeFlag{"grow", &group.changes}, "grow", "then a topic grows, to `NAME=PARTITIONS`")
	flags.StringSliceVar(&names, "assignors", nil, "the `NAMES` of the assignors to show (default all)")
	flags.BoolVar(&jsonl, "jsonl", false, "answer cases from standard input")
	flags.SetNormalizeFunc(acceptSingulars)
	_ = cmd.RegisterFlagCompletionFunc("assignors", cobra.FixedCompletions(e.assignorNames(), cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

func acceptSingulars(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "topic" || name == "member" || name == "assignor" {
		name += "s"
	}
	return pflag.NormalizedName(name)
}

// chooseAssignors finds assignors by name. No names means Kafka's and the user's.
func (e *env) chooseAssignors(names []string) ([]assignors.Assignor, error) {
	if len(names) == 0 {
		return append(assignors.Builtin(), e.own...), nil
	}
	var chosen []assignors.Assignor
	for _, name := range names {
		a, err := e.findAssignor(name)
		if err != nil {
			return nil, err
		}
		chosen = append(chosen, a)
	}
	return chosen, nil
}

func (e *env) findAssignor(name string) (assignors.Assignor, error) {
	names := e.assignorNames()
	if i := slices.Index(names, name); i >= 0 {
		return e.assignors[i], nil
	}
	return nil, fmt.Errorf("unknown assignor %s%s", spelling.Quote(name), spelling.Hint(name, names, ""))
}

func (e *env) assignorNames() (names []string) {
	for _, a := range e.assignors {
		names = append(names, a.Name())
	}
	return names
}
