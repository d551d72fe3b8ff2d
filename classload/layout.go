package classload

import (
	"errors"
	"slices"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// measureMirrors finds where static fields start in a mirror, which must be known before any class is laid out.
func (r *Registry) measureMirrors() error {
	data, _ := r.source.find(r.JavaBase.Name, "java/lang/Class")
	if data == nil {
		return errors.New(r.Image + " has no java.lang.Class")
	}
	file, err := classfile.Parse(data)
	if err != nil {
		return err
	}
	c := &meta.Class{File: file, Loader: r.Boot}
	r.placeFields(c, false)
	r.mirrorSize = c.Packing.End
	return nil
}

// layOut gives a class whose supertypes are known its fields, its methods and its block.
func (r *Registry) layOut(c *meta.Class, padded bool) error {
	mirrorSize := r.placeFields(c, padded)
	c.Methods = make([]meta.Method, len(c.File.Methods))
	var buffer [64]slot
	slots, length, err := assignSlots(c, buffer[:0])
	if err != nil {
		return err
	}
	if err := r.space.Add(c, length); err != nil {
		return err
	}
	blocks, err := r.space.Allocate(c, uintptr(len(c.Methods))*meta.MethodBlockSize)
	if err != nil {
		return err
	}
	for i := range c.Methods {
		r.space.InitMethod(&c.Methods[i], c, &c.File.Methods[i], blocks+heap.Addr(uintptr(i)*meta.MethodBlockSize), i)
	}
	r.fillVtable(c, slots)

	c.MirrorSize = mirrorSize
	if super := c.Super; super != nil {
		c.Display, c.Layout, c.Instance, c.HasFinalizer = super.Display, super.Layout, super.Instance, super.HasFinalizer
	}
	if !c.IsInterface() {
		enterDisplay(c)
	}
	if c.Loader == r.Boot {
		c.Layout = layoutOf(c)
	}
	if !c.Flags.IsAbstract() && !c.IsInterface() && c.Layout != meta.MirrorObject {
		c.InstanceSize = c.Packing.End
	}
	noteMethods(c)
	if c.Instance, err = r.mapReferences(c, c.Instance, false); err == nil {
		c.Statics, err = r.mapReferences(c, meta.RefMap{}, true)
	}
	return err
}

// placeFields sets Fields and Packing, and returns the size of the mirror. Padded says whether @Contended counts.
func (r *Registry) placeFields(c *meta.Class, padded bool) uint32 {
	var extra []classfile.Member
	if c.Loader == r.Boot {
		extra = injected(c.File)
	}
	c.Packing = meta.Packing{End: heap.HeaderSize}
	if c.Super != nil {
		c.Packing = c.Super.Packing
	}
	whole := padded && c.File.HasAnnotation(c.File.Attributes, contended)
	if whole {
		c.Packing.Pad()
	}
	var groups []contentionGroup
	statics := meta.Packing{End: r.mirrorSize}
	c.Fields = make([]meta.Field, 0, len(c.File.Fields)+len(extra))
	for group, members := range [][]classfile.Member{c.File.Fields, extra} {
		for i := range members {
			f := meta.Field{Member: &members[i], Class: c, Index: int32(len(c.Fields)), Injected: group > 0}
			f.Type = bytecode.TypeOf(f.Descriptor)
			if f.Flags.IsStatic() {
				f.Offset = statics.Place(f.Type.Shift())
			} else if name, apart := c.File.AnnotationText(f.Attributes, contended); apart && padded {
				groups = joinGroup(groups, name, f.Index)
			} else {
				f.Offset = c.Packing.Place(f.Type.Shift())
			}
			c.Fields = append(c.Fields, f)
		}
	}
	for _, group := range groups {
		c.Packing.Pad()
		for _, i := range group.fields {
			c.Fields[i].Offset = c.Packing.Place(c.Fields[i].Type.Shift())
		}
	}
	if whole || groups != nil {
		c.Packing.Pad()
	}
	return statics.End
}

// contended marks a class or a field that threads write so often that nothing else should share its cache line.
const contended = "Ljdk/internal/vm/annotation/Contended;"

// A contentionGroup is fields that may share a cache line with each other. One that has no name has one field.
type contentionGroup struct {
	name   string
	fields []int32
}

func joinGroup(groups []contentionGroup, name string, field int32) []contentionGroup {
	i := slices.IndexFunc(groups, func(g contentionGroup) bool { return name != "" && g.name == name })
	if i < 0 {
		return append(groups, contentionGroup{name, []int32{field}})
	}
	groups[i].fields = append(groups[i].fields, field)
	return groups
}

// mapReferences returns inherited with the static or the instance reference fields of c added.
func (r *Registry) mapReferences(c *meta.Class, inherited meta.RefMap, static bool) (meta.RefMap, error) {
	own := make([]uint32, 0, 32)
	for i := range c.Fields {
		f := &c.Fields[i]
		isReferent := f.Name == "referent" && c.Name == "java/lang/ref/Reference"
		if f.Type == bytecode.TReference && f.Flags.IsStatic() == static && !isReferent {
			own = append(own, f.Offset)
		}
	}
	if len(own) == 0 {
		return inherited, nil
	}
	count := int(inherited.Count) + len(own)
	addr, err := r.space.Allocate(c, uintptr(count)*unsafe.Sizeof(own[0]))
	if err != nil {
		return inherited, err
	}
	offsets := heap.SliceAt[uint32](r.space.Memory, addr, count)
	copy(offsets, heap.SliceAt[uint32](r.space.Memory, inherited.Offsets, int(inherited.Count)))
	copy(offsets[inherited.Count:], own)
	return meta.RefMap{Offsets: addr, Count: uint32(count)}, nil
}

// enterDisplay puts a class after its supertypes in its own display, if there is room.
func enterDisplay(c *meta.Class) {
	if depth := slices.Index(c.Display[:], 0); depth >= 0 {
		c.Display[depth] = c.Addr
		c.CheckOffset = uint32(unsafe.Offsetof(meta.ClassBlock{}.Display) + uintptr(depth)*unsafe.Sizeof(c.Addr))
	}
}

// layoutOf returns the layout of a boot class, which is the inherited one for all but a few.
func layoutOf(c *meta.Class) meta.Layout {
	switch c.Name {
	case "java/lang/Class":
		return meta.MirrorObject
	case "java/lang/ClassLoader":
		return meta.LoaderObject
	case "java/lang/ref/SoftReference":
		return meta.SoftReference
	case "java/lang/ref/WeakReference":
		return meta.WeakReference
	case "java/lang/ref/FinalReference":
		return meta.FinalReference
	case "java/lang/ref/PhantomReference":
		return meta.PhantomReference
	}
	return c.Layout
}

// noteMethods sets HasFinalizer and HasDefaults. A finalize method that only returns does not count.
func noteMethods(c *meta.Class) {
	c.HasDefaults = c.Super != nil && c.Super.HasDefaults ||
		slices.ContainsFunc(c.Interfaces, func(i *meta.Class) bool { return i.HasDefaults }) || DeclaresDefaults(c)
	for i := range c.Methods {
		if m := &c.Methods[i]; m.Name == "finalize" && m.Descriptor == "()V" && !m.Flags.IsStatic() {
			code := c.File.Code(m.Member)
			c.HasFinalizer = code == nil || len(code.Bytecode) != 1 || bytecode.Op(code.Bytecode[0]) != bytecode.Return
		}
	}
}

// DeclaresDefaults reports whether c is an interface that declares an instance method with a body.
func DeclaresDefaults(c *meta.Class) bool {
	return c.IsInterface() && slices.ContainsFunc(c.File.Methods, func(m classfile.Member) bool {
		return m.Flags&(classfile.AccStatic|classfile.AccAbstract) == 0 && m.Name != "<clinit>"
	})
}
