package engine

import (
	"testing"
	"time"
)

// Three members would play some 14,000 timers in the ten minutes, were every request sent.
func TestAnIdleGroupCostsLittleButItsCommits(t *testing.T) {
	for _, config := range []string{"group.protocol: classic", "group.protocol: consumer"} {
		s := billing(t, "11m", "config: {"+config+"}", "at: 0s, start: billing")
		r := New(s, Options{})
		r.AdvanceTo(time.Minute)
		before, instants := len(r.Offsets("billing", 0, false)), 0
		for ; r.Now() < s.Duration; instants++ {
			r.AdvanceTo(r.NextActivity())
		}
		const commits = 10 * 60 / 5
		if instants > 4*commits {
			t.Errorf("%s: something happens at %d instants, want little more than %d for each member", config, instants, commits)
		}
		if got := len(r.Offsets("billing", 0, false)) - before; got != 4*commits {
			t.Errorf("%s: %d offsets were committed, want %d", config, got, 4*commits)
		}
	}
}
