package sim

import (
	"hash/fnv"
	"math/rand/v2"
)

// NewRand returns the random stream of one actor. Streams with different names
// are independent, so adding an actor leaves the others' choices as they were.
func NewRand(seed int64, actor string) *rand.Rand {
	h := fnv.New64a()
	_, _ = h.Write([]byte(actor))
	return rand.New(rand.NewPCG(uint64(seed), h.Sum64()))
}
