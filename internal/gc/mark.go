package gc

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// marker traces objects with a stack of its own, so that a long list cannot overflow Go's.
type marker struct {
	*Heap
	stack []heap.Ref // marked, and not yet scanned
	bytes int64      // of the objects that it has scanned
}

// mark marks an object, which may be null, and queues it for scanning if it was not marked before.
func (m *marker) mark(object heap.Ref) {
	if word := &m.marks[object>>cardShift]; *word&markBit(object) == 0 {
		*word |= markBit(object)
		m.stack = append(m.stack, object)
	}
}

// trace marks all that can be reached from the objects marked so far.
func (h *Heap) trace() {
	h.marker.drain()
	h.live, h.marker.bytes = h.live+h.marker.bytes, 0
}

func (m *marker) drain() {
	memory := m.space.Memory
	for len(m.stack) > 0 {
		object := m.stack[len(m.stack)-1]
		m.stack = m.stack[:len(m.stack)-1]
		class := heap.At[meta.ClassBlock](memory, memory.ClassAddr(object))
		m.mark(class.Mirror)
		for _, offset := range heap.SliceAt[uint32](memory, class.Instance.Offsets, int(class.Instance.Count)) {
			m.mark(memory.LoadRef(object, uintptr(offset)))
		}
		if class.Layout == meta.PlainObject {
			m.bytes += int64(class.InstanceSize)
		} else {
			m.scanSpecial(object, class)
		}
	}
}

// scanSpecial scans what an object holds apart from its instance fields.
func (m *marker) scanSpecial(object heap.Ref, class *meta.ClassBlock) {
	size := m.sizeOf(object)
	m.bytes += int64(size)
	switch class.Layout {
	case meta.ReferenceArray:
		m.noteArray(object, size)
		for _, element := range heap.Elements[heap.Ref](m.space.Memory, object) {
			m.mark(element)
		}
	case meta.MirrorObject:
		m.visitStatics(object, m.mark)
	case meta.SoftReference, meta.WeakReference, meta.FinalReference, meta.PhantomReference:
		m.mark(m.discover(object, class.Layout))
	}
}
