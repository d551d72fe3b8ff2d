package vm

import (
	"fmt"
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Go code names the members of the boot classes in package-level variables that never change:
//
//	var descriptorFD = &vm.Field[int32]{Class: "java/io/FileDescriptor", Name: "fd"}
//
// Each VM remembers what a name means by the variable's address, so that a use costs a few loads.

// nameCache is direct-mapped: a collision only costs a second look-up.
type nameCache [1024]atomic.Pointer[named]

type named struct {
	key    unsafe.Pointer
	field  *meta.Field
	method *meta.Method
}

func (c *nameCache) slot(key unsafe.Pointer) *atomic.Pointer[named] {
	return &c[uintptr(key)/16%uintptr(len(c))]
}

// Field names a primitive field of a boot class. T must be as wide as the field.
// The class must be loaded already, as it is wherever there is an instance, or one of its natives is running.
// For a static field, the object passed to its methods is ignored.
type Field[T heap.Primitive] struct{ Class, Name string }

// Get reads the field.
func (f *Field[T]) Get(t *Thread, object heap.Ref) T { return *f.At(t, object) }

// Set writes the field.
func (f *Field[T]) Set(t *Thread, object heap.Ref, value T) { *f.At(t, object) = value }

// At returns the field in place, for atomic access.
func (f *Field[T]) At(t *Thread, object heap.Ref) *T {
	object, offset := t.locate((*RefField)(f), object)
	return heap.Field[T](t.Memory, object, offset)
}

// Exists reports whether this JDK has the field.
func (f *Field[T]) Exists(t *Thread) bool { return (*RefField)(f).Exists(t) }

// RefField is Field for a field that holds a reference.
type RefField struct{ Class, Name string }

// Get reads the field, and keeps the value as a handle.
func (f *RefField) Get(t *Thread, object heap.Ref) heap.Ref {
	return t.Keep(t.LoadRef(t.locate(f, object)))
}

// Set writes the field.
func (f *RefField) Set(t *Thread, object, value heap.Ref) {
	object, offset := t.locate(f, object)
	t.StoreRef(object, offset, value)
}

// Exists reports whether this JDK has the field.
func (f *RefField) Exists(t *Thread) bool { return t.namedField(f) != nil }

func (t *Thread) locate(name *RefField, object heap.Ref) (heap.Ref, uintptr) {
	field := t.namedField(name)
	if field == nil {
		panic(fmt.Sprintf("this JDK has no field %s.%s", name.Class, name.Name))
	}
	if field.Flags.IsStatic() {
		object = field.Class.Mirror
	}
	return object, uintptr(field.Offset)
}

func (t *Thread) namedField(name *RefField) *meta.Field {
	slot := t.names.slot(unsafe.Pointer(name))
	if n := slot.Load(); n != nil && n.key == unsafe.Pointer(name) {
		return n.field
	}
	c, err := t.BootClass(name.Class)
	if err != nil {
		return nil
	}
	field := c.DeclaredField(name.Name, "")
	slot.Store(&named{key: unsafe.Pointer(name), field: field})
	return field
}

// MethodName names a method that a boot class declares.
type MethodName struct{ Class, Name, Descriptor string }

// Resolve returns the method, or NoSuchMethodError if this JDK has none such.
func (n *MethodName) Resolve(t *Thread) (*meta.Method, error) {
	slot := t.names.slot(unsafe.Pointer(n))
	if known := slot.Load(); known != nil && known.key == unsafe.Pointer(n) {
		return known.method, nil
	}
	c, err := t.BootClass(n.Class)
	if err == nil {
		err = t.Link(c)
	}
	if err != nil {
		return nil, err
	}
	m := c.DeclaredMethod(n.Name, n.Descriptor)
	if m == nil {
		return nil, meta.Throw(meta.NoSuchMethodError, n.Class+"."+n.Name+n.Descriptor)
	}
	slot.Store(&named{key: unsafe.Pointer(n), method: m})
	return m, nil
}

// Call calls a static method after initialising its class, or an instance method by selection on its receiver.
func (n *MethodName) Call(t *Thread, args ...Value) (Value, error) {
	m, err := n.Resolve(t)
	if err != nil {
		return 0, err
	}
	return t.Invoke(m, args...)
}

// New makes an instance with the named constructor, and keeps it as a handle.
func (n *MethodName) New(t *Thread, args ...Value) (heap.Ref, error) {
	constructor, err := n.Resolve(t)
	if err != nil {
		return heap.Null, err
	}
	return t.Construct(constructor, args...)
}
