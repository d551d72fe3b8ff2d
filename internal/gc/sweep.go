package gc

import (
	"math/bits"

	"jvm.example/jvm/internal/heap"
)

// sweepYoung finds the holes in the memory that was handed out since the last collection.
func (h *Heap) sweepYoung() {
	f := &h.free
	// In reverse, so that the bins give the holes out in the same order again.
	for i := len(f.usedHoles) - 1; i >= 0; i-- {
		h.sweep(f.usedHoles[i], f.add)
	}
	pieces := f.spare[0][:0]
	for _, piece := range join(f.usedPieces) {
		h.sweep(piece, func(hole span) { pieces = append(pieces, hole) })
	}
	f.addPieces(pieces)
	f.spare[0] = pieces
	f.startCycle()
}

// sweepAll finds all holes anew.
func (h *Heap) sweepAll() {
	f := &h.free
	for i := range f.bins {
		f.bins[i] = f.bins[i][:0]
	}
	f.large, f.smallBytes = f.large[:0], 0
	h.sweep(span{firstObject, f.wilderness.start}, f.add)
	f.startCycle()
}

// sweep yields, in order, the holes between the marked objects of s. No object may cross the bounds of s.
// It reads only the marks, and the header of an object that has no marked neighbour close behind it.
func (h *Heap) sweep(s span, found func(span)) {
	last := heap.Null
	holeBefore := func(next heap.Ref) {
		hole := span{s.start, next}
		if last != heap.Null {
			hole.start = last + granules(h.sizeOf(last))
		}
		if hole.size() >= minHole {
			if h.stress != 0 {
				// A reference that the roots missed now leads to an object with no class, which fails at once.
				clear(span{hole.start, min(hole.end, hole.start+largeHole)}.in(h.space.Memory))
			}
			found(hole)
		}
	}
	for base := s.start &^ (cardGranules - 1); base < s.end; base += cardGranules {
		word := h.marks[base>>cardShift]
		if word == 0 {
			continue
		}
		if base < s.start {
			word &^= markBit(s.start) - 1
		}
		if s.end-base < cardGranules {
			word &= markBit(s.end) - 1
		}
		for word != 0 {
			object := base + heap.Ref(bits.TrailingZeros64(word))
			if object-last > minHole {
				holeBefore(object)
			}
			if isDense(word) {
				last = base + heap.Ref(bits.Len64(word)-1)
				break
			}
			last, word = object, word&(word-1)
		}
	}
	holeBefore(s.end)
}

// isDense reports whether there are never minHole clear bits in a row between two set bits of a word.
func isDense(word uint64) bool {
	word >>= bits.TrailingZeros64(word) & 63
	for shift := 1; shift < minHole; shift *= 2 {
		word |= word >> shift
	}
	return word&(word+1) == 0
}
