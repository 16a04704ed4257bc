// Package offsetset is a set of offsets, stored as ranges.
package offsetset

import (
	"iter"
	"math"
	"slices"
	"sort"
)

type span struct{ from, to int64 }

// blockSize is the most spans that one change has to move.
const blockSize = 128

// Set holds offsets. The zero value is empty. Ranges run from an offset up to,
// not including, another.
type Set struct {
	// The spans are in order, and do not touch. Most sets have only the last.
	blocks [][]span
	last   span
	size   int64
}

// Len returns how many offsets the set holds.
func (s *Set) Len() int64 { return s.size }

// End returns the offset after the highest one, or 0.
func (s *Set) End() int64 { return s.last.to }

// Add adds a range and returns how many of its offsets are new.
func (s *Set) Add(from, to int64) int64 {
	if from >= to {
		return 0
	}
	before := s.size
	if s.size > 0 && s.last.to == from {
		s.last.to = to
		s.size += to - from
	} else {
		s.insert(s.take(from, to))
	}
	return s.size - before
}

// Remove takes a range out.
func (s *Set) Remove(from, to int64) {
	if s.size == 0 || from >= to {
		return
	}
	hull := s.take(from, to)
	s.insert(span{hull.from, from})
	s.insert(span{to, hull.to})
}

// Find reports whether the set holds an offset, and the first later offset of
// which the opposite is true, or math.MaxInt64.
func (s *Set) Find(offset int64) (in bool, until int64) {
	switch r, ok := s.next(offset); {
	case !ok:
		return false, math.MaxInt64
	case r.from > offset:
		return false, r.from
	default:
		return true, r.to
	}
}

// Has reports whether the set holds an offset.
func (s *Set) Has(offset int64) bool {
	in, _ := s.Find(offset)
	return in
}

// Below counts the offsets under a limit. It is quick for a limit near the end.
func (s *Set) Below(limit int64) int64 {
	count := s.size
	for from, to := range s.From(limit) {
		count -= to - from
	}
	return count
}

// From yields the ranges in order, leaving out what is below an offset.
func (s *Set) From(offset int64) iter.Seq2[int64, int64] {
	return func(yield func(from, to int64) bool) {
		for r, ok := s.next(offset); ok; r, ok = s.next(r.to) {
			if !yield(max(r.from, offset), r.to) {
				return
			}
		}
	}
}

// next returns the span that holds an offset, or else the first beyond it.
func (s *Set) next(offset int64) (r span, ok bool) {
	if b, i := s.search(offset); b < len(s.blocks) {
		return s.blocks[b][i], true
	}
	return s.last, s.size > 0 && s.last.to > offset
}

// search is next among the blocks. If they have no such span, b is their number.
func (s *Set) search(offset int64) (b, i int) {
	b = sort.Search(len(s.blocks), func(b int) bool { return s.blocks[b][len(s.blocks[b])-1].to > offset })
	if b < len(s.blocks) {
		i = sort.Search(len(s.blocks[b]), func(i int) bool { return s.blocks[b][i].to > offset })
	}
	return b, i
}

// take removes the spans that touch a range, and returns the range widened to cover them.
func (s *Set) take(from, to int64) span {
	hull := span{from, to}
	for r, ok := s.next(from - 1); ok && r.from <= to; r, ok = s.next(from - 1) {
		s.delete(r)
		hull = span{min(hull.from, r.from), max(hull.to, r.to)}
	}
	return hull
}

func (s *Set) delete(r span) {
	s.size -= r.to - r.from
	if s.size == 0 {
		s.last = span{}
		return
	}
	if r == s.last {
		block := s.blocks[len(s.blocks)-1]
		r = block[len(block)-1]
		s.last = r
	}
	b, i := s.search(r.from)
	s.blocks[b] = slices.Delete(s.blocks[b], i, i+1)
	if len(s.blocks[b]) == 0 {
		s.blocks = slices.Delete(s.blocks, b, b+1)
	}
}

// insert adds a span that touches no other. An empty one is ignored.
func (s *Set) insert(r span) {
	if r.from >= r.to {
		return
	}
	wasEmpty := s.size == 0
	s.size += r.to - r.from
	if wasEmpty {
		s.last = r
		return
	}
	if r.from > s.last.from {
		r, s.last = s.last, r
	}
	b, i := s.search(r.from)
	if b == len(s.blocks) {
		if b == 0 || len(s.blocks[b-1]) == blockSize {
			s.blocks = append(s.blocks, nil)
		}
		b = len(s.blocks) - 1
		i = len(s.blocks[b])
	}
	block := slices.Insert(s.blocks[b], i, r)
	s.blocks[b] = block
	if half := blockSize / 2; len(block) > blockSize {
		s.blocks[b] = block[:half]
		s.blocks = slices.Insert(s.blocks, b+1, slices.Clone(block[half:]))
	}
}
