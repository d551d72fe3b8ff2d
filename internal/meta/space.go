// Package meta holds classes, methods and fields at run time.
//
// Each class and method has two halves. Its block is what frames and generated code touch: it lies in the
// mapped metadata region, holds no Go pointers, and is named by a heap.Addr. The Go value holds the rest,
// and is reached from the block by index. The package imports only heap, image, classfile and bytecode.
package meta

import (
	"math/bits"
	"sync"
	"sync/atomic"

	"jvm.example/jvm/internal/heap"
)

// ErrSpaceFull is the error for a metadata region that has no room left.
var ErrSpaceFull error = &Error{Class: OutOfMemoryError, Message: "Metaspace"}

const (
	granule      = 8
	exactSizes   = 128 // sizes up to this many granules have a free list each; larger ones are rounded up
	classesChunk = 1 << 10
	maxClasses   = (heap.ObjectsStart - heap.MetadataStart) / ClassBlockSize
)

// Space is a VM's metadata: the mapped region, and the table that leads from blocks to classes.
type Space struct {
	heap.Memory
	// UnpreparedEntry is what the Entry of a new method's block starts as.
	UnpreparedEntry uintptr

	mu      sync.Mutex
	top     heap.Addr
	free    map[uint32][]heap.Addr // by size
	nextID  uint32
	freeIDs []uint32
	classes [maxClasses/classesChunk + 1]atomic.Pointer[classChunk]

	saved  []SavedClass // by ID: those of the image that the VM started from
	derive func(*Class)
}

type classChunk [classesChunk]atomic.Pointer[Class]

// span is a piece of metadata that a class owns.
type span struct {
	start heap.Addr
	size  uint32
}

// NewSpace returns the empty metadata of an address space.
func NewSpace(m heap.Memory) *Space {
	return &Space{Memory: m, top: heap.MetadataStart, free: map[uint32][]heap.Addr{}, nextID: 1}
}

// Allocate returns size zeroed bytes, aligned to 8. They are freed with owner, or never if owner is nil.
func (s *Space) Allocate(owner *Class, size uintptr) (heap.Addr, error) {
	size = (max(size, 1) + granule - 1) &^ (granule - 1)
	if size > exactSizes*granule {
		step := uintptr(1) << (bits.Len(uint(size)) - 4)
		size = (size + step - 1) &^ (step - 1)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	start := s.top
	if list := s.free[uint32(size)]; len(list) > 0 {
		start, s.free[uint32(size)] = list[len(list)-1], list[:len(list)-1]
		clear(s.Range(uintptr(start), size))
	} else if uintptr(start)+size <= heap.ObjectsStart {
		s.top += heap.Addr(size)
	} else {
		return 0, ErrSpaceFull
	}
	if owner != nil && owner.Unloadable {
		owner.owned = append(owner.owned, span{start, uint32(size)})
	}
	return start, nil
}

// Used returns how many bytes of the metadata region have ever been handed out.
func (s *Space) Used() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return int64(s.top - heap.MetadataStart)
}

// Add gives c its block, followed by room for a vtable, and enters it in the table of classes.
func (s *Space) Add(c *Class, vtableLength int) error {
	addr, err := s.Allocate(c, ClassBlockSize+uintptr(vtableLength)*VtableEntrySize)
	if err != nil {
		return err
	}
	s.place(c, addr, vtableLength)
	c.Lookup = addr + emptyLookupOffset

	s.mu.Lock()
	defer s.mu.Unlock()
	if n := len(s.freeIDs); n > 0 {
		c.ID, s.freeIDs = s.freeIDs[n-1], s.freeIDs[:n-1]
	} else {
		c.ID = s.nextID
		s.nextID++
	}
	if s.classes[c.ID/classesChunk].Load() == nil {
		s.classes[c.ID/classesChunk].Store(new(classChunk))
	}
	s.slot(c.ID).Store(c)
	return nil
}

func (s *Space) place(c *Class, addr heap.Addr, vtableLength int) {
	c.Addr, c.ClassBlock = addr, heap.At[ClassBlock](s.Memory, addr)
	c.Vtable = heap.SliceAt[heap.Addr](s.Memory, addr+heap.Addr(ClassBlockSize), vtableLength)
}

// Remove frees all the metadata of classes that nothing refers to any more. No thread may be running Java code.
func (s *Space) Remove(dead []*Class) {
	s.mu.Lock()
	for _, c := range dead {
		s.slot(c.ID).Store(nil)
		s.freeIDs = append(s.freeIDs, c.ID)
		for _, piece := range c.owned {
			s.free[piece.size] = append(s.free[piece.size], piece.start)
		}
	}
	s.mu.Unlock()
	// The address of a dead class may be a key in any table, and will be given to another.
	for c := range s.Classes {
		s.clearLookup(c.ClassBlock)
	}
	for i := range s.saved {
		if addr := s.saved[i].Addr; addr != 0 {
			s.clearLookup(heap.At[ClassBlock](s.Memory, addr))
		}
	}
}

func (s *Space) slot(id uint32) *atomic.Pointer[Class] {
	return &s.classes[id/classesChunk].Load()[id%classesChunk]
}

// Classes yields every class that has its Go half, in no particular order.
func (s *Space) Classes(yield func(*Class) bool) {
	s.mu.Lock()
	end := s.nextID
	s.mu.Unlock()
	for id := uint32(1); id < end; id++ {
		if c := s.slot(id).Load(); c != nil && !yield(c) {
			return
		}
	}
}

// ClassAt returns the class whose block is at a.
func (s *Space) ClassAt(a heap.Addr) *Class {
	id := heap.At[ClassBlock](s.Memory, a).ID
	if c := s.slot(id).Load(); c != nil {
		return c
	}
	return s.revive(id)
}

// Kept returns the objects that have been given to a class's Keep. It is for the collector, which visits them
// with the mirror. Those that a class was given before it was saved are roots of the image.
func (s *Space) Kept(class *ClassBlock) []heap.Ref {
	if c := s.slot(class.ID).Load(); c != nil {
		return c.kept
	}
	return nil
}

// LiveClassAt is ClassAt for an address whose class may have been unloaded since. It then returns nil.
func (s *Space) LiveClassAt(a heap.Addr) *Class {
	id := heap.At[ClassBlock](s.Memory, a).ID
	if int(id/classesChunk) >= len(s.classes) || s.classes[id/classesChunk].Load() == nil {
		return nil
	}
	if c := s.ClassAt(a); c != nil && c.Addr == a {
		return c
	}
	return nil
}

// ClassOf returns the class of an object.
func (s *Space) ClassOf(object heap.Ref) *Class { return s.ClassAt(s.ClassAddr(object)) }

// MethodAt returns the method whose block is at a.
func (s *Space) MethodAt(a heap.Addr) *Method {
	block := heap.At[MethodBlock](s.Memory, a)
	return s.ClassAt(block.Holder).methodAt(int(block.Index))
}
