package sim

import (
	"math"
	"math/bits"
)

// A slot lasts about 2 ms, and the wheel about 9 s.
const (
	slotBits   = 21
	slotLength = 1 << slotBits
	slots      = 64 * 64
	noSlot     = math.MaxInt64
)

func slotOf(at Time) int64 { return int64(at) >> slotBits }

// wheel holds entries by slot. They must all lie within one turn of it.
type wheel struct {
	// cells holds a linked list for each slot, and one of free cells. A link is an index plus one.
	cells []cell
	free  int32
	// used has a bit for each slot with entries, and usedWords for each word of used that has any.
	usedWords uint64
	used      [slots / 64]uint64
	heads     [slots]int32
}

type cell struct {
	entry
	next int32
}

func (w *wheel) add(slot int64, e entry) {
	if w.free == 0 {
		w.cells = append(w.cells, cell{})
		w.free = int32(len(w.cells))
	}
	i, link := uint64(slot)%slots, w.free
	c := &w.cells[link-1]
	w.free = c.next
	c.entry, c.next, w.heads[i] = e, w.heads[i], link
	w.used[i/64] |= 1 << (i % 64)
	w.usedWords |= 1 << (i / 64)
}

// next returns the first slot after a given one that has entries, or noSlot.
func (w *wheel) next(after int64) int64 {
	from := uint64(after + 1)
	if rest := w.used[from%slots/64] >> (from % 64); rest != 0 {
		return after + 1 + int64(bits.TrailingZeros64(rest))
	}
	if w.usedWords == 0 {
		return noSlot
	}
	word := from/64 + 1
	word += uint64(bits.TrailingZeros64(bits.RotateLeft64(w.usedWords, -int(word%64))))
	return int64(word*64) + int64(bits.TrailingZeros64(w.used[word%64]))
}

// drain moves a slot's entries to a heap.
func (w *wheel) drain(slot int64, to *heap) {
	i := uint64(slot) % slots
	for link := w.heads[i]; link != 0; {
		c := &w.cells[link-1]
		to.push(c.entry)
		link, c.next, w.free = c.next, w.free, link
	}
	w.heads[i] = 0
	if w.used[i/64] &^= 1 << (i % 64); w.used[i/64] == 0 {
		w.usedWords &^= 1 << (i / 64)
	}
}
