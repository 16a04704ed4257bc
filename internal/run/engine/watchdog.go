package engine

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/kafkasim/kafkasim/internal/sim"
)

// lookEvery is how often, in wall time, the watchdog looks at a run that is playing.
const lookEvery = 5 * time.Millisecond

// watchdog stops a run from outside, when its context ends or it runs out of
// memory. One instant can take any amount of either, so it looks from another
// goroutine. All that it can do to the run is to halt its clock, for good.
type watchdog struct {
	clock  *sim.Clock
	memory memoryBudget
	// halted ends when the clock is halted, and holds the cause.
	halted context.Context
	cancel context.CancelCauseFunc

	mu    sync.Mutex
	timer *time.Timer
	due   time.Time
	// ctx is nil while the run is not playing.
	ctx context.Context
}

func newWatchdog(clock *sim.Clock) *watchdog {
	w := &watchdog{clock: clock, memory: newMemoryBudget(), due: time.Now().Add(lookEvery)}
	w.halted, w.cancel = context.WithCancelCause(context.Background())
	w.timer = time.AfterFunc(time.Hour, w.look)
	w.timer.Stop()
	return w
}

// start watches until stop. The next look may be overdue, if the run is played in many short calls.
func (w *watchdog) start(ctx context.Context) {
	playing.Add(1)
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ctx = ctx
	w.lookIfDue()
}

func (w *watchdog) stop() {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.ctx = nil
	w.timer.Stop()
	playing.Add(-1)
}

func (w *watchdog) look() {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.ctx != nil {
		w.lookIfDue()
	}
}

func (w *watchdog) lookIfDue() {
	if now := time.Now(); !now.Before(w.due) {
		w.due = now.Add(lookEvery)
		w.halt(cmp.Or(w.ctx.Err(), w.memory.check()))
	}
	if !w.clock.Halted() {
		w.timer.Reset(time.Until(w.due))
	}
}

// halt stops the run if there is a cause. Only the first is kept.
func (w *watchdog) halt(cause error) {
	if cause != nil {
		w.cancel(cause)
		w.clock.Halt()
	}
}

// err returns why the run was halted, if it was.
func (w *watchdog) err() error { return context.Cause(w.halted) }
