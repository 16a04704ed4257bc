package offsetset

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/kafkasim/kafkasim/internal/test/testseed"
)

func TestMain(m *testing.M) {
	testseed.Fix()
	m.Run()
}

func TestSetAgreesWithAnArray(t *testing.T) {
	const size = 48
	rapid.Check(t, func(t *rapid.T) {
		var set Set
		var in [size + 1]bool
		count := func(from, to int64) (n int64) {
			for _, is := range in[from:to] {
				if is {
					n++
				}
			}
			return n
		}
		for range 40 {
			from := rapid.Int64Range(0, size).Draw(t, "from")
			to := min(from+rapid.Int64Range(0, 6).Draw(t, "length"), size)
			add := rapid.Bool().Draw(t, "add")
			if !add {
				set.Remove(from, to)
			} else if got, want := set.Add(from, to), to-from-count(from, to); got != want {
				t.Fatalf("Add(%d, %d) = %d, want %d", from, to, got, want)
			}
			for o := from; o < to; o++ {
				in[o] = add
			}

			var listed [size + 1]bool
			end := int64(0)
			for from, to := range set.From(0) {
				for end = from; end < to; end++ {
					listed[end] = true
				}
			}
			if listed != in || set.Len() != count(0, size) || set.End() != end {
				t.Fatalf("the set lists %v with length %d and end %d, want %v", listed, set.Len(), set.End(), in)
			}
			for o := range int64(size) {
				wantUntil := int64(math.MaxInt64)
				if i := slices.Index(in[o:], !in[o]); i >= 0 {
					wantUntil = o + int64(i)
				}
				if got, until := set.Find(o); got != in[o] || until != wantUntil || set.Below(o) != count(0, o) {
					t.Fatalf("at %d: in %v until %d with %d below, want %v, %d, %d", o, got, until, set.Below(o), in[o], wantUntil, count(0, o))
				}
			}
		}
	})
}
