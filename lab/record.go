package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/lab/internal/hunt"
)

func newRecordCommand() *cobra.Command {
	var flags playFlags
	var runs int
	cmd := &cobra.Command{
		Use:   "record FILE...",
		Short: "Play scenario files on Kafka, and write each one's recording beside it",
		Long: `Play each NAME.yaml several times on real Kafka, write NAME.json beside it, in
place of any that is there, and show Kafka's times beside the simulation's.`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if runs < 1 {
				return errors.New("--runs must be at least 1")
			}
			cases, err := newCases(cmd.Context(), paths, flags.kafka, runs)
			if err != nil {
				return err
			}
			if err := flags.play(cmd, cases); err != nil {
				return err
			}
			return report(cmd, cases, tables)
		},
	}
	flags.addTo(cmd)
	cmd.Flags().IntVar(&runs, "runs", 5, "how often to play each")
	return cmd
}

// newCases tells of all that is wrong with the files before Kafka is started.
func newCases(ctx context.Context, paths []string, kafka string, runs int) ([]*hunt.Case, error) {
	var cases []*hunt.Case
	var problems []error
	for _, path := range paths {
		c, err := newCase(ctx, path, kafka)
		if err != nil {
			problems = append(problems, err)
			continue
		}
		c.Least = runs
		cases = append(cases, c)
	}
	return cases, errors.Join(problems...)
}

func newCase(ctx context.Context, path, kafka string) (*hunt.Case, error) {
	if filepath.Ext(path) != ".yaml" {
		return nil, fmt.Errorf("%s: name a file that ends in .yaml, since its recording will end in .json", path)
	}
	source, err := readScenario(path)
	if err != nil {
		return nil, err
	}
	return hunt.New(ctx, path, source.Data, kafka)
}

func readScenario(path string) (loader.Source, error) {
	file, err := os.Open(path)
	if err != nil {
		return loader.Source{}, err
	}
	defer file.Close()
	return loader.Read(path, file)
}
