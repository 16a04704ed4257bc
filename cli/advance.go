package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/kafkasim/kafkasim/internal/engine"
	"github.com/kafkasim/kafkasim/internal/report"
	"github.com/kafkasim/kafkasim/internal/sim"
	"github.com/kafkasim/kafkasim/internal/spelling"
)

// progress is a line on standard error that is rewritten in place. It shows
// only on a terminal.
type progress struct {
	w       io.Writer
	columns int
	// shown is the length of what is on screen.
	shown int
}

func (e *env) newProgress() *progress {
	columns, _ := terminalWidth(e.stderr)
	return &progress{w: e.stderr, columns: columns}
}

// show draws a bar for a share from 0 to 1, and a few words in ASCII.
func (p *progress) show(share float64, words string) {
	const cells = 20
	if p.columns == 0 {
		return
	}
	line := fmt.Sprintf("[%-*s] %3d%%  %s", cells, strings.Repeat("#", int(share*cells)), int(share*100), words)
	line = line[:min(len(line), p.columns-1)]
	fmt.Fprintf(p.w, "\r%-*s", p.shown, line)
	p.shown = max(p.shown, len(line))
}

func (p *progress) clear() {
	if p.shown > 0 {
		fmt.Fprintf(p.w, "\r%*s\r", p.shown, "")
		p.shown = 0
	}
}

// interruptible returns a context that Ctrl-C cancels. A second Ctrl-C ends
// the program at once.
func interruptible(parent context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(parent, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// advance plays a run up to an instant, showing progress if that takes a
// while. It calls tick a few times a second, and stops at its error.
func advance(ctx context.Context, r *engine.Run, to sim.Time, bar *progress, tick func() error) error {
	const interval = 250 * time.Millisecond
	defer bar.clear()
	for {
		slice, cancel := context.WithTimeout(ctx, interval)
		err := r.Play(slice, to)
		cancel()
		switch {
		case r.Err() != nil || err == nil:
			return r.Err()
		case ctx.Err() != nil:
			return errInterrupted
		}
		if err := tick(); err != nil {
			return err
		}
		bar.show(float64(r.Now())/float64(to), fmt.Sprintf("%s of %s", sim.Span(r.Now().Round(time.Second)), sim.Span(to)))
	}
}

// inspection is the flags of a command that looks at one instant of a run.
type inspection struct {
	scenario *scenarioFlags
	at       *instant
	group    string
}

func (e *env) inspects(cmd *cobra.Command) *inspection {
	in := &inspection{scenario: e.takesScenario(cmd), at: atFlag(cmd)}
	cmd.Flags().StringVar(&in.group, "group", "", "look only at the group of this `NAME`")
	return in
}

// inspect plays a scenario up to --at, and returns the groups that --group picks.
func (e *env) inspect(ctx context.Context, arg string, in *inspection, options engine.Options) (*engine.Run, []string, error) {
	s, err := e.load(arg, in.scenario)
	if err != nil {
		return nil, nil, err
	}
	at, err := in.at.in(s)
	if err != nil {
		return nil, nil, err
	}
	ctx, stop := interruptible(ctx)
	defer stop()
	options.Assignors = e.own
	r := engine.New(s, options)
	if err := advance(ctx, r, at, e.newProgress(), func() error { return nil }); err != nil {
		return nil, nil, err
	}
	groups := r.GroupNames()
	switch {
	case in.group == "":
		return r, groups, nil
	case slices.Contains(groups, in.group):
		return r, []string{in.group}, nil
	}
	return nil, nil, errors.New("there is no group " + spelling.Quote(in.group) + spelling.Hint(in.group, groups, ""))
}

// page is standard output, for text that wraps on a terminal.
func (e *env) page() report.Page {
	columns, _ := terminalWidth(e.stdout)
	return report.Page{Writer: e.stdout, Width: columns}
}
