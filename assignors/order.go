package assignors

import (
	"cmp"
	"unicode/utf8"
)

// A memberOrder says who comes first when an assignor walks the group.
type memberOrder func(a, b *Member) int

func byID(a, b *Member) int { return compareAsJava(a.ID, b.ID) }

// staticFirst puts static members first, by instance, so that their place does
// not depend on the member id, which changes with each restart.
func staticFirst(a, b *Member) int {
	switch {
	case a.Instance == b.Instance:
		return byID(a, b)
	case a.Instance == "":
		return 1
	case b.Instance == "":
		return -1
	}
	return compareAsJava(a.Instance, b.Instance)
}

// compareAsJava orders strings by UTF-16 unit. That is the order of their bytes
// except that U+E000 to U+FFFF follow the characters that need two units.
func compareAsJava(a, b string) int {
	for i := range min(len(a), len(b)) {
		if a[i] != b[i] {
			return cmp.Compare(utf16Rank(a[i]), utf16Rank(b[i]))
		}
	}
	return cmp.Compare(len(a), len(b))
}

func utf16Rank(b byte) int {
	if b == 0xEE || b == 0xEF { // the first byte of U+E000 to U+FFFF
		return int(b) + utf8.RuneSelf
	}
	return int(b)
}
