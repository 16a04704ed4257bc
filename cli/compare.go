package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/cli/internal/compare"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/loader"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

func newCompareCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "compare SCENARIO...",
		Short: "Run a scenario with different settings, and compare the totals",
		Long: `Run a scenario once for each combination of the values that --vary gives, on all
cores, and print one row for each run. Without --vary it compares the scenario's
own variants, or several scenarios.

A KEY is one that --set takes: a Kafka property, a key such as process.model,
consumers, partitions or seed. It may also be variant. A value may be a list,
[a,b], or a range of whole numbers: 1..8, or with a step, 10ms..50ms..20ms.

Expectations that fail do not change the exit status.`,
		Example: `  kafkasim compare rolling-deploy
  kafkasim compare even --vary process.model=sequential,partitions,keys
  kafkasim compare throughput-one --vary consumers=1..6 --format csv
  kafkasim compare rolling-deploy --vary variant=eager,cooperative -o deploy.svg
  kafkasim compare before.yaml after.yaml --show peak_lag,duplicates`,
		Args: func(cmd *cobra.Command, args []string) error { return needs("SCENARIO")(cmd, args[:min(len(args), 1)]) },
	}
	scenario := e.takesScenario(cmd)
	cmd.ValidArgsFunction = e.completeScenario
	format := formatFlag(cmd, "text", "markdown", "csv", "jsonl", "svg")
	slide := takesSlide(cmd)
	vary := cmd.Flags().StringArray("vary", nil, "try each of these values, as `[SCOPE:]KEY=V1,V2`")
	show := cmd.Flags().StringSlice("show", nil, "show these `TOTALS`; the first gets the bars")
	ascii := cmd.Flags().Bool("ascii", false, "draw the bars in ASCII")
	_ = cmd.RegisterFlagCompletionFunc("show", cobra.FixedCompletions(totalNames(), cobra.ShellCompDirectiveNoFileComp))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		measures, err := findTotals(*show)
		if err != nil {
			return err
		}
		onSlide, err := slide.wanted(cmd, *format)
		if err != nil {
			return err
		}
		c, err := e.planComparison(args, scenario, *vary)
		if err != nil {
			return err
		}
		if onSlide {
			return e.compareOnSlide(cmd, c, slide, measures)
		}
		defer e.delayExit(windUp)()
		stopped := e.playComparison(cmd.Context(), c)
		style := compare.Style{Measures: measures, Width: cmp.Or(e.page().Width, 80), ASCII: *ascii}
		switch *format {
		case "markdown":
			err = c.WriteMarkdown(e.stdout, style)
		case "csv":
			err = c.WriteCSV(e.stdout, measures)
		case "jsonl":
			err = c.WriteJSONLines(e.stdout, measures)
		default:
			err = c.WriteText(e.stdout, style)
		}
		return cmp.Or(stopped, err)
	}
	return cmd
}

func totalNames() (names []string) {
	for _, m := range compare.Totals() {
		names = append(names, m.Name)
	}
	return names
}

// findTotals also takes a name as a table's heading has it, without its _ms.
func findTotals(names []string) (measures []view.Measure, err error) {
	known := totalNames()
	for _, name := range names {
		i := max(slices.Index(known, name), slices.Index(known, name+"_ms"))
		if i < 0 {
			return nil, fmt.Errorf("--show: there is no total %s%s", spelling.Quote(name), spelling.Hint(name, known, "use "+wording.List(known, "or")))
		}
		measures = append(measures, compare.Totals()[i])
	}
	return measures, nil
}

func (e *env) planComparison(args []string, flags *scenarioFlags, vary []string) (*compare.Comparison, error) {
	var axes []compare.Axis
	for _, text := range vary {
		axis, err := compare.ParseAxis(text)
		if err != nil {
			return nil, fmt.Errorf("--vary %s: %w", spelling.Quote(text), err)
		}
		axes = append(axes, axis)
	}
	var sources []loader.Source
	for i, arg := range args {
		if arg == "-" && slices.Contains(args[:i], arg) {
			return nil, errors.New("standard input can be read only once: put the second scenario in a file")
		}
		source, err := e.source(arg)
		if err != nil {
			return nil, err
		}
		sources = append(sources, source)
	}
	c, err := compare.Plan(sources, e.request(flags), axes)
	if err != nil {
		return nil, err
	}
	for _, n := range c.Notices {
		e.report(n.String())
	}
	return c, nil
}

func (e *env) playComparison(ctx context.Context, c *compare.Comparison) error {
	var played compare.Progress
	done := make(chan error)
	go func() { done <- c.Play(ctx, &played) }()

	bar := e.newProgress()
	defer bar.clear()
	for tick := time.Tick(200 * time.Millisecond); ; {
		select {
		case <-tick:
			bar.show(played.Runs()/float64(c.Runs()), fmt.Sprintf("%d of %d runs", int(played.Runs()), c.Runs()))
		case err := <-done:
			return err
		}
	}
}
