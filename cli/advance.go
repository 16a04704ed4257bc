package cli

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/sim"
)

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
