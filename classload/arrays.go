package classload

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Primitive returns the class of a primitive type or of void, once MakePrimitives has run.
func (r *Registry) Primitive(t bytecode.BasicType) *meta.Class { return r.primitives[t] }

// MakePrimitives creates the classes of the primitive types and of void, given java.lang.Object.
func (r *Registry) MakePrimitives(rt Runtime, object *meta.Class) error {
	for t := range bytecode.TVoid + 1 {
		if t == bytecode.TReference {
			continue
		}
		c := &meta.Class{Name: t.String(), Flags: classfile.AccPublic, Type: t, Loader: r.Boot, Package: object.Package}
		if err := r.addFileless(c, 0); err != nil {
			return err
		}
		enterDisplay(c)
		if err := r.adopt(rt, c, heap.Null, heap.Null); err != nil {
			return err
		}
		r.primitives[t] = c
	}
	return nil
}

// addFileless gives its block to a class that has no class file, and so nothing to link or initialise.
func (r *Registry) addFileless(c *meta.Class, vtableLength int) error {
	c.Flags |= classfile.AccFinal | classfile.AccAbstract
	if err := r.space.Add(c, vtableLength); err != nil {
		return err
	}
	c.MirrorSize = r.mirrorSize
	c.SetState(meta.Initialized)
	return nil
}

// ArrayOf returns the class of arrays of a component type, creating it if need be (JVMS §5.3.3).
func (r *Registry) ArrayOf(rt Runtime, component *meta.Class) (*meta.Class, error) {
	if array := component.Array(); array != nil {
		return array, nil
	}
	var supertypes [3]*meta.Class
	for i, name := range [...]string{"java/lang/Object", "java/lang/Cloneable", "java/io/Serializable"} {
		var err error
		if supertypes[i], err = rt.LoadClass(r.Boot, name); err != nil {
			return nil, err
		}
	}
	// Above T[] stand Object, and S[] for each S above T.
	display := supertypes[0].Display
	for depth, addr := range component.Display[:meta.DisplaySize-1] {
		if addr != 0 && addr != component.Addr {
			above, err := r.ArrayOf(rt, r.space.ClassAt(addr))
			if err != nil {
				return nil, err
			}
			display[depth+1] = above.Addr
		}
	}

	b := binding{component.Loader, "[" + Descriptor(component)}
	r.claim(rt, b)
	defer r.release(b)
	if array := component.Array(); array != nil {
		return array, nil
	}
	c := &meta.Class{
		Name: b.name, Flags: component.Flags & classfile.AccPublic, Type: bytecode.TReference, Component: component,
		Loader: component.Loader, Package: component.Package, Unloadable: component.Unloadable,
		Super: supertypes[0], Interfaces: supertypes[1:],
	}
	if err := r.addFileless(c, len(c.Super.Vtable)); err != nil {
		return nil, err
	}
	copy(c.Vtable, c.Super.Vtable)
	c.Element, c.ElementShift, c.Display, c.Layout = component.Addr, component.Type.Shift(), display, meta.ReferenceArray
	if component.IsPrimitive() {
		c.Layout = meta.PrimitiveArray
	}
	if component.CheckOffset != 0 {
		enterDisplay(c)
	}
	if err := r.adopt(rt, c, heap.Null, heap.Null); err != nil {
		return nil, err
	}
	if c.Unloadable {
		component.Keep(r.space.Memory, c.Mirror)
	}
	component.SetArray(c)
	return c, nil
}

// Descriptor returns the field descriptor of a type.
func Descriptor(c *meta.Class) string {
	switch {
	case c.IsArray():
		return c.Name
	case c.IsPrimitive():
		return string(c.Type.Letter())
	}
	return "L" + c.Name + ";"
}
