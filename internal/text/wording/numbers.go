// Package wording writes numbers, lists and paragraphs for people to read.
package wording

import (
	"fmt"
	"strconv"
	"strings"
)

// Number writes an integer with commas between its thousands.
func Number(n int64) string {
	text := strconv.FormatInt(n, 10)
	for i := len(text) - 3; i > 0 && text[i-1] != '-'; i -= 3 {
		text = text[:i] + "," + text[i:]
	}
	return text
}

// Count writes a number with its noun, when it is printed: 1 record, 2 records.
func Count[T ~int | ~int32 | ~int64](n T, noun string) fmt.Stringer { return count{int64(n), noun} }

type count struct {
	n    int64
	noun string
}

func (c count) String() string {
	switch {
	case c.n == 1:
		return "1 " + c.noun
	case strings.HasSuffix(c.noun, "ch"):
		return Number(c.n) + " " + c.noun + "es"
	}
	return Number(c.n) + " " + c.noun + "s"
}
