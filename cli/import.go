package cli

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/cli/internal/importer"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

func newImportCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "import FILE...",
		Short: "Make a scenario from consumer properties, a log or kafka-consumer-groups output",
		Long: `Import prints a scenario made from any mix of:

  - a consumer's .properties file
  - a log with the "ConsumerConfig values:" block
  - the output of kafka-consumer-groups --describe

It tells them apart by their content, and - is standard input. The scenario
starts with a list of what was guessed and what was left out. Only settings
that the simulation honours are copied, so passwords and addresses never are.`,
		Example: `  kafkasim import consumer.properties describe.txt > mine.yaml
  kafkasim import app.log | kafkasim check -`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				if isTerminal(e.stdin) {
					return usageError(cmd, errors.New("import needs a FILE"))
				}
				args = []string{"-"}
			}
			return e.importFiles(args)
		},
	}
}

func (e *env) importFiles(paths []string) error {
	files := make([]importer.File, len(paths))
	for i, path := range paths {
		var err error
		if files[i], err = e.readImport(path); err != nil {
			return err
		}
	}
	var own []string
	for _, a := range e.own {
		own = append(own, a.Name())
	}
	result, err := importer.Import(files, own)
	if err != nil {
		return err
	}
	// On a terminal the scenario's own comments show the notes.
	if !isTerminal(e.stdout) {
		for _, note := range result.Notes {
			e.report(note)
		}
	}
	_, err = e.stdout.Write(result.YAML)
	return err
}

func (e *env) readImport(path string) (importer.File, error) {
	name, from := "<stdin>", e.stdin
	if path != "-" {
		if isFolder(path) {
			return importer.File{}, fmt.Errorf("%s is a folder: name the files in it to import", path)
		}
		f, err := os.Open(path)
		if err != nil {
			return importer.File{}, err
		}
		defer f.Close()
		name, from = path, f
	}
	data, err := io.ReadAll(io.LimitReader(from, spec.MaxFileSize+1))
	return importer.File{Name: name, Data: data}, err
}
