// Package gc allocates Java objects and collects them. It imports only meta and what lies below it.
//
// Objects never move. Threads bump-allocate in the holes between the objects that survived, and a side table has
// one mark bit for each place where an object can start. Marks are sticky: a marked object is old, and a young
// collection traces only unmarked objects, from the roots and from the old objects on dirty cards. It then sweeps
// only the memory that was handed out since the last one, which the next cycle reuses while it is still in cache.
// A full collection clears the marks first, and sweeps everything.
package gc

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/platform"
)

// Roots is what the collector needs from the rest of the VM. It is used only while the world is stopped.
type Roots interface {
	// Visit visits the roots, which may be null. Unless full, it may leave out any that the last collection saw.
	Visit(full bool, visit func(heap.Ref))
	// Sweep drops whatever refers weakly to objects that have died.
	Sweep(full bool, isLive func(heap.Ref) bool)
}

// Heap is the part of an address space that holds objects.
type Heap struct {
	space *meta.Space
	roots Roots
	tables
	references
	marker      marker
	mirrorClass uintptr // the offset of Class.vmclass, or 0 before the first mirror is marked

	rare sync.Mutex // held by a parallel marker while it scans a mirror or a reference

	epoch atomic.Uint32 // counts collections

	mu sync.Mutex // guards the rest; never held across anything that blocks
	policy
	free        freeSpace
	young, full Collections
	log         io.Writer
	watcher     chan<- Collection
}

// Reservation returns how many bytes of addresses a heap needs to hold max bytes of live objects.
// Objects that cannot move leave holes, which a large array cannot use.
func Reservation(max int64) uintptr {
	most := MaxReservation()
	return uintptr(min(4*min(max, most)+minReservation, most)) &^ (hugePage - 1)
}

const (
	minReservation = 256 << 20
	// otherAddresses is about what the metadata, the code and Go's runtime reserve.
	otherAddresses = 3 << 30
)

// MaxReservation returns how many bytes of addresses a heap can have. Under a limit it leaves some for stacks and files.
var MaxReservation = sync.OnceValue(func() int64 {
	return min(max((platform.AddressLimit()-otherAddresses)/4*3, minReservation), heap.MaxEnd-2*heap.ObjectsStart)
})

// New returns an empty heap that may hold max bytes, in an address space of Reservation(max).
// If stress is not 0, there is a collection at every stress-th allocation.
func New(space *meta.Space, roots Roots, max int64, stress int) (*Heap, error) {
	size := Reservation(max)
	// The last card stays empty, so that code may read a little beyond any object.
	whole := span{firstObject, firstObject + heap.Ref(size>>heap.RefShift) - cardGranules}
	tables, err := mapTables(space.Memory, whole.end)
	if err != nil {
		return nil, err
	}
	h := &Heap{space: space, roots: roots, tables: tables, policy: newPolicy(min(max, int64(size)), stress)}
	h.marker.Heap = h
	h.free.wilderness, h.free.untouched = whole, whole.start
	h.pendingAdded = make(chan struct{}, 1)
	return h, nil
}

// Close unmaps the collector's own tables.
func (h *Heap) Close() error { return h.unmap() }

// Epoch returns a number that changes with each collection.
func (h *Heap) Epoch() uint32 { return h.epoch.Load() }

// Collect runs a full collection. The world must be stopped, and every Buffer retired.
func (h *Heap) Collect() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.collect(fullCollection, true)
	h.plan(0)
}

// MakeRoom collects as hard as it must for an object of the given size, and reports whether Allocate will now
// succeed. The world must be stopped, and every Buffer retired.
func (h *Heap) MakeRoom(size uintptr) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	for kind := h.nextKind(); kind <= lastResort; kind++ {
		if kind == lastResort && !h.keptSoft {
			break
		}
		h.collect(kind, false)
		if h.fits(size) && h.free.canHold(granules(size)) {
			h.plan(size)
			return true
		}
	}
	h.planForError()
	return false
}

// kind is how thorough a collection is.
type kind int

const (
	youngCollection kind = iota
	fullCollection
	lastResort // a full collection that clears every soft reference
)

func (h *Heap) collect(kind kind, requested bool) {
	start, full := time.Now(), kind != youngCollection
	old := h.live
	h.epoch.Add(1)
	h.marks[0] = markBit(heap.Null)
	h.startReferences(kind)
	if full {
		h.live = 0
		h.clearTables(h.free.wilderness.start)
	} else {
		h.markFromCards()
	}
	h.roots.Visit(full, h.marker.mark)
	h.marker.mark(heap.Ref(h.pending.Load()))
	h.trace()
	h.processReferences()
	h.roots.Sweep(full, h.isMarked)

	counts := &h.young
	if full {
		counts = &h.full
		h.sweepAll()
		h.afterFull(old)
		h.free.giveBack(h.space.Memory, h.headroom())
	} else {
		h.sweepYoung()
		h.afterYoung(start)
	}
	young := h.allocated
	h.allocated, h.resumed = 0, time.Now()
	h.record(counts, Collection{Full: full, Requested: requested, Start: start, End: h.resumed, OldBefore: old, YoungBefore: young})
}
