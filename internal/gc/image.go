package gc

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/image"
	"math/bits"
)

// Saved is a heap in an image. All its objects are old, and the holes between them wait for a full collection.
type Saved struct {
	End    heap.Ref
	live   int64
	fields referenceFields
	marks  image.List[uint64]
	arrays image.List[heap.Ref]
}

// Pack makes the heap use every hole and collect often, so that its objects come to lie close together.
func (h *Heap) Pack() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.packing = true
	h.plan(0)
}

// DropPending empties the list of references that wait to be enqueued, and reports whether it had any.
func (h *Heap) DropPending() bool {
	first := h.TakePending()
	for reference := first; reference != heap.Null; {
		link := heap.Field[heap.Ref](h.space.Memory, reference, h.discovered)
		reference, *link = *link, heap.Null
	}
	return first != heap.Null
}

// Save adds the heap to an image. Nothing may have changed it since a full collection.
func (h *Heap) Save(b *image.Builder) Saved {
	end := h.free.wilderness.start
	from, to := cardsBelow(end)
	return Saved{end, h.live, h.referenceFields, image.Put(b, h.marks[from:to]), image.Put(b, h.arrays[from:to])}
}

// Restore takes over the objects of an image that has been read into the empty heap.
func (h *Heap) Restore(saved Saved) {
	from, _ := cardsBelow(saved.End)
	copy(h.marks[from:], saved.marks.In(h.space.Memory))
	copy(h.arrays[from:], saved.arrays.In(h.space.Memory))
	h.free.wilderness.start, h.free.untouched, h.live = saved.End, saved.End, saved.live
	h.referenceFields = saved.fields
	h.afterFull(0)
	h.plan(0)
}

// Objects yields the objects that the last collection found alive.
func (h *Heap) Objects(yield func(heap.Ref) bool) {
	for card, end := cardsBelow(h.free.wilderness.start); card < end; card++ {
		for marks := h.marks[card]; marks != 0; marks &= marks - 1 {
			if !yield(heap.Ref(card<<cardShift + bits.TrailingZeros64(marks))) {
				return
			}
		}
	}
}
