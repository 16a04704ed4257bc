package job

import (
	"strings"

	"github.com/kafkasim/kafkasim/internal/kafka/javahash"
)

// Prefix pads a word until its Java hash is zero. A name then hashes the same
// with the prefix as without, so a group keeps its coordinator, and a topic its
// place in every HashMap, which some assignors' results depend on.
func Prefix(word string) string {
	// Seven digits in base 31 can spell any 32-bit value. These are '_' to '}',
	// so the search goes on until a topic's name may have them all.
	const digits, zero = 7, '_'
	shortfall := uint64(uint32(-javahash.String(word + strings.Repeat(string(zero), digits))))
	for value := shortfall; ; value += 1 << 32 {
		padding, rest := make([]byte, digits), value
		for i := digits - 1; i >= 0; i-- {
			padding[i] = zero + byte(rest%31)
			rest /= 31
		}
		if rest > 0 {
			return Prefix(word + "x")
		}
		if !strings.ContainsAny(string(padding), "`{|}") {
			return word + string(padding)
		}
	}
}
