// Package heap owns a VM's address space and says how Java objects lie in it.
//
// One mapping outside Go's heap holds the card table, the metadata and the objects, so a single base
// register reaches all three. The package knows nothing of classes beyond their address, and imports
// only platform.
package heap

import (
	"fmt"
	"unsafe"

	"jvm.example/jvm/internal/platform"
)

// The regions of the address space, as offsets from its base. The first page is never accessible.
const (
	CardsStart    = 2 << 20
	MetadataStart = CardsStart + MaxEnd>>CardShift
	ObjectsStart  = 1 << 30
	MaxEnd        = 1 << (32 + RefShift)
)

// baseAlignment makes the low half of a pointer to metadata equal to its Addr.
const baseAlignment = 1 << 32

// Addr locates a piece of metadata: it is the offset from the base, in bytes. Zero means none.
type Addr uint32

// Memory is a VM's address space. It is one word, and is passed by value.
type Memory struct{ base unsafe.Pointer }

// Reserve maps an address space with room for the given number of bytes of objects.
// The kernel commits its pages when they are first touched.
func Reserve(objectBytes uintptr) (Memory, error) {
	size := ObjectsStart + objectBytes
	if size > MaxEnd {
		return Memory{}, fmt.Errorf("a heap can span at most %d GB", (MaxEnd-ObjectsStart)>>30)
	}
	area, err := platform.Reserve(size, baseAlignment)
	if err != nil {
		return Memory{}, fmt.Errorf("could not reserve %d MB of addresses for the heap: %w", size>>20, err)
	}
	m := Memory{unsafe.Pointer(&area[0])}
	if err := platform.Commit(m.Range(SafePagesStart, size-SafePagesStart)); err != nil {
		_ = m.Release(objectBytes)
		return Memory{}, fmt.Errorf("could not map the heap: %w", err)
	}
	*At[uint64](m, SafePagesStart) = noPage
	platform.PreferHugePages(m.Range(MetadataStart, size-MetadataStart))
	return m, nil
}

// Release unmaps an address space, given the size that it was reserved with.
func (m Memory) Release(objectBytes uintptr) error {
	return platform.Unmap(m.Range(0, ObjectsStart+objectBytes))
}

// Base returns the address from which references and metadata addresses count.
func (m Memory) Base() unsafe.Pointer { return m.base }

// Range returns size bytes, starting at an offset from the base.
func (m Memory) Range(offset, size uintptr) []byte {
	return unsafe.Slice((*byte)(unsafe.Add(m.base, offset)), size)
}

// At returns the metadata at a. T must hold no Go pointers.
func At[T any](m Memory, a Addr) *T { return (*T)(unsafe.Add(m.base, a)) }

// SliceAt returns n values of metadata, starting at a. T must hold no Go pointers.
func SliceAt[T any](m Memory, a Addr, n int) []T { return unsafe.Slice(At[T](m, a), n) }

// Raw returns the value at an absolute address outside Go's heap, such as one that Java code holds in a long.
func Raw[T any](address uintptr) *T { return (*T)(unsafe.Add(nil, address)) }

// RawBytes returns n bytes at an absolute address outside Go's heap.
// Go 1.26's compiler crashes on a copy of constant size into such a slice if it can see where that comes from.
//
//go:noinline
func RawBytes(address int64, n int) []byte { return unsafe.Slice(Raw[byte](uintptr(address)), n) }
