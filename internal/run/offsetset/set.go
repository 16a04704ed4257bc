// Package offsetset is a set of offsets, stored as ranges.
package offsetset

import (
	"iter"
	"math"
	"sort"
)

type span struct{ from, to int64 }

func (r span) empty() bool { return r.from >= r.to }

// Set holds offsets. The zero value is empty. Ranges run from an offset up to,
// not including, another.
type Set struct {
	// The spans are in order: before, current, then after in reverse. Current is
	// the place of the last change, so the next costs only its distance from
	// there. It may be empty.
	current       span
	size          int64
	after, before []span
}

// Len returns how many offsets the set holds.
func (s *Set) Len() int64 { return s.size }

// Add adds a range and returns how many of its offsets are new.
func (s *Set) Add(from, to int64) int64 {
	if from >= to {
		return 0
	}
	if s.current.to == from && !s.current.empty() && (len(s.after) == 0 || to < s.after[len(s.after)-1].from) {
		s.current.to = to
		s.size += to - from
		return to - from
	}
	was := s.size
	hull := s.take(from, to)
	s.put(hull)
	return s.size - was
}

// Remove takes a range out.
func (s *Set) Remove(from, to int64) {
	if s.size == 0 || from >= to {
		return
	}
	hull := s.take(from, to)
	s.put(span{hull.from, from})
	s.put(span{to, hull.to})
}

// take removes the spans that touch a range, and returns the range widened to cover them.
func (s *Set) take(from, to int64) span {
	s.retire()
	for n := len(s.before); n > 0 && s.before[n-1].to >= from; n-- {
		s.after, s.before = append(s.after, s.before[n-1]), s.before[:n-1]
	}
	hull := span{from, to}
	for n := len(s.after); n > 0 && s.after[n-1].from <= to; n-- {
		next := s.after[n-1]
		s.after = s.after[:n-1]
		if next.to < from {
			s.before = append(s.before, next)
			continue
		}
		hull = span{min(hull.from, next.from), max(hull.to, next.to)}
		s.size -= next.to - next.from
	}
	return hull
}

func (s *Set) put(r span) {
	if !r.empty() {
		s.retire()
		s.current = r
		s.size += r.to - r.from
	}
}

func (s *Set) retire() {
	if !s.current.empty() {
		s.before, s.current = append(s.before, s.current), span{}
	}
}

func (s *Set) spans() int {
	if s.current.empty() {
		return len(s.before) + len(s.after)
	}
	return len(s.before) + 1 + len(s.after)
}

func (s *Set) at(i int) span {
	switch {
	case i < len(s.before):
		return s.before[i]
	case i == len(s.before) && !s.current.empty():
		return s.current
	}
	return s.after[s.spans()-1-i]
}

// Find reports whether the set holds an offset, and the first later offset of
// which the opposite is true, or math.MaxInt64.
func (s *Set) Find(offset int64) (in bool, until int64) {
	n := s.spans()
	i := sort.Search(n, func(i int) bool { return s.at(i).to > offset })
	if i == n {
		return false, math.MaxInt64
	}
	r := s.at(i)
	if r.from > offset {
		return false, r.from
	}
	return true, r.to
}

// Has reports whether the set holds an offset.
func (s *Set) Has(offset int64) bool {
	in, _ := s.Find(offset)
	return in
}

// End returns the offset after the highest one, or 0.
func (s *Set) End() int64 {
	if s.size == 0 {
		return 0
	}
	return s.at(s.spans() - 1).to
}

// Below counts the offsets under a limit. It is quick for a limit near the end.
func (s *Set) Below(limit int64) int64 {
	count := s.size
	for i := s.spans() - 1; i >= 0 && s.at(i).to > limit; i-- {
		r := s.at(i)
		count -= r.to - max(r.from, limit)
	}
	return count
}

// From yields the ranges in order, leaving out what is below an offset.
func (s *Set) From(offset int64) iter.Seq2[int64, int64] {
	return func(yield func(from, to int64) bool) {
		for i := range s.spans() {
			if r := s.at(i); r.to > offset && !yield(max(r.from, offset), r.to) {
				return
			}
		}
	}
}
