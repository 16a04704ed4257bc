package verify

import (
	"context"

	"github.com/kafkasim/kafkasim/internal/run/engine"
	"github.com/kafkasim/kafkasim/internal/run/view"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/sim/trace"
)

// Replay plays the scenario that was recorded, and compares the two.
func (r Recording) Replay(ctx context.Context, s *spec.Scenario) (Result, error) {
	ours := observed{timelines: map[string][]entry{}, groups: map[string]*view.Group{}}
	run := engine.New(s, engine.Options{OnEvent: func(e *trace.Event) { ours.note(r, e) }})
	if err := run.Play(ctx, s.Duration); err != nil {
		return nil, err
	}
	for _, name := range run.GroupNames() {
		ours.groups[name] = new(run.Group(name))
	}
	return r.match(ours), nil
}
