package broker

import "github.com/kafkasim/kafkasim/internal/kafka/protocol"

// keyFacts is all that a producer needs of a key's text.
type keyFacts struct {
	hash  uint32
	bytes int32
}

// mostCachedKeys bounds the table of numbered keys, which steps cycle through.
const mostCachedKeys = 1 << 20

func (s *Store) keyFacts(key protocol.Key) keyFacts {
	if key == protocol.NoKey {
		return keyFacts{}
	}
	if key >= 0 && int(key) < len(s.numberedKeys) {
		return s.numberedKeys[key]
	}
	name := s.env.Keys.Name(key)
	facts := keyFacts{murmur2(name), int32(len(name))}
	if int(key) == len(s.numberedKeys) && key < mostCachedKeys {
		s.numberedKeys = append(s.numberedKeys, facts)
	}
	return facts
}

// partitionOf masks the sign bit off, which is not the same as Java's abs.
func partitionOf(hash uint32, partitions int) uint32 { return hash &^ (1 << 31) % uint32(partitions) }

// murmur2 is the 32-bit MurmurHash2 with Kafka's seed.
func murmur2(key string) uint32 {
	const seed, mix = 0x9747b28c, 0x5bd1e995
	h := seed ^ uint32(len(key))
	for ; len(key) >= 4; key = key[4:] {
		k := littleEndian(key[:4]) * mix
		h = h*mix ^ (k^k>>24)*mix
	}
	if key != "" {
		h = (h ^ littleEndian(key)) * mix
	}
	h = (h ^ h>>13) * mix
	return h ^ h>>15
}

func littleEndian(bytes string) (n uint32) {
	for i := range len(bytes) {
		n |= uint32(bytes[i]) << (8 * i)
	}
	return n
}
