package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/cli/internal/export"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

func newExportCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "export SCENARIO",
		Short: "Write a run as a web page, a slide or Markdown",
		Long: `Write a run as one file that needs no other. An HTML page steps through the
picture's key moments, and has the timeline, the lag, the story and the scenario.
An SVG file sums the run up or, with --pane, is a 16:9 slide of one instant.
Markdown is for a ticket or a wiki.

The format follows the name of the output file, unless --format says otherwise.`,
		Example: `  kafkasim export crash-default-timeout -o crash.html
  kafkasim export crash-default-timeout --pane picture --at 30s -o slide.svg
  kafkasim export incident.yaml --group billing -o incident.md`,
		Args: needs("SCENARIO"),
	}
	in := e.inspects(cmd)
	cmd.Flags().Lookup("at").Usage = "stop at this instant, such as 20s, instead of the end"
	format := formatFlag(cmd, "html", "svg", "markdown")
	pane := paneFlag(cmd, "draw the pane of this `NAME`, such as picture or timeline; as SVG, a slide")
	out := outputFlags(cmd, "write to this `FILE` instead of standard output")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if isTerminal(e.stdout) && out.path == "" && *format != "markdown" {
			return usageError(cmd, errors.New("say where to write it, as in -o run.html, -o run.svg or -o run.md"))
		}
		if !cmd.Flags().Changed("format") {
			implied, err := exportFormat(out.path, pane.given)
			if err != nil {
				return usageError(cmd, err)
			}
			*format = implied
		}
		if err := out.check(); err != nil {
			return err
		}

		story := &export.Story{Group: in.group}
		run, groups, err := e.inspect(cmd.Context(), args[0], in, engine.Options{Keep: true, OnEvent: story.Hear})
		if err != nil {
			return err
		}
		var picked string
		if in.group != "" {
			if len(groups) == 0 {
				return fmt.Errorf("no consumer has had the group.id %s, so there is nothing to export", spelling.Quote(in.group))
			}
			picked = groups[0]
		}
		report := export.New(run, groups, story, export.View{Pane: pane.id, Group: picked})
		switch {
		case *format == "markdown":
			return e.writeWhole(out, report.WriteMarkdown)
		case *format == "svg" && pane.given:
			return e.writeWhole(out, report.WriteSlide)
		case *format == "svg":
			return e.writeWhole(out, report.WriteSVG)
		}
		if err := e.revisit(cmd.Context(), report, run.Scenario(), pane.id); err != nil {
			return err
		}
		return e.writeWhole(out, report.WriteHTML)
	}
	return cmd
}

// exportFormat returns the format that a file's name implies.
func exportFormat(path string, hasPane bool) (string, error) {
	switch extension := strings.ToLower(filepath.Ext(path)); {
	case extension == ".svg", extension == "" && hasPane:
		return "svg", nil
	case extension == ".md", extension == ".markdown":
		return "markdown", nil
	case extension == ".html", extension == ".htm", extension == "":
		return "html", nil
	default:
		return "", fmt.Errorf("export cannot write %s: name a file that ends in .html, .svg or .md", extension)
	}
}

// revisit plays a scenario again, for the pictures of a report's key moments.
func (e *env) revisit(ctx context.Context, report *export.Report, s *spec.Scenario, pane panes.ID) error {
	again := engine.New(s, engine.Options{Assignors: e.own, Keep: pane != panes.Picture})
	return report.Revisit(again, func(to sim.Time) error {
		return advance(ctx, again, to, e.newProgress(), func() {})
	})
}

// outputFlags adds --output and --force.
func outputFlags(cmd *cobra.Command, usage string) *outputFile {
	out := &outputFile{}
	cmd.Flags().StringVarP(&out.path, "output", "o", "", usage)
	cmd.Flags().BoolVar(&out.force, "force", false, "replace the file if it exists")
	return out
}

// writeWhole writes nothing unless all of it can be made.
func (e *env) writeWhole(out *outputFile, write func(io.Writer) error) error {
	var data bytes.Buffer
	if err := write(&data); err != nil {
		return err
	}
	return out.write(e, data.Bytes())
}

// paneChoice is a flag that takes the name of a pane, or the picture.
type paneChoice struct {
	id    panes.ID
	given bool
}

func paneFlag(cmd *cobra.Command, usage string) *paneChoice {
	p := &paneChoice{id: panes.Picture}
	cmd.Flags().Var(p, "pane", usage)
	var names []string
	for _, name := range spec.Views() {
		names = append(names, string(name))
	}
	_ = cmd.RegisterFlagCompletionFunc("pane", cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
	return p
}

func (p *paneChoice) Type() string { return "NAME" }

func (p *paneChoice) String() string {
	if !p.given {
		return ""
	}
	return string(p.id.Name())
}

func (p *paneChoice) Set(text string) error {
	id, ok := panes.Named(spec.Pane(strings.ToLower(text)))
	if !ok {
		return errors.New("there is no such pane" + spelling.Hint(text, spec.Views(), "use "+wording.List(spec.Views(), "or")))
	}
	p.id = id
	p.given = true
	return nil
}
