package gc

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/platform"
)

// A thread's first TLAB in each cycle is small, so that threads which allocate little cost little,
// and each later one is twice the size, up to what the first-level cache holds while it is zeroed and filled.
const (
	minTLAB = 512 >> heap.RefShift
	maxTLAB = largeHole
	// An object above this size that does not fit in the TLAB goes beside it.
	maxInTLAB = maxTLAB / 4
	// A heap of this size is likely to go on growing, so its next page is asked for ahead of need.
	populateFrom = 32 << 20

	// Small holes are slow to allocate in, so they are used only while they waste more than this
	// and more than a quarter of the size of the old objects.
	toleratedWaste = 2 << 20
	holesAtOnce    = 32
)

// Buffer is a thread's share of the heap.
type Buffer struct {
	TLAB  *heap.TLAB
	size  heap.Ref // of the last TLAB
	holes []span   // small ones, for the next TLABs
}

// Retire gives up what is left in the buffer, for the next collection to find.
func (b *Buffer) Retire() {
	*b.TLAB, b.size, b.holes = heap.TLAB{}, b.size/4, b.holes[:0]
}

// Allocate returns size bytes of zeroed memory, or null if MakeRoom must run first.
// The object's header must be written before the next safepoint.
func (h *Heap) Allocate(b *Buffer, size uintptr) heap.Ref {
	n := granules(size)
	if b.TLAB.End-b.TLAB.Top < n {
		if n > maxInTLAB || h.stress != 0 {
			return h.claim(nil, n, n).start
		}
		fresh := h.refill(b, n)
		if fresh.size() == 0 {
			return heap.Null
		}
		*b.TLAB = heap.TLAB{Top: fresh.start, End: fresh.end}
	}
	b.TLAB.Top += n
	return b.TLAB.Top - n
}

// refill returns zeroed memory for a TLAB of at least n granules, or an empty span.
func (h *Heap) refill(b *Buffer, n heap.Ref) span {
	for len(b.holes) > 0 && n < mediumHole {
		last := len(b.holes) - 1
		hole := b.holes[last]
		if b.holes = b.holes[:last]; hole.size() >= n {
			clear(hole.in(h.space.Memory))
			return hole
		}
	}
	b.size = min(max(2*b.size, minTLAB), maxTLAB)
	return h.claim(b, n, max(n, b.size))
}

// claim takes between need and want granules out of the cycle's budget, and zeroes them.
// If they are for a buffer, it may give that some small holes too.
func (h *Heap) claim(b *Buffer, need, want heap.Ref) span {
	h.mu.Lock()
	s := h.take(b, need, want)
	dirty := span{s.start, max(s.start, min(s.end, h.free.untouched))}
	crosses := s.end > firstObject+granules(populateFrom) && s.end/granules(hugePage) > h.free.untouched/granules(hugePage)
	h.free.untouched = max(h.free.untouched, s.end)
	h.mu.Unlock()
	if next := (s.end/granules(hugePage) + 1) * granules(hugePage); crosses && int(next+granules(hugePage))>>cardShift < len(h.marks) {
		go platform.Populate(h.space.Contents(next, 0, hugePage)) // so that another processor waits for the kernel
	}
	clear(dirty.in(h.space.Memory))
	return s
}

func (h *Heap) take(b *Buffer, need, want heap.Ref) span {
	left := (h.budget - h.allocated) >> heap.RefShift
	if left < int64(need) {
		return span{}
	}
	if h.stress != 0 {
		if h.untilStress == 0 {
			return span{}
		}
		h.untilStress--
	}
	var s span
	if b != nil && (h.packing || h.free.smallBytes > max(toleratedWaste, h.live/4)) {
		s = h.takeSmallHoles(b, need, want)
	}
	if s.size() == 0 {
		s = h.free.take(need, heap.Ref(min(int64(want), left)))
	}
	h.allocated += s.bytes()
	return s
}

// takeSmallHoles returns a small hole of at least need granules, if there is one, and puts more in the buffer.
func (h *Heap) takeSmallHoles(b *Buffer, need, want heap.Ref) span {
	first := h.free.takeHole(need, 0, mediumBin)
	for total := first.size(); total != 0 && total < want && len(b.holes) < holesAtOnce; {
		hole := h.free.takeHole(need, 0, mediumBin)
		if hole.size() == 0 {
			break
		}
		b.holes, total = append(b.holes, hole), total+hole.size()
		h.allocated += hole.bytes()
	}
	return first
}
