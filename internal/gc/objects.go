package gc

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

func (h *Heap) classOf(object heap.Ref) *meta.ClassBlock {
	return heap.At[meta.ClassBlock](h.space.Memory, h.space.ClassAddr(object))
}

// sizeOf returns the size in bytes of a marked object.
func (h *Heap) sizeOf(object heap.Ref) uintptr {
	class := h.classOf(object)
	switch class.Layout {
	case meta.PrimitiveArray, meta.ReferenceArray:
		return heap.ArraySize(h.space.Length(object), class.ElementShift)
	case meta.MirrorObject:
		if mirrored := h.mirrored(object); mirrored != nil {
			return uintptr(mirrored.MirrorSize)
		}
	}
	return uintptr(class.InstanceSize)
}

// mirrored returns the class that a mirror stands for, or nil if it has not been given one.
func (h *Heap) mirrored(mirror heap.Ref) *meta.ClassBlock {
	if h.mirrorClass == 0 {
		h.mirrorClass = uintptr(h.space.ClassOf(mirror).DeclaredField("vmclass", "").Offset)
	}
	if addr := *heap.Field[heap.Addr](h.space.Memory, mirror, h.mirrorClass); addr != 0 {
		return heap.At[meta.ClassBlock](h.space.Memory, addr)
	}
	return nil
}

func (h *Heap) visitFields(object heap.Ref, fields meta.RefMap, visit func(heap.Ref)) {
	for _, offset := range heap.SliceAt[uint32](h.space.Memory, fields.Offsets, int(fields.Count)) {
		visit(h.space.LoadRef(object, uintptr(offset)))
	}
}

// visitStatics visits what a mirror holds for its class.
func (h *Heap) visitStatics(mirror heap.Ref, visit func(heap.Ref)) {
	if class := h.mirrored(mirror); class != nil {
		h.visitFields(mirror, class.Statics, visit)
		for _, object := range h.space.Kept(class) {
			visit(object)
		}
	}
}
