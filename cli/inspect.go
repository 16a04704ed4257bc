package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/text/spelling"
)

// inspection is the flags of a command that looks at one instant of a run.
type inspection struct {
	scenario *scenarioFlags
	at       *instant
	// group is --group as given: a name in the scenario, or a group.id.
	group string
}

func (e *env) inspects(cmd *cobra.Command) *inspection {
	in := &inspection{scenario: e.takesScenario(cmd), at: atFlag(cmd)}
	cmd.Flags().StringVar(&in.group, "group", "", "look only at the group of this `NAME` or group.id")
	return in
}

// inspect plays a scenario up to --at, and returns the groups that --group
// picks. If the run stops at a limit, the command looks at it there.
func (e *env) inspect(ctx context.Context, arg string, in *inspection, options engine.Options) (*engine.Run, []string, error) {
	s, err := e.load(arg, in.scenario)
	if err != nil {
		return nil, nil, err
	}
	at, err := in.at.in(s)
	if err != nil {
		return nil, nil, err
	}
	defer e.delayExit(windUp)()
	options.Assignors = e.own
	r := engine.New(s, options)
	err = advance(ctx, r, at, e.newProgress(), func() {})
	if engine.AtLimit(err) {
		e.cutShort = err
	} else if err != nil {
		return nil, nil, err
	}
	groups := r.GroupNames()
	switch {
	case in.group == "":
		return r, groups, nil
	case slices.Contains(groups, in.group):
		return r, []string{in.group}, nil
	}
	if name, found := r.GroupOf(in.group); found {
		return r, []string{name}, nil
	}
	ids := r.GroupIDs("")
	if slices.Contains(ids, in.group) {
		return r, nil, nil
	}
	return nil, nil, errors.New("there is no group " + spelling.Quote(in.group) + spelling.Hint(in.group, slices.Compact(slices.Sorted(slices.Values(append(groups, ids...)))), ""))
}

// instant is a flag that takes a time in the run.
type instant struct {
	at    sim.Time
	given bool
}

func (i *instant) Type() string { return "TIME" }

func (i *instant) String() string {
	if !i.given {
		return ""
	}
	return spelling.FormatDuration(i.at)
}

func (i *instant) Set(text string) (err error) {
	i.at, err = spelling.Duration(text)
	if err == nil && i.at < 0 {
		err = fmt.Errorf("%s is before the run starts", text)
	}
	i.given = true
	return err
}

// atFlag adds --at.
func atFlag(cmd *cobra.Command) *instant {
	i := &instant{}
	cmd.Flags().Var(i, "at", "look at this instant, such as 20s, instead of the end")
	return i
}

// in returns the instant, which is the scenario's end unless one was given.
func (i *instant) in(s *spec.Scenario) (sim.Time, error) {
	if !i.given {
		return s.Duration, nil
	}
	if i.at > s.Duration {
		return 0, fmt.Errorf("--at %s is after the end of the scenario, which lasts %s", i, spelling.FormatDuration(s.Duration))
	}
	return i.at, nil
}
