package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/text/safetext"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

func newNewCommand(e *env) *cobra.Command {
	return &cobra.Command{
		Use:   "new NAME [PATH]",
		Short: "Copy a built-in scenario to a file that you can edit",
		Long: `Copies a built-in lesson, incident or exercise to NAME.yaml, or to PATH: a file,
a folder, or - for standard output. It never overwrites a file.`,
		Example: `  kafkasim new crash
  kafkasim new slow-batch my-course/01-basics/01-timeouts.yaml
  kafkasim new first-consumer -`,
		ValidArgsFunction: func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
			if len(args) > 0 {
				return nil, cobra.ShellCompDirectiveDefault
			}
			return e.completeScenario(cmd, args, typed)
		},
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				args = append(args, ".")
			}
			if err := needs("NAME, such as first-consumer", "PATH")(cmd, args); err != nil {
				return err
			}
			return e.copyOut(args[0], args[1])
		},
	}
}

func (e *env) copyOut(name, path string) error {
	entry, ok := e.catalog.Find(name)
	if !ok {
		return fmt.Errorf("there is no built-in scenario called %s%s", spelling.Quote(name),
			spelling.Hint(name, e.catalog.Names(), "'kafkasim lessons' lists them"))
	}
	data, err := entry.Read()
	if err != nil {
		return err
	}
	if path == "-" {
		_, err := e.stdout.Write(data)
		return err
	}
	if isFolder(path) || strings.HasSuffix(filepath.ToSlash(path), "/") {
		path = filepath.Join(path, entry.Name+".yaml")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists already; give another path after %s", path, name)
	} else if err != nil {
		return err
	}
	_, err = f.Write(data)
	if err := errors.Join(err, f.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	fmt.Fprintf(e.stdout, "Wrote %[1]s. Edit it, and watch it with: kafkasim play %[1]s\n", safetext.Clean(path))
	return nil
}
