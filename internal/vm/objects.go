package vm

import (
	"math"
	"strconv"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Whatever these functions allocate is kept as a handle.

// maxArrayLength is HotSpot's limit.
const maxArrayLength = math.MaxInt32 - 2

var (
	errHeapFull     = meta.Throw(meta.OutOfMemoryError, "Java heap space")
	errArrayTooLong = meta.Throw(meta.OutOfMemoryError, "Requested array size exceeds VM limit")

	// ErrNull is a NullPointerException with no message.
	ErrNull = meta.Throw(meta.NullPointerException, "")

	registerFinalizer = &MethodName{"java/lang/ref/Finalizer", "register", "(Ljava/lang/Object;)V"}
)

func (t *Thread) allocate(c *meta.Class, size uintptr, length int32) (heap.Ref, error) {
	object := t.Allocate(c, size, length)
	if object == heap.Null && t.reclaim() {
		object = t.Allocate(c, size, length)
	}
	if object == heap.Null {
		return heap.Null, errHeapFull
	}
	return object, nil
}

func (t *Thread) reclaim() (freed bool) {
	if t.Host != nil {
		t.Blocking(func() { freed = t.Host.Reclaim() })
	}
	return freed
}

// NewObject initialises a class, and returns an instance on which no constructor has run.
func (t *Thread) NewObject(c *meta.Class) (heap.Ref, error) {
	if err := t.Initialize(c); err != nil {
		return heap.Null, err
	}
	return t.allocate(c, uintptr(c.InstanceSize), 0)
}

// MakeFinalizable has an object's finalize method, if it has one, called before it is reclaimed.
// That is due once it has got as far as the constructor of Object, or has been cloned (JLS §12.6.1).
func (t *Thread) MakeFinalizable(object heap.Ref) (err error) {
	if t.ClassOf(object).HasFinalizer && !t.NoFinalization {
		_, err = registerFinalizer.Call(t, Object(object))
	}
	return err
}

// NewArray returns an array of the given array class.
func (t *Thread) NewArray(array *meta.Class, length int32) (heap.Ref, error) {
	switch {
	case length < 0:
		return heap.Null, negativeSize(length)
	case length > maxArrayLength:
		return heap.Null, errArrayTooLong
	}
	return t.allocate(array, heap.ArraySize(length, array.ElementShift), length)
}

func negativeSize(length int32) error {
	return meta.Throw(meta.NegativeArraySizeException, strconv.Itoa(int(length)))
}

// NewArrayOf returns an array with components of the given class.
func (t *Thread) NewArrayOf(component *meta.Class, length int) (heap.Ref, error) {
	array, err := t.ArrayOf(component)
	if err != nil {
		return heap.Null, err
	}
	return t.NewArray(array, int32(min(length, math.MaxInt32)))
}

// NewMultiArray returns nested arrays of the given array class, as multianewarray does.
func (t *Thread) NewMultiArray(array *meta.Class, lengths []int32) (heap.Ref, error) {
	for _, length := range lengths {
		if length < 0 {
			return heap.Null, negativeSize(length)
		}
	}
	outer, err := t.NewArray(array, lengths[0])
	if err != nil || len(lengths) == 1 {
		return outer, err
	}
	for i := range int(lengths[0]) {
		scope := t.OpenScope()
		inner, err := t.NewMultiArray(array.Component, lengths[1:])
		if err != nil {
			return heap.Null, err
		}
		t.StoreElement(outer, i, inner)
		t.CloseScope(scope)
	}
	return outer, nil
}

// NewPrimitives returns an array of the given type that holds a copy of values. T must be as wide as the type.
func NewPrimitives[T heap.Primitive](t *Thread, of bytecode.BasicType, values []T) (heap.Ref, error) {
	array, err := t.NewArrayOf(t.Primitive(of), len(values))
	if err == nil {
		copy(heap.Elements[T](t.Memory, array), values)
	}
	return array, err
}

// NewBytes returns a byte[] that holds a copy of data.
func (t *Thread) NewBytes(data []byte) (heap.Ref, error) {
	return NewPrimitives(t, bytecode.TByte, data)
}

// NewArrayFrom returns an array with components of the named boot class, whose elements are made from items.
func NewArrayFrom[T any](t *Thread, component string, items []T, convert func(T) (heap.Ref, error)) (heap.Ref, error) {
	c, err := t.BootClass(component)
	if err != nil {
		return heap.Null, err
	}
	array, err := t.NewArrayOf(c, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		scope := t.OpenScope()
		var element heap.Ref
		if element, err = convert(items[i]); err == nil {
			t.StoreElement(array, i, element)
			t.CloseScope(scope)
		}
	}
	return array, err
}

// Element returns an element of an array of references, kept as a handle.
func (t *Thread) Element(array heap.Ref, index int) heap.Ref {
	return t.Keep(heap.Elements[heap.Ref](t.Memory, array)[index])
}
