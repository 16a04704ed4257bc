package course

import (
	"context"
	"fmt"

	"github.com/kafkasim/kafkasim/assignors"
	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

// FalseClaims plays an exercise's solution, which claims to pass, and its
// tempting fix, which claims to miss. It tells of each that does otherwise.
func FalseClaims(ctx context.Context, s *spec.Scenario, own []assignors.Assignor) []string {
	var faults []string
	for _, claim := range []struct {
		key    string
		set    []spec.Override
		passes bool
	}{{"solution", s.Exercise.Solution, true}, {"tempting", s.Exercise.Tempting, false}} {
		if len(claim.set) == 0 {
			continue
		}
		report, err := Grade(ctx, s, claim.set, own)
		switch {
		case err != nil:
			faults = append(faults, fmt.Sprintf("%s cannot be played: %v", claim.key, err))
		case report.Passed() == claim.passes:
		case report.Passed():
			faults = append(faults, claim.key+" should miss the goal, but meets it\n  Tighten the expect steps, or choose other settings.")
		default:
			fault := fmt.Sprintf("%s should meet the goal, but misses it with seed %d", claim.key, report.Scenario.Seed)
			for _, reason := range report.Reasons() {
				fault += "\n  " + reason
			}
			faults = append(faults, fault)
		}
	}
	return faults
}
