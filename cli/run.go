package cli

import (
	"bufio"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/report"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

type runFlags struct {
	format           *string
	records, verbose bool
}

func newRunCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "run SCENARIO",
		Short: "Play a scenario at full speed and tell what happened",
		Long: `Play a scenario at full speed, tell what happened, and end with a summary.

A ! marks trouble. To ask about an event, give its id to 'kafkasim why'.
The exit status is 1 if an expectation fails. Ctrl-C ends a long run with the
summary so far.`,
		Example: `  kafkasim run crash-default-timeout
  kafkasim run crash-default-timeout --set session.timeout.ms=10000
  kafkasim run crash-default-timeout --format jsonl --records`,
		Args: needs("SCENARIO"),
	}
	scenario := e.takesScenario(cmd)
	flags := runFlags{format: formatFlag(cmd, "text", "jsonl", "summary")}
	cmd.Flags().BoolVar(&flags.records, "records", false, "add an event for each record produced and processed")
	cmd.Flags().BoolVarP(&flags.verbose, "verbose", "v", false, "in the text, show the small events too, and fold none")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := e.load(args[0], scenario)
		if err != nil {
			return err
		}
		return e.run(cmd.Context(), s, flags)
	}
	return cmd
}

func (e *env) run(ctx context.Context, s *spec.Scenario, flags runFlags) error {
	defer e.delayExit(windUp)()
	bar := e.newProgress()
	out := bufio.NewWriterSize(runOutput{e.stdout, bar}, 64<<10)
	var reporter report.Reporter
	switch *flags.format {
	case "jsonl":
		reporter = report.JSONLines(out)
	case "summary":
		reporter = report.JSONSummary(out)
		flags.records = false
	default:
		reporter = report.Story(report.Page{Writer: out, Width: e.page().Width}, flags.verbose)
	}

	var r *engine.Run
	r = engine.New(s, engine.Options{Assignors: e.own, Records: flags.records, OnEvent: func(event *trace.Event) { reporter.Event(r, event) }})
	// An error in writing cancels the context, and execute reports it.
	flush := func() { _ = out.Flush() }
	stopped := advance(ctx, r, s.Duration, bar, flush)
	reporter.End(r)
	flush()
	for _, f := range r.Failures() {
		e.report(f.String())
	}
	if (stopped == nil || ctx.Err() != nil) && len(r.Failures()) > 0 {
		return errFailed
	}
	return stopped
}

// runOutput clears the progress line before each write, since the two may share
// a terminal.
type runOutput struct {
	w   io.Writer
	bar *progress
}

func (o runOutput) Write(p []byte) (int, error) {
	o.bar.clear()
	return o.w.Write(p)
}
