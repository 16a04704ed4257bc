package hunt

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// What a busy machine does to a run that the lab still keeps.
const (
	nudges      = 40
	mostLate    = 120 * time.Millisecond
	mostLatency = 25 * time.Millisecond
	// latencyLasts is how long a consumer keeps one latency.
	latencyLasts = 1500 * time.Millisecond
)

// IsCloseCall reports whether the simulation matches with some other seed and
// a little lateness. The difference then turns on which of two things came first.
func (c *Case) IsCloseCall(ctx context.Context) (bool, error) {
	for n := range nudges {
		result, err := c.Recording.Replay(ctx, nudged(*c.scenario, n))
		if err != nil {
			return false, err
		}
		if result.Differences() == 0 {
			return true, nil
		}
	}
	return false, nil
}

// nudged makes the steps late and the consumers' networks slow, more so as n grows.
func nudged(s spec.Scenario, n int) *spec.Scenario {
	random := rand.New(rand.NewPCG(uint64(n), 0))
	upTo := func(most time.Duration) time.Duration {
		// Squaring makes most delays short.
		share := random.Float64()
		return time.Duration(share * share * float64(most) * float64(n+1) / nudges)
	}
	s.Seed += int64(n + 1)
	s.Steps = slices.Clone(s.Steps)
	roster := spec.NewRoster(&s)
	slowedByScenario := map[*spec.Member]bool{}
	var previous time.Duration
	for i, step := range s.Steps {
		if delay, ok := step.Action.(spec.Delay); ok {
			for _, m := range roster.Resolve(delay.Who) {
				slowedByScenario[m] = true
			}
		}
		previous = max(previous, step.At+upTo(mostLate))
		s.Steps[i].At = previous
	}
	for _, m := range roster.Members {
		for at := time.Duration(0); at < s.Duration && !slowedByScenario[m]; at += latencyLasts {
			s.Steps = append(s.Steps, spec.Step{At: at, Action: spec.Delay{Who: spec.Who{m.Name}, By: upTo(mostLatency)}})
		}
	}
	slices.SortStableFunc(s.Steps, func(a, b spec.Step) int { return cmp.Compare(a.At, b.At) })
	return &s
}
