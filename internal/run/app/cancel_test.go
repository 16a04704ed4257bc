package app_test

import (
	"context"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// One poll returns all the records, and they take no time, so no timer comes between them.
func TestACancelEndsWorkThatTakesNoTime(t *testing.T) {
	const records = 5000
	for _, model := range models {
		s := load(t, oneTopic(1, "max.poll.records: 5000", "time: 0s, model: "+model, "at: 0s, produce: {topic: t, count: 5000}", startA)).Scenario()
		ctx, cancel := context.WithCancel(t.Context())
		run := engine.New(s, engine.Options{Records: true, OnEvent: func(e *trace.Event) {
			if e.Kind == trace.Processed {
				cancel()
				// Another goroutine halts the clock, and needs its turn.
				time.Sleep(time.Millisecond)
			}
		}})
		err := run.Play(ctx, s.Duration)
		cancel()
		if got := run.Group("g").Totals.Processed; err == nil || got == 0 || got == records {
			t.Errorf("%s: %d records were processed, and the run ended with %v", model, got, err)
		}
	}
}
