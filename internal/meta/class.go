package meta

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
)

// DisplaySize is how many levels of a hierarchy a class lists inline, for subtype checks in one comparison.
const DisplaySize = 8

// ClassBlock is the half of a class that engines and the collector read. The vtable follows it in memory.
type ClassBlock struct {
	ID     uint32
	Mirror heap.Ref // the java.lang.Class, which also holds the static fields

	// CheckOffset is the offset, in the block of any subtype, of the Display entry that holds this class.
	// It is 0 for an interface, an array of interfaces or a class too deep for the display: ask the lookup table.
	CheckOffset uint32
	Element     heap.Addr // of an array class: the class of its components
	ArrayClass  heap.Addr // the class of arrays of this one, or 0 while there is none
	Lookup      heap.Addr
	LookupMask  uint32
	Display     [DisplaySize]heap.Addr // the supertypes that have a CheckOffset, from Object down to this class

	// InstanceSize is the size of an instance in bytes, or 0 where the class has none, or none of one size.
	InstanceSize uint32
	Instance     RefMap // the reference fields of an instance, inherited ones too, but for Reference.referent
	MirrorSize   uint32 // the size of Mirror in bytes, with the static fields
	Statics      RefMap // the static reference fields, in Mirror

	state        uint32
	Layout       Layout
	ElementShift uint8 // of an array class: the binary logarithm of the size of an element
	HasFinalizer bool  // it has a finalize method that does something

	// Copyable is set once it is known that to clone an instance is only to copy its bytes.
	Copyable bool

	lookupCount uint32
	emptyLookup uint64
}

// The sizes of a class's block and of each vtable entry after it, which is the Addr of a method.
const (
	ClassBlockSize  = unsafe.Sizeof(ClassBlock{})
	VtableEntrySize = unsafe.Sizeof(heap.Addr(0))
)

// RefMap lists the offsets of an object's reference fields, as uint32 values in metadata.
type RefMap struct {
	Offsets heap.Addr
	Count   uint32
}

// Layout tells the collector how to size and scan the instances of a class.
type Layout uint8

// The layouts.
const (
	PlainObject    Layout = iota
	PrimitiveArray        // this one and the next are the arrays
	ReferenceArray
	MirrorObject // java.lang.Class
	LoaderObject // java.lang.ClassLoader and its subclasses
	SoftReference
	WeakReference
	FinalReference
	PhantomReference
)

// State is how far a class has come (JVMS §5.3 to §5.5).
type State uint32

// The states, in order.
const (
	Loaded State = iota
	Linked
	Initializing
	Failed // its initialiser threw
	Initialized
)

// State returns how far the class has come.
func (b *ClassBlock) State() State { return State(atomic.LoadUint32(&b.state)) }

// SetState publishes a new state.
func (b *ClassBlock) SetState(s State) { atomic.StoreUint32(&b.state, uint32(s)) }

// MarkLinked takes a class from Loaded to Linked, unless another thread has taken it that far or further.
func (b *ClassBlock) MarkLinked() {
	atomic.CompareAndSwapUint32(&b.state, uint32(Loaded), uint32(Linked))
}

// Class is a class, an interface, an array class or a primitive type.
type Class struct {
	*ClassBlock
	Addr heap.Addr

	// Name is the binary name in internal form: java/lang/String, [I, int. A hidden class's ends in +0x and digits.
	Name       string
	File       *classfile.File // nil for arrays and primitive types
	Flags      classfile.Flags
	Type       bytecode.BasicType // TReference, but for the primitive types
	Loader     *Loader            // the defining loader
	Package    *Package           // of an array class, that of its element type; of a primitive type, java.lang
	Super      *Class
	Interfaces []*Class // the direct ones
	Component  *Class   // of an array class
	Fields     []Field  // the declared ones in class-file order, then those that the VM injects
	Methods    []Method // the declared ones in class-file order
	Vtable     []heap.Addr

	Hidden      bool
	Unloadable  bool // false for the classes that live as long as the VM
	HasDefaults bool // whether it or a supertype is an interface that declares an instance method with a body

	depth uint16 // of the longest chain of its supertypes

	Packing Packing // where a subclass's fields can go
	// InitError is the cause that NoClassDefFoundError gets once the class has Failed, or null.
	InitError heap.Ref

	nest        atomic.Pointer[Nest]
	supertypes  atomic.Pointer[[]*Class]
	bootstraps  atomic.Pointer[[]classfile.BootstrapMethod]
	fieldIndex  atomic.Pointer[memberIndex]
	methodIndex atomic.Pointer[memberIndex]
	array       atomic.Pointer[Class]
	resolved    atomic.Pointer[[]atomic.Pointer[resolvedRun]]

	mu          sync.Mutex // guards the next four; never held across anything that blocks
	kept        []heap.Ref
	polymorphic []*Method
	selectors   map[Selection]*Selector
	sites       map[Site]*Resolved

	lookupMu sync.Mutex

	owned []span // guarded by the Space
	saved savedLinks
}

// IsArray reports whether c is an array class.
func (c *Class) IsArray() bool { return c.Component != nil }

// IsPrimitive reports whether c stands for a primitive type or void.
func (c *Class) IsPrimitive() bool { return c.Type != bytecode.TReference }

// IsInterface reports whether c is an interface.
func (c *Class) IsInterface() bool { return c.Flags&classfile.AccInterface != 0 }

// Array returns the class of arrays of c, or nil if nothing has asked for it yet.
func (c *Class) Array() *Class {
	if c.saved.array != 0 {
		return c.saved.space.ClassAt(c.saved.array)
	}
	return c.array.Load()
}

// SetArray publishes the class of arrays of c.
func (c *Class) SetArray(array *Class) {
	c.array.Store(array)
	atomic.StoreUint32((*uint32)(&c.ArrayClass), uint32(array.Addr))
}

// Nest is the outcome of determining a class's nest host (JVMS §5.4.4).
type Nest struct {
	Host  *Class
	Fault string // why the class is its own host though it claims another, or ""
}

// Nest returns the class's nest, or nil if that has not been determined yet.
func (c *Class) Nest() *Nest { return c.nest.Load() }

// SetNest records the class's nest unless another thread has. It returns the one that counts.
func (c *Class) SetNest(n *Nest) *Nest {
	c.nest.CompareAndSwap(nil, n)
	return c.nest.Load()
}

// Module returns the module that c is in.
func (c *Class) Module() *Module { return c.Package.Module() }

// ElementType returns the class itself, or of an array class the one that is left when all dimensions are taken away.
func (c *Class) ElementType() *Class {
	for c.IsArray() {
		c = c.Component
	}
	return c
}

// JavaName returns the name as Class.getName gives it.
func (c *Class) JavaName() string {
	name := strings.ReplaceAll(c.Name, "/", ".")
	if c.ElementType().Hidden {
		plus := strings.LastIndexByte(name, '+')
		return name[:plus] + "/" + name[plus+1:]
	}
	return name
}

// IsSubtypeOf reports whether a value of type c can be assigned to target (JVMS §6.5, checkcast).
func (c *Class) IsSubtypeOf(target *Class) bool {
	switch {
	case c == target:
		return true
	case target.CheckOffset != 0:
		return *(*heap.Addr)(unsafe.Add(unsafe.Pointer(c.ClassBlock), target.CheckOffset)) == target.Addr
	case target.IsArray():
		return c.IsArray() && c.Component.IsSubtypeOf(target.Component)
	case target.IsInterface():
		return slices.Contains(c.Superinterfaces(), target)
	}
	return c.Super != nil && c.Super.IsSubtypeOf(target)
}

// Superinterfaces returns each direct and indirect superinterface once: the superclass's first, and any
// interface after those that it extends. The caller must not change the list.
func (c *Class) Superinterfaces() []*Class {
	if known := c.supertypes.Load(); known != nil {
		return *known
	}
	var all []*Class
	if c.Super != nil {
		all = slices.Clip(c.Super.Superinterfaces())
	}
	if len(c.Interfaces) > 0 {
		all = append(make([]*Class, 0, len(all)+2*len(c.Interfaces)), all...)
		for _, direct := range c.Interfaces {
			all = append(append(all, direct.Superinterfaces()...), direct)
		}
		seen := make(map[*Class]bool)
		all = slices.DeleteFunc(all, func(i *Class) bool {
			repeated := seen[i]
			seen[i] = true
			return repeated
		})
	}
	c.supertypes.Store(&all)
	return all
}

// methodAt returns the method that a block's Index names. Instances of signature-polymorphic methods
// are numbered after the declared methods.
func (c *Class) methodAt(index int) *Method {
	if index < len(c.Methods) {
		return &c.Methods[index]
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.polymorphic[index-len(c.Methods)]
}

// Keep makes an object live for as long as c does, as a resolved constant must.
func (c *Class) Keep(m heap.Memory, object heap.Ref) {
	c.mu.Lock()
	c.kept = append(c.kept, object)
	c.mu.Unlock()
	m.MarkCard(c.Mirror, 0)
}

// MeasureDepth returns how long the longest chain of the class's supertypes is. The direct ones have been measured.
func (c *Class) MeasureDepth() int {
	if c.Super != nil {
		c.depth = c.Super.depth + 1
	}
	for _, i := range c.Interfaces {
		c.depth = max(c.depth, i.depth+1)
	}
	return int(c.depth)
}
