package offsetset

import (
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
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

// scatter adds the offsets below n in a random order, which leaves many gaps on the way.
func scatter(n int, each func(set *Set, offset, added int64)) *Set {
	var set Set
	for _, o := range rand.New(rand.NewPCG(1, 2)).Perm(n) {
		each(&set, int64(o), set.Add(int64(o), int64(o)+1))
	}
	return &set
}

func TestManyGapsCloseUp(t *testing.T) {
	const n = 40 * blockSize
	var in [n]bool
	mostBlocks := 0
	set := scatter(n, func(set *Set, offset, added int64) {
		in[offset] = true
		mostBlocks = max(mostBlocks, len(set.blocks))
		if other := offset * 7 % n; added != 1 || !set.Has(offset) || set.Has(other) != in[other] {
			t.Fatalf("after adding %d the set is wrong about it, or about %d", offset, other)
		}
	})
	if mostBlocks < 5 || len(set.blocks) != 0 || set.last != (span{0, n}) {
		t.Errorf("the set had up to %d blocks, and ends as %v", mostBlocks, *set)
	}
}

func BenchmarkOutOfOrder(b *testing.B) {
	for _, n := range []int{1_000, 10_000, 100_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			for b.Loop() {
				scatter(n, func(*Set, int64, int64) {})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/offset")
		})
	}
}
