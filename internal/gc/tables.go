package gc

import (
	"fmt"
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/platform"
)

const (
	firstObject heap.Ref = heap.ObjectsStart >> heap.RefShift

	// One word of marks covers the same memory as one card.
	cardShift    = heap.CardShift - heap.RefShift
	cardGranules = 1 << cardShift
)

// tables are the side tables, each with an entry for every card.
type tables struct {
	cards []byte
	// marks has a bit for each Ref. That of null is always set, so tracing needs no test for null.
	marks []uint64
	// arrays names the old array of references that reaches into a card from an earlier one.
	// Entries are never erased, so one counts only if it names such an array still.
	arrays []heap.Ref

	mapping []byte
}

func mapTables(m heap.Memory, end heap.Ref) (tables, error) {
	n := int(end >> cardShift)
	const markSize, arraySize = 8, heap.RefSize
	mapping, err := platform.Map(n * (markSize + arraySize))
	if err != nil {
		return tables{}, fmt.Errorf("could not map the collector's tables: %w", err)
	}
	return tables{
		cards:   m.Range(heap.CardsStart, uintptr(n)),
		marks:   unsafe.Slice((*uint64)(unsafe.Pointer(&mapping[0])), n),
		arrays:  unsafe.Slice((*heap.Ref)(unsafe.Pointer(&mapping[n*markSize])), n),
		mapping: mapping,
	}, nil
}

func (t *tables) unmap() error { return platform.Unmap(t.mapping) }

func markBit(object heap.Ref) uint64 { return 1 << (object % cardGranules) }

func (t *tables) isMarked(object heap.Ref) bool {
	return t.marks[object>>cardShift]&markBit(object) != 0
}

// cardsBelow returns the range of cards that covers the objects below end.
func cardsBelow(end heap.Ref) (from, to int) {
	return int(firstObject >> cardShift), int((end + cardGranules - 1) >> cardShift)
}

// clearTables makes every object below end young.
func (t *tables) clearTables(end heap.Ref) {
	from, to := cardsBelow(end)
	clear(t.marks[from:to])
	clear(t.cards[from:to])
}
