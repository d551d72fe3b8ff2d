package reflect

import (
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// The attributes whose bytes the class library parses itself.
const (
	annotations     = "RuntimeVisibleAnnotations"
	typeAnnotations = "RuntimeVisibleTypeAnnotations"
)

// builder makes the parts of a reflection object from one class's file. It keeps the first error,
// after which every step does nothing and gives null.
type builder struct {
	*vm.Thread
	from *meta.Class
	err  error
}

func (b *builder) step(f func() (heap.Ref, error)) (object heap.Ref) {
	if b.err == nil {
		object, b.err = f()
	}
	return object
}

// object returns a blank instance of a boot class.
func (b *builder) object(class string) heap.Ref {
	return b.step(func() (heap.Ref, error) { return newBlank(b.Thread, class) })
}

// mirror returns the class that a field descriptor names.
func (b *builder) mirror(descriptor string) heap.Ref {
	return b.step(func() (heap.Ref, error) { return mirrorOf(b.LoadType(b.from.Loader, descriptor)) })
}

// resolved returns the class in an entry of the constant pool.
func (b *builder) resolved(index uint16) heap.Ref {
	return b.step(func() (heap.Ref, error) { return mirrorOf(b.ResolveClass(b.from, index)) })
}

// interned returns the canonical String for a name: the class library compares members' names by identity.
func (b *builder) interned(symbol string) heap.Ref {
	return b.step(func() (heap.Ref, error) { return b.Intern(symbol) })
}

// optional returns a String, or null for "".
func (b *builder) optional(symbol string) heap.Ref {
	return b.step(func() (heap.Ref, error) { return optionalSymbol(b.Thread, symbol) })
}

// attribute returns the bytes of an attribute, or null.
func (b *builder) attribute(attrs classfile.Attributes, name string) heap.Ref {
	return b.step(func() (heap.Ref, error) { return attributeBytes(b.Thread, b.from, attrs, name) })
}

// mirrors returns a Class[] whose elements a step of the builder makes from items.
func mirrors[T any](b *builder, items []T, mirror func(T) heap.Ref) heap.Ref {
	return b.step(func() (heap.Ref, error) {
		return vm.NewArrayFrom(b.Thread, classClass, items, func(item T) (heap.Ref, error) {
			element := mirror(item)
			return element, b.err
		})
	})
}

func newBlank(t *vm.Thread, class string) (heap.Ref, error) {
	c, err := t.BootClass(class)
	if err != nil {
		return heap.Null, err
	}
	return t.NewObject(c)
}

// mirrorOf turns the outcome of a look-up into that of a native. No class gives null.
func mirrorOf(c *meta.Class, err error) (heap.Ref, error) {
	if c == nil || err != nil {
		return heap.Null, err
	}
	return c.Mirror, nil
}

func newClassArray(t *vm.Thread, classes []*meta.Class) (heap.Ref, error) {
	return vm.NewArrayFrom(t, classClass, classes, func(c *meta.Class) (heap.Ref, error) { return c.Mirror, nil })
}

// NewObjects returns an Object[] of references that are roots already.
func NewObjects(t *vm.Thread, objects ...heap.Ref) (heap.Ref, error) {
	return vm.NewArrayFrom(t, "java/lang/Object", objects, func(r heap.Ref) (heap.Ref, error) { return r, nil })
}

func optionalSymbol(t *vm.Thread, symbol string) (heap.Ref, error) {
	if symbol == "" {
		return heap.Null, nil
	}
	return t.NewSymbol(symbol)
}

func attributeBytes(t *vm.Thread, c *meta.Class, attrs classfile.Attributes, name string) (heap.Ref, error) {
	if body := c.File.Attribute(attrs, name); body != nil {
		return t.NewBytes(body)
	}
	return heap.Null, nil
}
