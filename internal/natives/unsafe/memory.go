package unsafe

import (
	"cmp"
	"runtime/debug"
	"slices"
	"sync"
	"unsafe"

	"modernc.org/memory"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// allocator is malloc. Unsafe has checked the sizes, and throws OutOfMemoryError for an address of 0.
type allocator struct {
	mu     sync.Mutex // never held across anything that waits for a Java thread
	memory memory.Allocator
	used   int64
}

// maxAllocation is more than an address space holds, and leaves the allocator room to round a size up.
const maxAllocation = 1 << 56

func (a *allocator) allocate(t *vm.Thread, self heap.Ref, size int64) (int64, error) {
	return a.reallocate(t, self, 0, size)
}

func (a *allocator) reallocate(t *vm.Thread, _ heap.Ref, address, size int64) (int64, error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	others := a.used - sizeOf(address)
	if size >= cmp.Or(t.MallocLimit, maxAllocation)-others {
		return 0, nil
	}
	t.SetSafe(address, sizeOf(address), false)
	moved, err := a.memory.UintptrRealloc(uintptr(address), int(size))
	if err != nil {
		return 0, nil
	}
	a.used = others + sizeOf(int64(moved))
	t.SetSafe(int64(moved), size, true)
	return int64(moved), nil
}

func sizeOf(address int64) int64 { return int64(memory.UintptrUsableSize(uintptr(address))) }

func (a *allocator) free(t *vm.Thread, _ heap.Ref, address int64) (err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	a.used -= sizeOf(address)
	t.SetSafe(address, sizeOf(address), false)
	return a.memory.UintptrFree(uintptr(address))
}

func bytesAt(t *vm.Thread, object heap.Ref, offset, size int64) []byte {
	return unsafe.Slice((*byte)(place(t, object, offset)), size)
}

func setMemory(t *vm.Thread, _, object heap.Ref, offset, size int64, value int8) (err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	data := bytesAt(t, object, offset, size)
	if value == 0 {
		clear(data)
		return nil
	}
	// The first eight bytes are stored together, so that no aligned value is seen half set.
	b := byte(value)
	for done := copy(data, []byte{b, b, b, b, b, b, b, b}); done < len(data); {
		done += copy(data[done:], data[:done])
	}
	return nil
}

func copyMemory(t *vm.Thread, _, from heap.Ref, fromOffset int64, to heap.Ref, toOffset, size int64) (err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	heap.Copy(bytesAt(t, to, toOffset, size), bytesAt(t, from, fromOffset, size))
	return nil
}

func copySwapMemory(t *vm.Thread, _, from heap.Ref, fromOffset int64, to heap.Ref, toOffset, size, elementSize int64) (err error) {
	defer vm.CatchFault(debug.SetPanicOnFault(true), &err)
	data := bytesAt(t, to, toOffset, size)
	copy(data, bytesAt(t, from, fromOffset, size))
	for ; len(data) > 0; data = data[elementSize:] {
		slices.Reverse(data[:elementSize])
	}
	return nil
}

// objectAt returns the object whose absolute address is stored at an address.
func objectAt(t *vm.Thread, self heap.Ref, address int64) (heap.Ref, error) {
	pointer, err := get[int64](t, self, heap.Null, address)
	if pointer == 0 {
		return heap.Null, err
	}
	base := uintptr(place(t, self, 0)) - uintptr(self)<<heap.RefShift
	return t.Keep(heap.Ref((uintptr(pointer) - base) >> heap.RefShift)), nil
}
