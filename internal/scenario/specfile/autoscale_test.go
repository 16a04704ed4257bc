package specfile

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/kafkasim/kafkasim/internal/scenario/spec"
)

func deployed(group, step string) []byte {
	return fmt.Appendf(nil, "duration: 1m\ntopics: {t: 4}\ngroups:\n  g: {consumers: 1, %s}\nsteps:\n  - {at: 0s, %s}\n", group, step)
}

func TestAutoscaleHasTheDefaultsOfKEDAAndTheHPA(t *testing.T) {
	s, _, err := Parse("test.yaml", deployed("topics: [t], autoscale: {max: 3, lag: 10}", "crash: g-3"), Options{})
	if err != nil {
		t.Fatal(err)
	}
	want := spec.Autoscale{Min: 1, Max: 3, Lag: 10, Poll: 15 * time.Second, IdlePoll: 30 * time.Second, Tolerance: 0.1, ScaleDownWindow: 5 * time.Minute, Grace: 30 * time.Second}
	if got := *s.Groups[0].Autoscale; got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}

func TestAutoscalersAndSurgesAreWrittenBack(t *testing.T) {
	text := deployed("topics: [t], autoscale: {min: 0, max: 3, lag: 10, tolerance: 0, scale-down-window: 0s}", "roll: {consumer: g, surge: 2, grace: 9s}")
	checkRoundTrip(t, mustParse(t, string(text)+"services: {db: {concurrency: 1, slowdown: 5%}}\n"))
}

func TestBadAutoscalersAndRolls(t *testing.T) {
	for _, c := range []struct{ group, step, want string }{
		{"topics: [t], autoscale: {min: 4, max: 3, lag: 10}", "start: g", "min is 4, which is above max"},
		{"topics: [t], autoscale: {max: 3}", "start: g", "autoscale needs lag"},
		{"topics: [t], autoscale: {max: 3, lag: 1, poll: 5ms}", "start: g", "the least is 1s"},
		{"assign: [t-0], autoscale: {max: 3, lag: 1}", "start: g", "cannot go with assign"},
		{"topics: [t], autoscale: {max: 3, lag: 1}", "crash: g-4", "there is no"},
		{"topics: [t]", "roll: {consumer: g, surge: 1, down: 1s}", "surge and down cannot go together"},
		{"topics: [t]", "roll: {consumer: g, surge: 1, batch: 2}", "surge and batch cannot go together"},
		{"topics: [t]", "roll: {consumer: g, kill: true, grace: 1s}", "kill and grace cannot go together"},
	} {
		if _, _, err := Parse("test.yaml", deployed(c.group, c.step), Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s with %s: got %v, want %q", c.group, c.step, err, c.want)
		}
	}
}
