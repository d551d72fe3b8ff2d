package meta

import (
	"cmp"
	"slices"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/image"
)

// An image has the blocks of its classes, which are all that engines need, and a record for each. The Go half
// of a class is made from that when the runtime first asks for it. No class of an image is ever unloaded.

// SavedClass is a class in an image.
type SavedClass struct {
	Addr, Super, Component heap.Addr // Addr is 0 where no class has the ID
	Interfaces             image.List[heap.Addr]
	Name                   image.Text
	Flags                  classfile.Flags
	Type                   bytecode.BasicType

	hidden, hasDefaults bool

	array, nestHost, methods  heap.Addr
	methodCount, vtableLength uint32
	resolved                  image.List[savedResolved] // in order of index
	selectors                 image.List[heap.Addr]
	instances                 image.List[savedInstance]
}

type savedResolved struct {
	index uint16
	kind  resolvedKind
	class heap.Addr
	value uint64
}

// resolvedKind says what the value of a savedResolved is.
type resolvedKind uint8

const (
	savedConstant resolvedKind = iota
	savedField                 // the Addr of the field's class, above its Index
	savedMethod                // the Addr of the method, above the appendix
	savedAdapter               // likewise
)

// savedInstance is an instance of a signature-polymorphic method.
type savedInstance struct {
	addr             heap.Addr
	flags            classfile.Flags
	name, descriptor image.Text
}

// savedLinks is what a class from an image looks up there, so that it does not bring to life all that it refers to.
type savedLinks struct {
	space    *Space
	array    heap.Addr
	resolved []savedResolved
}

// NewImage returns a builder for an image of the space, which must not be used afterwards.
func (s *Space) NewImage() *image.Builder { return image.NewBuilder(s.Memory, s.top) }

// Save adds the classes to an image, in order of ID.
func (s *Space) Save(b *image.Builder) image.List[SavedClass] {
	saved := make([]SavedClass, s.nextID)
	for c := range s.Classes {
		saved[c.ID] = c.save(b)
	}
	return image.Put(b, saved)
}

func (c *Class) addr() heap.Addr {
	if c == nil {
		return 0
	}
	return c.Addr
}

func (c *Class) save(b *image.Builder) SavedClass {
	var interfaces, selectors []heap.Addr
	for _, i := range c.Interfaces {
		interfaces = append(interfaces, i.Addr)
	}
	for _, selector := range c.selectors {
		selectors = append(selectors, selector.Addr)
	}
	var instances []savedInstance
	for _, m := range c.polymorphic {
		instances = append(instances, savedInstance{m.Addr, m.Flags, b.Text(m.Name), b.Text(m.Descriptor)})
	}
	saved := SavedClass{
		Addr: c.Addr, Super: c.Super.addr(), Component: c.Component.addr(), Interfaces: image.Put(b, interfaces),
		Name: b.Text(c.Name), Flags: c.Flags, Type: c.Type,
		hidden: c.Hidden, hasDefaults: c.HasDefaults,
		array: c.Array().addr(), methodCount: uint32(len(c.Methods)), vtableLength: uint32(len(c.Vtable)),
		resolved: image.Put(b, c.saveResolved()), selectors: image.Put(b, selectors), instances: image.Put(b, instances),
	}
	if len(c.Methods) > 0 {
		saved.methods = c.Methods[0].Addr
	}
	if c.Hidden { // any other class names its host in its file
		saved.nestHost = c.Nest().Host.Addr
	}
	return saved
}

// saveResolved leaves out failures, which the JDK's own classes meet again just the same.
func (c *Class) saveResolved() (saved []savedResolved) {
	for index := uint16(1); c.File != nil && int(index) < c.File.Pool.Len(); index++ {
		r := c.Resolved(index)
		if r == nil || r.Err != nil {
			continue
		}
		entry := savedResolved{index, savedConstant, r.Class.addr(), r.Value}
		if r.Field != nil {
			entry.kind, entry.value = savedField, uint64(r.Field.Class.Addr)<<32|uint64(r.Field.Index)
		} else if r.Method != nil {
			entry.kind, entry.value = savedMethod, uint64(r.Method.Addr)<<32|uint64(r.Appendix)
		}
		if r.Adapter {
			entry.kind = savedAdapter
		}
		saved = append(saved, entry)
	}
	return saved
}

// Restore takes over the classes of an image that has been read into the space, up to top.
// Derive gives a class whose ID is known its File, Loader, Package, Fields and Packing.
func (s *Space) Restore(classes image.List[SavedClass], top heap.Addr, derive func(*Class)) {
	s.saved, s.derive = classes.In(s.Memory), derive
	s.top, s.nextID = (top+granule-1)&^(granule-1), uint32(len(s.saved))
	for chunk := range s.nextID/classesChunk + 1 {
		s.classes[chunk].Store(new(classChunk))
	}
}

// SavedMethods yields the blocks of the methods that came from an image.
func (s *Space) SavedMethods(yield func(*MethodBlock) bool) {
	for i := range s.saved {
		saved := &s.saved[i]
		blocks := heap.SliceAt[MethodBlock](s.Memory, saved.methods, int(saved.methodCount))
		for n := range blocks {
			if !yield(&blocks[n]) {
				return
			}
		}
		for _, instance := range saved.instances.In(s.Memory) {
			if !yield(heap.At[MethodBlock](s.Memory, instance.addr)) {
				return
			}
		}
	}
}

// revive makes the Go half of the class with an ID, or returns nil if the image has none such.
// It takes no lock: of threads that do it at once, the first to finish counts.
func (s *Space) revive(id uint32) *Class {
	if int(id) >= len(s.saved) || s.saved[id].Addr == 0 {
		return nil
	}
	saved := &s.saved[id]
	c := &Class{
		Name: saved.Name.In(s.Memory), Flags: saved.Flags, Type: saved.Type,
		Super: s.classOrNil(saved.Super), Component: s.classOrNil(saved.Component),
		Hidden: saved.hidden, HasDefaults: saved.hasDefaults,
		saved: savedLinks{s, saved.array, saved.resolved.In(s.Memory)},
	}
	s.place(c, saved.Addr, int(saved.vtableLength))
	for _, addr := range saved.Interfaces.In(s.Memory) {
		c.Interfaces = append(c.Interfaces, s.ClassAt(addr))
	}
	c.MeasureDepth()
	s.derive(c)
	s.reviveMethods(c, saved)
	if saved.nestHost == c.Addr {
		c.SetNest(&Nest{Host: c})
	} else if c.Hidden {
		c.SetNest(&Nest{Host: s.ClassAt(saved.nestHost)})
	}
	s.slot(id).CompareAndSwap(nil, c)
	return s.slot(id).Load()
}

func (s *Space) reviveMethods(c *Class, saved *SavedClass) {
	c.Methods = make([]Method, saved.methodCount)
	for i := range c.Methods {
		s.placeMethod(&c.Methods[i], c, &c.File.Methods[i], saved.methods+heap.Addr(uintptr(i)*MethodBlockSize))
	}
	for _, instance := range saved.instances.In(s.Memory) {
		m := &Method{}
		member := &classfile.Member{Flags: instance.flags, Name: instance.name.In(s.Memory), Descriptor: instance.descriptor.In(s.Memory)}
		s.placeMethod(m, c, member, instance.addr)
		c.polymorphic = append(c.polymorphic, m)
	}
	for _, addr := range saved.selectors.In(s.Memory) {
		selector := heap.At[selectorBlock](s.Memory, addr)
		block, holder := heap.At[MethodBlock](s.Memory, selector.method), c
		if block.Holder != c.Addr {
			holder = s.ClassAt(block.Holder)
		}
		c.addSelector(addr, Selection{&holder.Methods[block.Index], selector.special})
	}
}

func (s *Space) classOrNil(a heap.Addr) *Class {
	if a == 0 {
		return nil
	}
	return s.ClassAt(a)
}

// find returns what the image says that a constant-pool entry has resolved to, or nil.
func (l *savedLinks) find(index uint16) *Resolved {
	i, found := slices.BinarySearchFunc(l.resolved, index, func(r savedResolved, index uint16) int { return cmp.Compare(r.index, index) })
	if !found {
		return nil
	}
	s, saved := l.space, l.resolved[i]
	r, high, low := &Resolved{Class: s.classOrNil(saved.class)}, heap.Addr(saved.value>>32), uint32(saved.value)
	switch saved.kind {
	case savedConstant:
		r.Value = saved.value
	case savedField:
		r.Field = &s.ClassAt(high).Fields[low]
	case savedMethod, savedAdapter:
		r.Method, r.Appendix, r.Adapter = s.MethodAt(high), heap.Ref(low), saved.kind == savedAdapter
	}
	return r
}
