package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/wording"
	"github.com/kafkasim/kafkasim/internal/verify"
	"github.com/kafkasim/kafkasim/lab/internal/hunt"
)

// A detail says how much a report tells.
type detail int

const (
	countsOnly detail = iota
	differences
	tables
)

func newCompareCommand() *cobra.Command {
	var blind bool
	cmd := &cobra.Command{
		Use:   "compare FOLDER|FILE...",
		Short: "Compare stored recordings with the simulation again, without Kafka",
		Long: `Compare stored recordings with the simulation as it is now. For folders it lists
the first difference of each scenario, and for files it shows every event.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			paths, level, err := findRecordings(args)
			if err != nil {
				return err
			}
			cases := make([]*hunt.Case, len(paths))
			for i, path := range paths {
				cases[i], err = hunt.Open(cmd.Context(), path)
				if err != nil {
					return err
				}
			}
			if blind {
				level = countsOnly
			}
			return report(cmd, cases, level)
		},
	}
	cmd.Flags().BoolVar(&blind, "blind", false, "print only the counts, so that nobody can mend against these scenarios")
	return cmd
}

func findRecordings(args []string) (paths []string, level detail, err error) {
	level = tables
	for _, arg := range args {
		info, err := os.Stat(arg)
		if err != nil {
			return nil, level, err
		}
		if !info.IsDir() {
			paths = append(paths, arg)
			continue
		}
		level = differences
		names := verify.Names(os.DirFS(arg))
		if len(names) == 0 {
			return nil, level, fmt.Errorf("there are no recordings in %s: name a folder that holds NAME.yaml and NAME.json", arg)
		}
		for _, name := range names {
			paths = append(paths, filepath.Join(arg, name+".yaml"))
		}
	}
	return paths, level, nil
}

// report tells of the cases by verdict, the worst last. A race is no failure.
func report(cmd *cobra.Command, cases []*hunt.Case, level detail) error {
	tally := hunt.Tally{}
	for _, verdict := range []hunt.Verdict{hunt.Match, hunt.MatchedRace, hunt.Race, hunt.Unrecorded, hunt.Unconfirmed, hunt.Fault} {
		for _, c := range cases {
			if c.Verdict() != verdict {
				continue
			}
			tally[verdict]++
			if err := describe(cmd, c, level); err != nil {
				return err
			}
		}
	}
	fmt.Fprint(cmd.OutOrStdout(), tally)
	if tally[hunt.Fault]+tally[hunt.Unconfirmed]+tally[hunt.Unrecorded] > 0 {
		return errDiffers
	}
	return nil
}

func describe(cmd *cobra.Command, c *hunt.Case, level detail) error {
	what, at := c.Result.FirstDifference()
	if level == countsOnly || level == differences && what == "" && c.Verdict() != hunt.Unrecorded {
		return nil
	}
	line := fmt.Sprintf("%s: %s in %s", c.Name(), c.Verdict(), wording.Count(c.Recording.Runs(), "run"))
	if at > 0 {
		line += fmt.Sprintf(", at %.1f s", at/1000)
	}
	if what != "" {
		line += ": " + what
		closeCall, err := c.IsCloseCall(cmd.Context())
		if err != nil {
			return err
		}
		if closeCall {
			line += "; a close call"
		}
	}
	fmt.Fprintln(cmd.OutOrStdout(), safetext.Clean(line))
	if level == tables && len(c.Result) > 0 {
		fmt.Fprintln(cmd.OutOrStdout(), c.Result)
	}
	return nil
}
