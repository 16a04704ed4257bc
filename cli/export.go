package cli

import (
	"bytes"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/cli/internal/export"
	"github.com/kafkasim/kafkasim/internal/run/engine"
)

func newExportCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export SCENARIO",
		Short: "Write a run as an HTML page or an SVG picture",
		Long: `Write a run as one HTML page or SVG picture, with its timeline, its lag and its
story. Neither needs any other file. The page holds the scenario too, so that
its readers can play it. The picture keeps to the main events, for a slide.

The format follows the name of the output file, unless --format says otherwise.`,
		Example: `  kafkasim export crash-default-timeout -o crash.html
  kafkasim export incident.yaml --group billing --at 10m -o slide.svg`,
		Args: needs("SCENARIO"),
	}
	in := e.inspects(cmd)
	cmd.Flags().Lookup("at").Usage = "stop at this instant, such as 20s, instead of the end"
	format := formatFlag(cmd, "html", "svg")
	var out outputFile
	cmd.Flags().StringVarP(&out.path, "output", "o", "", "write to this `FILE` instead of standard output")
	cmd.Flags().BoolVar(&out.force, "force", false, "replace the file if it exists")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if isTerminal(e.stdout) && out.path == "" {
			return usageError(cmd, errors.New("say where to write it, as in -o run.html or -o run.svg"))
		}
		if !cmd.Flags().Changed("format") {
			switch extension := strings.ToLower(filepath.Ext(out.path)); extension {
			case ".svg":
				*format = "svg"
			case "", ".html", ".htm":
			default:
				return usageError(cmd, fmt.Errorf("export cannot write %s: name a file that ends in .html or .svg", extension))
			}
		}
		if err := out.check(); err != nil {
			return err
		}

		story := &export.Story{Group: in.group}
		run, groups, err := e.inspect(cmd.Context(), args[0], in, engine.Options{Keep: true, OnEvent: story.Hear})
		if err != nil {
			return err
		}
		report := export.New(run, groups, story)
		write := report.WriteHTML
		if *format == "svg" {
			write = report.WriteSVG
		}
		var data bytes.Buffer
		if err := write(&data); err != nil {
			return err
		}
		return out.write(e, data.Bytes())
	}
	return cmd
}
