package vm

import (
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// mirrorLayout is java.lang.Class with the fields that the VM sets. One that this JDK lacks is nil.
type mirrorLayout struct {
	class                                                      *meta.Class
	loader, module, componentType, classData, protectionDomain *meta.Field
	modifiers, primitive                                       *meta.Field
}

func mirrorLayoutOf(class *meta.Class) mirrorLayout {
	field := func(name string) *meta.Field { return class.DeclaredField(name, "") }
	return mirrorLayout{
		class, field("classLoader"), field("module"), field("componentType"), field("classData"), field("protectionDomain"),
		field("modifiers"), field("primitive"),
	}
}

func (t loading) MakeMirror(c *meta.Class, protectionDomain, classData heap.Ref) error {
	layout := &t.mirrors
	if layout.class == nil {
		return nil // Genesis comes back to it
	}
	mirror, err := t.allocate(layout.class, uintptr(c.MirrorSize), 0)
	if err != nil {
		return err
	}
	*heap.Field[heap.Addr](t.Memory, mirror, uintptr(t.Offsets.MirrorClass)) = c.Addr
	c.Mirror = mirror
	set := func(f *meta.Field, v Value) {
		if f != nil && v != 0 {
			t.Store(mirror, uintptr(f.Offset), f.Type, v)
		}
	}
	set(layout.loader, Object(c.Loader.Object))
	set(layout.module, Object(c.Module().Object))
	set(layout.protectionDomain, Object(protectionDomain))
	set(layout.classData, Object(classData))
	set(layout.primitive, Bool(c.IsPrimitive()))
	if c.IsArray() {
		set(layout.componentType, Object(c.Component.Mirror))
	}
	if layout.modifiers != nil {
		set(layout.modifiers, Value(Modifiers(c)))
	}
	return nil
}

// setModuleOfMirrors completes the mirrors that were made before a module had its java.lang.Module.
func (t *Thread) setModuleOfMirrors(m *meta.Module) {
	for c := range t.Classes {
		if c.Module() == m && c.Mirror != heap.Null {
			t.StoreRef(c.Mirror, uintptr(t.mirrors.module.Offset), m.Object)
		}
	}
}

// ClassOfMirror returns the class that a java.lang.Class stands for.
func (vm *VM) ClassOfMirror(mirror heap.Ref) *meta.Class {
	return vm.ClassAt(*heap.Field[heap.Addr](vm.Memory, mirror, uintptr(vm.Offsets.MirrorClass)))
}

// Modifiers returns what Class.getModifiers does: for a nested class, the flags that its source gave it.
func Modifiers(c *meta.Class) classfile.Flags {
	const access = classfile.AccPublic | classfile.AccProtected | classfile.AccPrivate
	switch {
	case c.IsArray():
		return Modifiers(c.ElementType())&access | classfile.AccAbstract | classfile.AccFinal
	case c.IsPrimitive():
		return c.Flags
	}
	flags := c.Flags
	for _, inner := range c.File.InnerClasses() {
		if inner.Inner == c.File.ThisIndex || c.File.Pool.Class(inner.Inner) == c.Name {
			flags = inner.Flags
			break
		}
	}
	return flags &^ (classfile.AccSuper | classfile.AccModule)
}
