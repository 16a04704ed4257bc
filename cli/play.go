package cli

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
	"github.com/kafkasim/kafkasim/tui"
)

// home is a bare `kafkasim`.
func (e *env) home(cmd *cobra.Command) error {
	if !isTerminal(e.stdout) {
		return errors.New("the home screen needs a terminal. Without one, 'kafkasim lessons' lists the lessons, " +
			"'kafkasim run NAME' prints one as a story, and 'kafkasim --help' has the rest")
	}
	return e.showUI(cmd, tui.Options{})
}

// asciiFlag adds --ascii to a command that opens the UI.
func asciiFlag(cmd *cobra.Command) {
	cmd.Flags().Bool("ascii", false, "draw with ASCII characters only")
}

func newPlayCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "play SCENARIO|FOLDER",
		Short: "Play a scenario in the terminal, or open a folder of them as a course",
		Long: `Play a scenario live. You can pause it, go back in time, change what happens
and ask why. Press ? for the keys. A file is reloaded whenever it changes.

A folder opens as a course, with a chapter for each subfolder.`,
		Example: `  kafkasim play crash-default-timeout
  kafkasim play incident.yaml --set session.timeout.ms=10000
  kafkasim play ./my-lessons`,
		Args: needs("SCENARIO"),
	}
	flags := e.takesScenario(cmd)
	asciiFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		options, err := e.toPlay(args[0], flags)
		if err != nil {
			return err
		}
		if !isTerminal(e.stdout) {
			instead := args[0]
			if options.Play == nil {
				instead = "FILE"
			}
			return fmt.Errorf("play needs a terminal. Without one, use: kafkasim run %s", instead)
		}
		return e.showUI(cmd, options)
	}
	return cmd
}

// toPlay reads a scenario, or else a folder of them.
func (e *env) toPlay(arg string, flags *scenarioFlags) (tui.Options, error) {
	request := e.request(flags)
	source, err := e.source(arg)
	if err != nil && isFolder(arg) {
		if request.Variant != "" || len(request.Set) > 0 {
			return tui.Options{}, errors.New("--set, --seed and --variant apply to one scenario, not to a folder")
		}
		folder, err := course.Open(arg, request.Options())
		return tui.Options{Course: folder}, err
	}
	if err != nil {
		return tui.Options{}, err
	}
	s, notices, err := request.LoadWhole(source)
	for _, n := range notices {
		e.report(n.String())
	}
	return tui.Options{Play: &tui.Source{
		Name: source.Name, Scenario: s, Variant: request.Variant, Text: source.Data, Path: source.Path, Notices: notices,
		Reload: func() (*spec.Scenario, []specfile.Notice, error) {
			again, err := loader.Find(source.Path, nil)
			if err != nil {
				return nil, nil, err
			}
			return request.LoadWhole(again)
		},
	}}, err
}

func (e *env) showUI(cmd *cobra.Command, o tui.Options) error {
	o.ASCII, _ = cmd.Flags().GetBool("ascii")
	o.Assignors, o.Catalog, o.Progress = e.own, e.catalog, progressIn(o.Course)
	// The UI has to restore the terminal, however slow that is.
	defer e.delayExit(5 * time.Second)()
	err := tui.Run(o)
	if errors.Is(err, tui.ErrInterrupted) {
		return errInterrupted
	}
	return err
}
