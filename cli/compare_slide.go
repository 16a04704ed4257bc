package cli

import (
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/cli/internal/compare"
	"github.com/kafkasim/kafkasim/cli/internal/export"
	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/screen/panes"
)

// slideFlags are those with which compare draws two runs, before and after.
type slideFlags struct {
	out *outputFile
	at  *instant
}

func takesSlide(cmd *cobra.Command) slideFlags {
	f := slideFlags{outputFlags(cmd, "draw two runs as a before-and-after slide, in this SVG `FILE`"), atFlag(cmd)}
	cmd.Flags().Lookup("at").Usage = "on the slide, draw the picture at this instant instead of the timeline"
	return f
}

// wanted reports whether the command line asks for a slide, and refuses one
// that does so only by half.
func (f slideFlags) wanted(cmd *cobra.Command, format string) (bool, error) {
	namesSVG := strings.EqualFold(filepath.Ext(f.out.path), ".svg")
	switch {
	case format == "svg", namesSVG && !cmd.Flags().Changed("format"):
		return true, f.out.check()
	case f.out.path != "":
		return false, usageError(cmd, errors.New("-o is for a slide, whose name ends in .svg; send a table to a file with >"))
	case f.at.given || f.out.force:
		return false, usageError(cmd, errors.New("--at and --force are for a slide: add -o FILE.svg"))
	}
	return false, nil
}

func (e *env) compareOnSlide(cmd *cobra.Command, c *compare.Comparison, f slideFlags, measures []view.Measure) error {
	if isTerminal(e.stdout) && f.out.path == "" {
		return usageError(cmd, errors.New("say where to write it, as in -o change.svg"))
	}
	both, err := c.BeforeAndAfter()
	if err != nil {
		return err
	}
	var sides [2]export.Side
	for i, side := range both {
		at, err := f.at.in(side.Scenario)
		if err != nil {
			return err
		}
		run := engine.New(side.Scenario, engine.Options{Assignors: e.own, Keep: true})
		if err := advance(cmd.Context(), run, at, e.newProgress(), func() {}); err != nil {
			return err
		}
		sides[i] = export.Side{Label: side.Label, Run: run}
	}
	pair := export.Pair{Before: sides[0], After: sides[1], Pane: panes.Timeline, Measures: measures}
	if f.at.given {
		pair.Pane = panes.Picture
	}
	if len(measures) == 0 {
		pair.Measures = compare.Headlines()
		pair.OnlyDiffering = true
	}
	return e.writeWhole(f.out, pair.WriteSlide)
}
