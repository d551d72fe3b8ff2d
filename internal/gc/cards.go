package gc

import (
	"bytes"
	"math/bits"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// markFromCards marks the young objects that old ones refer to, and cleans the cards.
func (h *Heap) markFromCards() {
	// Nothing is marked until all cards have been read, or young objects on later cards would pass for old.
	found := h.marker.stack[:0]
	note := func(object heap.Ref) {
		if !h.isMarked(object) {
			found = append(found, object)
		}
	}
	card, end := cardsBelow(h.free.wilderness.start)
	for card < end {
		clean := bytes.IndexByte(h.cards[card:end], heap.Dirty)
		if clean < 0 {
			break
		}
		for card += clean; card < end && h.cards[card] == heap.Dirty; card++ {
			h.cards[card] = 0
			if h.marks[card] != 0 || h.arrays[card] != heap.Null {
				h.visitCard(card, note)
			}
		}
	}
	h.marker.stack = found[:0]
	for _, object := range found {
		h.marker.mark(object)
	}
}

// visitCard visits the references of old objects for which a card stands.
func (h *Heap) visitCard(card int, visit func(heap.Ref)) {
	base := heap.Ref(card) << cardShift
	if array := h.arrays[card]; array != heap.Null && h.isMarked(array) && h.classOf(array).Layout == meta.ReferenceArray {
		h.visitElementsOn(base, array, visit)
	}
	for word := h.marks[card]; word != 0; word &= word - 1 {
		object := base + heap.Ref(bits.TrailingZeros64(word))
		class := h.classOf(object)
		h.visitFields(object, class.Instance, visit)
		switch class.Layout {
		case meta.ReferenceArray:
			h.visitElementsOn(base, object, visit)
		case meta.MirrorObject:
			h.visitStatics(object, visit)
		case meta.SoftReference, meta.WeakReference, meta.FinalReference, meta.PhantomReference:
			// It grew old before its constructor ran. Its referent has to wait for a full collection.
			visit(h.space.LoadRef(object, h.referent))
		}
	}
}

// visitElementsOn visits those elements of an array that lie on the card that starts at base.
func (h *Heap) visitElementsOn(base, array heap.Ref, visit func(heap.Ref)) {
	const perCard = 1 << heap.CardShift / heap.RefSize
	elements := heap.Elements[heap.Ref](h.space.Memory, array)
	first := ((int(base)-int(array))<<heap.RefShift - heap.DataOffset) / heap.RefSize
	for i := max(first, 0); i < min(first+perCard, len(elements)); i++ {
		if !h.isMarked(elements[i]) {
			visit(elements[i])
		}
	}
}

// noteArray records an array of references that has grown old, for the cards that it reaches into.
func (h *Heap) noteArray(array heap.Ref, size uintptr) {
	for card := array>>cardShift + 1; card <= (array+granules(size)-1)>>cardShift; card++ {
		h.arrays[card] = array
	}
}
