package ledger

import (
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/test/testseed"
)

func TestMain(m *testing.M) {
	testseed.Fix()
	m.Run()
}

func TestHistogramIsWithinHalfAPercent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var h histogram
		var all []time.Duration
		for _, n := range rapid.SliceOfN(rapid.Int64Range(0, int64(30*24*time.Hour)), 1, 200).Draw(t, "durations") {
			h.add(time.Duration(n))
			all = append(all, time.Duration(n))
		}
		slices.Sort(all)
		near := func(name string, got, want time.Duration) {
			if (got - want).Abs() > want/200+time.Nanosecond {
				t.Fatalf("%s is %v, want %v", name, got, want)
			}
		}
		n := len(all)
		near("the median", h.median(), (all[(n-1)/2]+all[n/2])/2)
		near("p95", h.percentile(95), all[(n*95+99)/100-1])
		for i, want := range all {
			near("a rank", h.nth(int64(i+1)), want)
		}
	})
}
