package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/kafka/config"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/lab/internal/hunt"
	"github.com/kafkasim/kafkasim/lab/internal/random"
)

type huntFlags struct {
	playFlags
	from, count uint64
	runs        int
	clients     []string
}

func newHuntCommand() *cobra.Command {
	var flags huntFlags
	cmd := &cobra.Command{
		Use:   "hunt [FOLDER]",
		Short: "Play random scenarios on both, and sort the differences into races and faults",
		Long: `Draw random scenarios, play each once on Kafka, and keep it with its recording in
FOLDER (by default "hunt"). One that differs from the simulation is played again,
until Kafka's own runs disagree, which makes it a race, or --runs of them agree,
which makes it a fault. Each run is saved as it ends, and the same command goes on
from where it was stopped.`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if flags.runs < 1 {
				return errors.New("--runs must be at least 1")
			}
			for _, client := range flags.clients {
				if _, err := spelling.Choice(client, random.Clients()); err != nil {
					return fmt.Errorf("--client: %w", err)
				}
			}
			folder := "hunt"
			if len(args) > 0 {
				folder = args[0]
			}
			cases, err := flags.draw(cmd.Context(), folder)
			if err != nil {
				return err
			}
			// A hunt that is cut short should have breadth before repeats.
			byRuns := slices.SortedStableFunc(slices.Values(cases), func(a, b *hunt.Case) int { return a.Recording.Runs() - b.Recording.Runs() })
			if err := flags.play(cmd, byRuns); err != nil {
				return err
			}
			return report(cmd, cases, differences)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().Uint64Var(&flags.from, "from", 1, "the first `SEED`")
	cmd.Flags().Uint64Var(&flags.count, "count", 100, "how many scenarios for each client")
	cmd.Flags().StringSliceVar(&flags.clients, "client", []string{"java"}, "the clients to draw scenarios for, each with every seed")
	cmd.Flags().IntVar(&flags.runs, "runs", 4, "the most runs of one that differs")
	return cmd
}

// draw returns a case for each seed, with the runs that the folder has of it.
func (f huntFlags) draw(ctx context.Context, folder string) (cases []*hunt.Case, err error) {
	for seed := f.from; seed < f.from+f.count; seed++ {
		for _, client := range f.clients {
			name, _ := spelling.Choice(client, random.Clients())
			c, err := f.drawOne(ctx, folder, name, seed)
			if err != nil {
				return nil, err
			}
			c.Least, c.Most = 1, f.runs
			cases = append(cases, c)
		}
	}
	return cases, nil
}

func (f huntFlags) drawOne(ctx context.Context, folder string, client config.ClientName, seed uint64) (*hunt.Case, error) {
	name := string(client)
	if client == config.Java.Name {
		name = "random"
	}
	path := filepath.Join(folder, fmt.Sprintf("%s-%05d.yaml", name, seed))
	if hunt.IsRecorded(path) {
		return hunt.Open(ctx, path)
	}
	return hunt.New(ctx, path, random.Scenario(client, seed), f.kafka)
}
