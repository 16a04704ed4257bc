package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/cli/internal/check"
	"github.com/kafkasim/kafkasim/internal/course"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/text/wording"
)

func newCheckCommand(e *env) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "check SCENARIO|FOLDER...",
		Short: "Validate scenarios, and warn of trouble",
		Long: `Check validates scenarios and warns of trouble that their settings make likely:
a batch that outlasts max.poll.interval.ms, more consumers than partitions, input
faster than capacity, settings that Kafka will refuse, and so on. Each warning
shows its arithmetic. Warnings leave the exit status at 0.

It plays only an exercise's solution and tempting fix. The exit status is 1 if
the first misses the goal or the second meets it.`,
		Example: `  kafkasim check slow-batch-livelock
  kafkasim check slow-batch-livelock --set max.poll.records=20
  kafkasim check ./my-course`,
		Args: func(cmd *cobra.Command, args []string) error { return needs("SCENARIO")(cmd, args[:min(len(args), 1)]) },
	}
	flags := e.takesScenario(cmd)
	cmd.ValidArgsFunction = e.completeScenario
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if i := slices.Index(args, "-"); i >= 0 && slices.Contains(args[i+1:], "-") {
			return errors.New("standard input can be read only once: put the second scenario in a file")
		}
		c := &checkup{env: e, flags: flags, several: len(args) > 1}
		for _, arg := range args {
			c.argument(cmd.Context(), arg)
		}
		return c.conclude()
	}
	return cmd
}

// A checkup goes through scenarios, and counts what it reports.
type checkup struct {
	*env
	flags *scenarioFlags
	// several is set unless the command names a single scenario.
	several bool

	valid, invalid, warnings, faultyExercises int
}

// argument checks a scenario, or else a folder of them.
func (c *checkup) argument(ctx context.Context, arg string) {
	if _, builtin := c.catalog.Find(arg); builtin || !isFolder(arg) {
		c.scenario(ctx, arg)
		return
	}
	c.several = true
	paths, err := course.Paths(arg)
	if err != nil {
		c.report(err.Error())
		c.invalid++
	}
	for _, path := range paths {
		c.scenario(ctx, path)
	}
}

func (c *checkup) scenario(ctx context.Context, arg string) {
	s, err := c.load(arg, c.flags)
	if err != nil {
		c.reportAbout(arg, err.Error())
		c.invalid++
		return
	}
	c.valid++
	for _, w := range check.Scenario(s) {
		c.reportAbout(arg, w.String())
		c.warnings++
	}
	// An exercise makes its claims about itself as written.
	if request := c.request(c.flags); s.Exercise != nil && request.Variant == "" && len(request.Set) == 0 {
		c.claims(ctx, arg, s)
	}
}

func (c *checkup) claims(ctx context.Context, arg string, s *spec.Scenario) {
	faults := course.FalseClaims(ctx, s, c.own)
	if ctx.Err() != nil {
		return
	}
	for _, fault := range faults {
		c.report(arg + ": " + fault)
	}
	if len(faults) > 0 {
		c.faultyExercises++
	}
}

// reportAbout names the scenario, where the text would leave it in doubt.
func (c *checkup) reportAbout(arg, text string) {
	if c.several && !startsWithPosition.MatchString(text) && !strings.Contains(text, `"`+arg+`"`) {
		text = arg + ": " + text
	}
	c.report(text)
}

func (c *checkup) conclude() error {
	if !c.several && c.invalid > 0 {
		return errReported
	}
	fmt.Fprintln(c.stdout, c.verdict())
	switch {
	case c.invalid > 0:
		return errReported
	case c.faultyExercises > 0:
		return errFailed
	}
	return nil
}

func (c *checkup) verdict() string {
	var text string
	switch {
	case c.invalid > 0:
		text = fmt.Sprintf("Valid: %d of %v", c.valid, wording.Count(c.valid+c.invalid, "scenario"))
	case c.valid == 1:
		text = "The scenario is valid"
	default:
		text = fmt.Sprintf("All %d scenarios are valid", c.valid)
	}
	if c.warnings > 0 {
		text += fmt.Sprintf(", with %v", wording.Count(c.warnings, "warning"))
	}
	if c.faultyExercises > 0 {
		text += fmt.Sprintf(", but %v did not play as claimed", wording.Count(c.faultyExercises, "exercise"))
	}
	return text + "."
}
