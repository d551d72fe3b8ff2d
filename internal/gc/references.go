package gc

import (
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// softLifePerMB is how long an unused soft reference is kept for each free megabyte, as in HotSpot.
const softLifePerMB = time.Second

// references is the state of java.lang.ref's objects.
type references struct {
	referenceFields
	clock *int64 // SoftReference.clock, in milliseconds

	softLife time.Duration // negative to clear all
	keptSoft bool          // the last collection kept an object for the sake of a soft reference

	// The references whose referents were not marked when they were. Soft ones count as weak.
	weak, final, phantom []heap.Ref

	pending      atomic.Uint32 // the head of the list, linked by Reference.discovered, that Java code is to enqueue
	pendingAdded chan struct{}
}

// referenceFields has the offsets of the fields of Reference and SoftReference, which are 0 until an instance is marked.
type referenceFields struct{ referent, next, discovered, timestamp uintptr }

func (h *Heap) startReferences(kind kind) {
	h.keptSoft = false
	switch kind {
	case youngCollection:
		h.softLife = 1<<63 - 1
	case fullCollection:
		h.softLife = time.Duration(max(h.max-h.live, 0)>>20) * softLifePerMB
	case lastResort:
		h.softLife = -1
	}
}

// field returns the field with the given name that the boot class declares, of which object is an instance.
func (h *Heap) field(object heap.Ref, class, name string) *meta.Field {
	c := h.space.ClassOf(object)
	for c.Name != class {
		c = c.Super
	}
	return c.DeclaredField(name, "")
}

// discover is called for each reference that is marked. It returns the referent if that is to be marked too.
func (h *Heap) discover(reference heap.Ref, layout meta.Layout) heap.Ref {
	if h.referent == 0 {
		offset := func(name string) uintptr { return uintptr(h.field(reference, "java/lang/ref/Reference", name).Offset) }
		h.referent, h.next, h.discovered = offset("referent"), offset("next"), offset("discovered")
	}
	referent := h.space.LoadRef(reference, h.referent)
	if layout == meta.SoftReference && h.isRecent(reference) {
		h.keptSoft = h.keptSoft || referent != heap.Null
		return referent
	}
	switch {
	case h.isMarked(referent):
	case layout == meta.PhantomReference:
		h.phantom = append(h.phantom, reference)
	case layout != meta.FinalReference:
		h.weak = append(h.weak, reference)
	case h.space.LoadRef(reference, h.next) == heap.Null:
		h.final = append(h.final, reference)
	default:
		return referent // its finalizer has yet to run
	}
	return heap.Null
}

// isRecent reports whether a soft reference has been used recently enough to keep its referent.
func (h *Heap) isRecent(soft heap.Ref) bool {
	if h.clock == nil {
		const class = "java/lang/ref/SoftReference"
		clock := h.field(soft, class, "clock")
		h.clock = heap.Field[int64](h.space.Memory, clock.Class.Mirror, uintptr(clock.Offset))
		h.timestamp = uintptr(h.field(soft, class, "timestamp").Offset)
	}
	return time.Duration(*h.clock-*heap.Field[int64](h.space.Memory, soft, h.timestamp))*time.Millisecond <= h.softLife
}

// processReferences settles the discovered references, from the strongest kind to the weakest.
func (h *Heap) processReferences() {
	before := h.pending.Load()
	h.clearDead(&h.weak)
	for len(h.final) > 0 {
		// All are judged before any referent is revived, since one may lead to another.
		var revived []heap.Ref
		for _, reference := range h.final {
			if referent := h.space.LoadRef(reference, h.referent); !h.isMarked(referent) {
				*heap.Field[heap.Ref](h.space.Memory, reference, h.next) = reference
				h.addPending(reference)
				revived = append(revived, referent)
			}
		}
		h.final = h.final[:0]
		for _, object := range revived {
			h.marker.mark(object)
		}
		h.trace()
	}
	h.clearDead(&h.weak)
	h.clearDead(&h.phantom)

	if h.clock != nil {
		*h.clock = time.Since(h.started).Milliseconds()
	}
	if h.pending.Load() != before {
		select {
		case h.pendingAdded <- struct{}{}:
		default:
		}
	}
}

// clearDead empties a list, and clears the references on it whose referents are not marked.
func (h *Heap) clearDead(list *[]heap.Ref) {
	for _, reference := range *list {
		if referent := heap.Field[heap.Ref](h.space.Memory, reference, h.referent); !h.isMarked(*referent) {
			*referent = heap.Null
			h.addPending(reference)
		}
	}
	*list = (*list)[:0]
}

// addPending needs no card: every reference on the list is marked.
func (h *Heap) addPending(reference heap.Ref) {
	*heap.Field[heap.Ref](h.space.Memory, reference, h.discovered) = heap.Ref(h.pending.Swap(uint32(reference)))
}

// HasPending reports whether any reference waits to be enqueued.
func (h *Heap) HasPending() bool { return h.pending.Load() != 0 }

// TakePending returns the list of references that wait to be enqueued, and leaves it empty.
func (h *Heap) TakePending() heap.Ref { return heap.Ref(h.pending.Swap(0)) }

// PendingAdded returns a channel that receives a value after a collection has added to the list.
func (h *Heap) PendingAdded() <-chan struct{} { return h.pendingAdded }
