package cli

import (
	"context"
	"fmt"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/sim"
)

// advance plays a run up to an instant, showing progress if that takes a
// while. It calls tick a few times a second.
func advance(ctx context.Context, r *engine.Run, to sim.Time, bar *progress, tick func()) error {
	const interval = 250 * time.Millisecond
	defer bar.clear()
	due := time.Now().Add(interval)
	return r.PlayAndReport(ctx, to, func() {
		if time.Now().After(due) {
			tick()
			bar.show(float64(r.Now())/float64(to), fmt.Sprintf("%s of %s", sim.Span(r.Now().Round(time.Second)), sim.Span(to)))
			due = time.Now().Add(interval)
		}
	})
}
