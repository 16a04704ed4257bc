package sim

import "math/bits"

// A slot lasts about 2 ms, and the wheel about 9 s. Its reach leaves room for
// the present slot.
const (
	slotBits   = 21
	slotLength = 1 << slotBits
	slots      = 64 * 64
	wheelReach = (slots - 1) * slotLength
)

func slotOf(at Time) uint64 { return uint64(at) >> slotBits % slots }

// wheel holds entries within its reach, in a sorted ring for each slot.
type wheel struct {
	// first is the entry that is due first, or nil.
	first *entry
	free  *cell
	// used has a bit for each slot with entries, and usedWords for each word of used that has any.
	usedWords uint64
	used      [slots / 64]uint64
	// last holds each ring by its last cell, after which comes its first.
	last [slots]*cell
}

type cell struct {
	entry
	next *cell
}

// add reports false for an entry that belongs in the middle of its ring.
func (w *wheel) add(e entry) bool {
	if w.free == nil {
		w.free = &cell{}
	}
	slot, c := slotOf(e.at), w.free
	switch last := w.last[slot]; {
	case last == nil:
		w.free, c.next, w.last[slot] = c.next, c, c
		w.used[slot/64] |= 1 << (slot % 64)
		w.usedWords |= 1 << (slot / 64)
	case last.before(e):
		w.free, c.next, last.next, w.last[slot] = c.next, last.next, c, c
	case e.before(last.next.entry):
		w.free, c.next, last.next = c.next, last.next, c
	default:
		return false
	}
	if c.entry = e; w.first == nil || e.before(*w.first) {
		w.first = &c.entry
	}
	return true
}

// drop removes the first entry.
func (w *wheel) drop() {
	slot := slotOf(w.first.at)
	last := w.last[slot]
	c := last.next
	if last.next, c.next, w.free = c.next, w.free, c; c != last {
		w.first = &last.next.entry
		return
	}
	w.last[slot] = nil
	if w.used[slot/64] &^= 1 << (slot % 64); w.used[slot/64] == 0 {
		w.usedWords &^= 1 << (slot / 64)
	}
	if w.first = nil; w.usedWords != 0 {
		w.first = &w.last[w.usedAfter(slot)%slots].next.entry
	}
}

// usedAfter returns the next slot round the wheel that has entries. There must be one.
func (w *wheel) usedAfter(slot uint64) uint64 {
	if rest := w.used[slot/64] >> (slot % 64); rest != 0 {
		return slot + uint64(bits.TrailingZeros64(rest))
	}
	word := slot/64 + 1
	word += uint64(bits.TrailingZeros64(bits.RotateLeft64(w.usedWords, -int(word%64))))
	return word*64 + uint64(bits.TrailingZeros64(w.used[word%64]))
}
