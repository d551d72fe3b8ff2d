package gc

import (
	"sync/atomic"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// marker traces objects with a stack of its own, so that a long list cannot overflow Go's.
type marker struct {
	*Heap
	stack    []heap.Ref // marked, and not yet scanned
	bytes    int64      // of the objects that it has scanned
	parallel bool       // other markers are at work too
}

// mark marks an object, which may be null, and queues it for scanning if it was not marked before.
func (m *marker) mark(object heap.Ref) {
	if word, bit := &m.marks[object>>cardShift], markBit(object); *word&bit == 0 && setBit(word, bit, m.parallel) {
		m.stack = append(m.stack, object)
	}
}

// setBit sets a bit that was seen to be clear, and reports whether no other marker has set it since.
func setBit(word *uint64, bit uint64, parallel bool) bool {
	if parallel {
		return atomic.OrUint64(word, bit)&bit == 0
	}
	*word |= bit
	return true
}

// lookAhead is how many objects' headers are loaded before the first is scanned, so that their cache misses overlap.
const lookAhead = 8

// drain scans objects until there are none left, or about limit have been scanned.
func (m *marker) drain(limit int) {
	memory, marks, parallel := m.space.Memory, m.marks, m.parallel
	var batch [lookAhead]struct {
		object heap.Ref
		class  heap.Addr
	}
	stack, bytes := m.stack, m.bytes
	for len(stack) > 0 && limit > 0 {
		n := min(len(stack), lookAhead)
		for i, object := range stack[len(stack)-n:] {
			batch[i].object, batch[i].class = object, memory.ClassAddr(object)
		}
		stack, limit = stack[:len(stack)-n], limit-n
		for _, next := range batch[:n] {
			class := heap.At[meta.ClassBlock](memory, next.class)
			for i := range heap.Addr(class.Instance.Count) {
				// This is mark, with its state in registers.
				child := memory.LoadRef(next.object, uintptr(*heap.At[uint32](memory, class.Instance.Offsets+4*i)))
				if word, bit := &marks[child>>cardShift], markBit(child); *word&bit == 0 && setBit(word, bit, parallel) {
					stack = append(stack, child)
				}
			}
			switch {
			case class.Layout > meta.PrimitiveArray || marks[class.Mirror>>cardShift]&markBit(class.Mirror) == 0:
				m.stack = stack
				bytes += m.scanSpecial(next.object, class)
				stack = m.stack
			case class.Layout == meta.PlainObject:
				bytes += int64(class.InstanceSize)
			default:
				bytes += int64(heap.ArraySize(memory.Length(next.object), class.ElementShift))
			}
		}
	}
	m.stack, m.bytes = stack, bytes
}

// scanSpecial scans what an object holds apart from its instance fields, and returns its size.
func (m *marker) scanSpecial(object heap.Ref, class *meta.ClassBlock) int64 {
	m.mark(class.Mirror)
	if m.parallel && class.Layout >= meta.MirrorObject {
		m.rare.Lock()
		defer m.rare.Unlock()
	}
	size := m.sizeOf(object)
	switch class.Layout {
	case meta.ReferenceArray:
		m.noteArray(object, size)
		for _, element := range heap.Elements[heap.Ref](m.space.Memory, object) {
			if !m.isMarked(element) {
				m.mark(element)
			}
		}
	case meta.MirrorObject:
		m.visitStatics(object, m.mark)
	case meta.SoftReference, meta.WeakReference, meta.FinalReference, meta.PhantomReference:
		m.mark(m.discover(object, class.Layout))
	}
	return int64(size)
}
