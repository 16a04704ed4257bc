package ledger

import (
	"math/bits"
	"time"
)

// histogram counts durations in 128 buckets for each power of two, so the
// middle of a bucket is within 0.4% of all that it holds.
type histogram struct {
	buckets  []int64
	count    int64
	min, max time.Duration
}

const fineBits = 7

func (h *histogram) add(d time.Duration) {
	shift := max(bits.Len64(uint64(d))-fineBits-1, 0)
	i := shift<<fineBits + int(d>>shift)
	if i >= len(h.buckets) {
		h.buckets = append(h.buckets, make([]int64, i+1-len(h.buckets))...)
	}
	h.buckets[i]++
	h.count++
	if h.count == 1 {
		h.min = d
	}
	h.min, h.max = min(h.min, d), max(h.max, d)
}

// nth returns the nth shortest duration, from 1.
func (h *histogram) nth(n int64) time.Duration {
	switch n {
	case 1:
		return h.min
	case h.count:
		return h.max
	}
	for i, count := range h.buckets {
		n -= count
		if n <= 0 {
			shift := max(i>>fineBits-1, 0)
			middle := time.Duration(i-shift<<fineBits)<<shift + time.Duration(1)<<shift/2
			return min(max(middle, h.min), h.max)
		}
	}
	return h.max
}

// median is the mean of the middle two if the count is even.
func (h *histogram) median() time.Duration { return (h.nth((h.count+1)/2) + h.nth(h.count/2+1)) / 2 }

// percentile returns the shortest duration that p percent do not exceed.
func (h *histogram) percentile(p int64) time.Duration { return h.nth((h.count*p + 99) / 100) }
