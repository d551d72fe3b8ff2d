package heap

import (
	"runtime"
	"sync/atomic"
	"unsafe"
)

// WeakOrder says that the processor may reorder two loads, or two stores. There every store of a reference is a
// release, since it may publish the object's class, its length and its final fields. A load needs no acquire:
// whatever is read through the reference depends on its value, and every processor keeps that order.
const WeakOrder = runtime.GOARCH != "amd64"

// CopyTears says that Go's copy may move aligned data a byte at a time.
const CopyTears = runtime.GOARCH != "amd64" && runtime.GOARCH != "arm64"

// Fence orders all earlier accesses before all later ones. Go has no plain barrier, and on arm64 one atomic operation
// need not be one: a release keeps back only what comes before it, and an acquire only what comes after. But the
// second of these two cannot pass the first.
func Fence() {
	var word atomic.Int32
	word.Store(0)
	word.Load()
}

// Publish stores a reference, and leaves the card to its caller.
func Publish(place *Ref, object Ref) {
	if WeakOrder {
		atomic.StoreUint32((*uint32)(place), uint32(object))
	} else {
		*place = object
	}
}

// Copy is copy for memory that other threads may be using: no thread sees half of an aligned value (JLS §17.6).
func Copy(to, from []byte) {
	if CopyTears {
		copyAligned(to, from)
	} else {
		copy(to, from)
	}
}

// copyAligned copies in the largest units to which both places and the size are aligned.
func copyAligned(to, from []byte) {
	p, q, size := unsafe.Pointer(unsafe.SliceData(to)), unsafe.Pointer(unsafe.SliceData(from)), len(from)
	switch bits := uintptr(p) | uintptr(q) | uintptr(size); {
	case bits%8 == 0:
		copyUnits[uint64](p, q, size/8)
	case bits%4 == 0:
		copyUnits[uint32](p, q, size/4)
	case bits%2 == 0:
		copyUnits[uint16](p, q, size/2)
	default:
		copy(to, from)
	}
}

func copyUnits[T uint16 | uint32 | uint64](p, q unsafe.Pointer, n int) {
	to, from := unsafe.Slice((*T)(p), n), unsafe.Slice((*T)(q), n)
	if uintptr(p) < uintptr(q) {
		for i := 0; i < n; i++ {
			to[i] = from[i]
		}
		return
	}
	for i := n - 1; i >= 0; i-- {
		to[i] = from[i]
	}
}
