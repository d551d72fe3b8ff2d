// Package image saves a VM's address space to a file, and loads it again. It imports only heap and platform.
//
// Metadata and objects name each other by offset, so they are saved as they are. What Go values know beside them
// is first written into the metadata too, as pointer-free records that are read in place, and only when needed.
// An image is a cache for one binary on one machine: its format is whatever the compiler makes of those records.
package image

import (
	"math/bits"
	"unsafe"

	"jvm.example/jvm/internal/heap"
)

// Builder appends records to the metadata of a VM that will run no more.
type Builder struct {
	heap.Memory
	top   heap.Addr
	texts map[string]Text
}

// NewBuilder returns a builder whose first record goes at top, the end of the metadata.
func NewBuilder(m heap.Memory, top heap.Addr) *Builder { return &Builder{m, top, map[string]Text{}} }

// List is a slice in an image. T must hold no Go pointers.
type List[T any] struct {
	start heap.Addr
	len   uint32
}

// Put adds a copy of items to an image.
func Put[T any](b *Builder, items []T) List[T] {
	align := heap.Addr(unsafe.Alignof(items[0]))
	l := List[T]{(b.top + align - 1) &^ (align - 1), uint32(len(items))}
	b.top = l.start + heap.Addr(uintptr(len(items))*unsafe.Sizeof(items[0]))
	copy(l.In(b.Memory), items)
	return l
}

// In returns the items, in place.
func (l List[T]) In(m heap.Memory) []T { return heap.SliceAt[T](m, l.start, int(l.len)) }

// Text is a string in an image.
type Text List[byte]

// Text adds a string to the image, unless that has it already.
func (b *Builder) Text(s string) Text {
	if _, known := b.texts[s]; !known {
		b.texts[s] = Text(Put(b, []byte(s)))
	}
	return b.texts[s]
}

// In returns the string, in place.
func (t Text) In(m heap.Memory) string { return unsafe.String(heap.At[byte](m, t.start), t.len) }

// Table is a map from strings in an image: a hash table with linear probing. The zero value is empty.
type Table[V ~uint32] List[entry[V]]

type entry[V ~uint32] struct {
	key   Text
	value V // 0 ends a probe
}

// PutTable adds a copy of a map to an image. No value may be 0.
func PutTable[V ~uint32](b *Builder, values map[string]V) Table[V] {
	entries := make([]entry[V], 1<<bits.Len(uint(len(values)*3/2)))
	mask := uint32(len(entries) - 1)
	for key, value := range values {
		at := hash(key) & mask
		for entries[at].value != 0 {
			at = (at + 1) & mask
		}
		entries[at] = entry[V]{b.Text(key), value}
	}
	return Table[V](Put(b, entries))
}

// Find returns the value for a key, or 0.
func (t Table[V]) Find(m heap.Memory, key string) V {
	if t.len == 0 {
		return 0
	}
	entries, mask := List[entry[V]](t).In(m), t.len-1
	for at := hash(key) & mask; ; at = (at + 1) & mask {
		if e := entries[at]; e.value == 0 || e.key.In(m) == key {
			return e.value
		}
	}
}

// hash is the same in every process, as Go's own is not. Of a long key it reads only the end.
func hash(key string) uint32 {
	h := uint32(len(key))
	for i := max(0, len(key)-32); i < len(key); i++ {
		h = 31*h + uint32(key[i])
	}
	return h * heap.HashMultiplier >> 8
}
