// Package javahash reproduces the Java hash codes that show in Kafka's
// behaviour: where a group's offsets live, and the order of a HashMap.
package javahash

import (
	"cmp"
	"slices"
	"unicode/utf16"
)

// String is Java's String.hashCode: base 31 over UTF-16 units.
func String(s string) int32 {
	var h int32
	for _, r := range s {
		if high, low := utf16.EncodeRune(r); r > 0xffff {
			h = 31*(31*h+high) + low
		} else {
			h = 31*h + r
		}
	}
	return h
}

// Order sorts items, given in order of insertion, as a HashMap of default
// capacity that holds them would iterate.
func Order[T any](items []T, hash func(T) int32) {
	buckets := uint32(16)
	for len(items) > int(buckets/4*3) {
		buckets *= 2
	}
	bucket := func(item T) uint32 {
		h := uint32(hash(item))
		return (h ^ h>>16) & (buckets - 1)
	}
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(bucket(a), bucket(b)) })
}
