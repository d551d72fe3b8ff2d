package lang

import (
	"fmt"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

func arraycopy(t *vm.Thread, src heap.Ref, srcPos int32, dst heap.Ref, dstPos, length int32) error {
	if src == heap.Null || dst == heap.Null {
		return vm.ErrNull
	}
	block := heap.At[meta.ClassBlock](t.Memory, t.ClassAddr(src))
	sameType := t.ClassAddr(src) == t.ClassAddr(dst) && block.Element != 0
	if !sameType {
		if err := checkArrayTypes(t.ClassOf(src), t.ClassOf(dst)); err != nil {
			return err
		}
	}
	if srcPos|dstPos|length < 0 || srcPos > t.Length(src)-length || dstPos > t.Length(dst)-length {
		return meta.Throw(meta.ArrayIndexOutOfBoundsException, boundsFault(t, src, srcPos, dst, dstPos, length))
	}
	if !sameType && !t.ClassOf(src).IsSubtypeOf(t.ClassOf(dst)) {
		return copyChecked(t, src, srcPos, dst, dstPos, length)
	}
	copyElements(t, block, src, srcPos, dst, dstPos, length)
	return nil
}

func copyElements(t *vm.Thread, array *meta.ClassBlock, src heap.Ref, srcPos int32, dst heap.Ref, dstPos, length int32) {
	shift := array.ElementShift
	size := uintptr(length) << shift
	if heap.WeakOrder && array.Layout == meta.ReferenceArray {
		heap.Fence() // the copy may publish objects
	}
	heap.Copy(t.Contents(dst, heap.DataOffset+uintptr(dstPos)<<shift, size), t.Contents(src, heap.DataOffset+uintptr(srcPos)<<shift, size))
	if array.Layout == meta.ReferenceArray {
		t.MarkElements(dst, int(dstPos), int(length))
	}
}

// copyChecked copies references up to the first that does not belong in dst, which is not the same array as src.
func copyChecked(t *vm.Thread, src heap.Ref, srcPos int32, dst heap.Ref, dstPos, length int32) error {
	bound := t.ClassOf(dst).Component
	passed := bound.Addr
	for i, element := range heap.Elements[heap.Ref](t.Memory, src)[srcPos : srcPos+length] {
		if element != heap.Null && t.ClassAddr(element) != passed {
			if !t.ClassOf(element).IsSubtypeOf(bound) {
				return elementMismatch(t.ClassOf(src).Component, bound)
			}
			passed = t.ClassAddr(element)
		}
		t.StoreElement(dst, int(dstPos)+i, element)
	}
	return nil
}

func elementMismatch(from, to *meta.Class) error {
	if !to.IsSubtypeOf(from) {
		return typeMismatch(from.JavaName(), to.JavaName())
	}
	return meta.Errorf(meta.ArrayStoreException,
		"arraycopy: element type mismatch: can not cast one of the elements of %s[] to the type of the destination array, %s",
		from.JavaName(), to.JavaName())
}

func typeMismatch(from, to string) error {
	return meta.Errorf(meta.ArrayStoreException, "arraycopy: type mismatch: can not copy %s[] into %s[]", from, to)
}

func checkArrayTypes(src, dst *meta.Class) error {
	switch {
	case !src.IsArray():
		return meta.Errorf(meta.ArrayStoreException, "arraycopy: source type %s is not an array", src.JavaName())
	case !dst.IsArray():
		return meta.Errorf(meta.ArrayStoreException, "arraycopy: destination type %s is not an array", dst.JavaName())
	case src.Component.Type != dst.Component.Type:
		return typeMismatch(arrayKind(src), arrayKind(dst))
	}
	return nil
}

func arrayKind(array *meta.Class) string {
	if array.Component.IsPrimitive() {
		return array.Component.Name
	}
	return "object array"
}

// boundsFault words the first thing that is wrong with the bounds of a copy.
func boundsFault(t *vm.Thread, src heap.Ref, srcPos int32, dst heap.Ref, dstPos, length int32) string {
	outside := func(which string, index int64, array heap.Ref) string {
		return fmt.Sprintf("arraycopy: %s index %d out of bounds for %s[%d]", which, index, arrayKind(t.ClassOf(array)), t.Length(array))
	}
	switch {
	case srcPos < 0:
		return outside("source", int64(srcPos), src)
	case dstPos < 0:
		return outside("destination", int64(dstPos), dst)
	case length < 0:
		return fmt.Sprintf("arraycopy: length %d is negative", length)
	case srcPos > t.Length(src)-length:
		return outside("last source", int64(srcPos)+int64(length), src)
	}
	return outside("last destination", int64(dstPos)+int64(length), dst)
}
