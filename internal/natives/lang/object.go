package lang

import (
	"slices"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

func getClass(t *vm.Thread, object heap.Ref) (heap.Ref, error) {
	return heap.At[meta.ClassBlock](t.Memory, t.ClassAddr(object)).Mirror, nil
}

func identityHashCode(_ *vm.Thread, object heap.Ref) (int32, error) {
	return object.IdentityHash(), nil
}

func clone(t *vm.Thread, object heap.Ref) (heap.Ref, error) {
	class := t.ClassOf(object)
	if class.IsArray() {
		length := t.Length(object)
		twin, err := t.NewArray(class, length)
		if err == nil {
			copyElements(t, class.ClassBlock, object, 0, twin, 0, length)
		}
		return twin, err
	}
	if !class.Copyable {
		if !isCloneable(class) {
			return heap.Null, meta.Throw(meta.CloneNotSupportedException, class.JavaName())
		}
		class.Copyable = class.Layout == meta.PlainObject && !class.HasFinalizer
	}
	twin, err := t.NewObject(class)
	if err == nil {
		size := uintptr(class.InstanceSize) - heap.HeaderSize
		copy(t.Contents(twin, heap.HeaderSize, size), t.Contents(object, heap.HeaderSize, size))
		t.MarkCard(twin, 0)
		err = t.MakeFinalizable(twin)
	}
	return twin, err
}

// isCloneable can go by the name, since only the JDK defines classes in java.lang.
func isCloneable(c *meta.Class) bool {
	return slices.ContainsFunc(c.Superinterfaces(), func(i *meta.Class) bool { return i.Name == "java/lang/Cloneable" })
}
