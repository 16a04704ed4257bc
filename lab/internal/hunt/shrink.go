package hunt

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
	"github.com/kafkasim/kafkasim/internal/scenario/specfile"
)

// aftermath is how long a shrunk scenario goes on after its first difference.
const aftermath = 4 * time.Second

// Shrink drops steps from a case for as long as the same difference comes
// first, and returns the smallest that it found. Play records some cases at
// once, so each round takes the scenario's duration. They are kept in scratch.
func Shrink(ctx context.Context, c *Case, scratch string, play func([]*Case) error) (*Case, error) {
	s := shrinker{scratch: scratch, play: play, kafka: c.Recording.Kafka}
	var at float64
	s.difference, at = c.Result.FirstDifference()
	if s.difference == "" {
		return nil, fmt.Errorf("%s matches the simulation, so there is nothing to shrink", c.path)
	}
	base := *c.scenario
	if at > 0 {
		base.Duration = min(base.Duration, time.Duration(at)*time.Millisecond+aftermath).Round(time.Second)
		base.Steps = slices.DeleteFunc(slices.Clone(base.Steps), func(step spec.Step) bool { return step.At >= base.Duration })
	}

	// The first round finds the steps that can go one at a time.
	drops := [][]int{nil}
	for i := range base.Steps {
		drops = append(drops, []int{i})
	}
	kept, err := s.try(ctx, base, drops)
	if err != nil {
		return nil, err
	}
	if len(kept) == 0 {
		return nil, fmt.Errorf("the difference did not come again, so it may be a race: %s", s.difference)
	}

	// The second drops ever more of them together.
	drops = nil
	var together []int
	for _, k := range kept {
		together = append(together, k.dropped...)
		drops = append(drops, slices.Clone(together))
	}
	smaller, err := s.try(ctx, base, drops)
	if err != nil {
		return nil, err
	}
	kept = append(kept, smaller...)
	return slices.MaxFunc(kept, func(a, b candidate) int { return len(a.dropped) - len(b.dropped) }).Case, nil
}

type shrinker struct {
	scratch, kafka, difference string
	play                       func([]*Case) error
	made                       int
}

type candidate struct {
	*Case
	dropped []int
}

// try plays the scenario without each set of steps, and returns those that still show the difference.
func (s *shrinker) try(ctx context.Context, base spec.Scenario, drops [][]int) ([]candidate, error) {
	var candidates []candidate
	var cases []*Case
	for _, dropped := range drops {
		s.made++
		c, err := New(ctx, filepath.Join(s.scratch, fmt.Sprintf("smaller-%d.yaml", s.made)), specfile.Encode(without(base, dropped)), s.kafka)
		if err != nil {
			continue // a later step needs the dropped one
		}
		c.Least = 1
		candidates = append(candidates, candidate{c, dropped})
		cases = append(cases, c)
	}
	if err := s.play(cases); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(candidates, func(c candidate) bool {
		difference, _ := c.Result.FirstDifference()
		return difference != s.difference
	}), nil
}

func without(s spec.Scenario, dropped []int) *spec.Scenario {
	steps := s.Steps
	s.Steps = nil
	for i, step := range steps {
		if !slices.Contains(dropped, i) {
			s.Steps = append(s.Steps, step)
		}
	}
	return &s
}

// MoveTo saves a case that New made at another path, in place of what is there.
func (c *Case) MoveTo(path string) error {
	c.path = path
	if err := os.WriteFile(path, c.text, 0o644); err != nil {
		return err
	}
	return c.save()
}
