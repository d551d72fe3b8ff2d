package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

type classState struct{}

func (vm *VM) startClasses() error { panic("not written") }

// Genesis loads the classes that the VM needs from the start, gives them mirrors, and sets Offsets. It runs no Java code.
func (t *Thread) Genesis() error { panic("not written") }

// BootLoader returns the boot loader.
func (vm *VM) BootLoader() *meta.Loader { panic("not written") }

// LoaderOf returns the loader for a java.lang.ClassLoader, which is the boot loader for null.
func (t *Thread) LoaderOf(object heap.Ref) *meta.Loader { panic("not written") }

// LoadClass returns the class or array class that a name in internal form means to a loader, or NoClassDefFoundError.
func (t *Thread) LoadClass(loader *meta.Loader, name string) (*meta.Class, error) {
	panic("not written")
}

// BootClass is LoadClass for the boot loader.
func (t *Thread) BootClass(name string) (*meta.Class, error) { panic("not written") }

// LoadType returns the class that a field descriptor, or V, means to a loader.
func (t *Thread) LoadType(loader *meta.Loader, descriptor string) (*meta.Class, error) {
	panic("not written")
}

// Primitive returns the class of a primitive type or of void.
func (vm *VM) Primitive(t bytecode.BasicType) *meta.Class { panic("not written") }

// ArrayOf returns the class of arrays of c.
func (t *Thread) ArrayOf(c *meta.Class) (*meta.Class, error) { panic("not written") }

// ClassOfMirror returns the class that a java.lang.Class stands for.
func (vm *VM) ClassOfMirror(mirror heap.Ref) *meta.Class { panic("not written") }

// Link verifies and prepares a class, if that has not been done (JVMS §5.4).
func (t *Thread) Link(c *meta.Class) error { panic("not written") }

// Initialize initialises a class (JVMS §5.5). It returns at once if this thread is doing so already.
func (t *Thread) Initialize(c *meta.Class) error { panic("not written") }

// ResolveClass resolves a class entry of from's constant pool.
func (t *Thread) ResolveClass(from *meta.Class, index uint16) (*meta.Class, error) {
	panic("not written")
}

// ResolveConstant resolves a loadable entry of from's constant pool to its bits. From keeps a reference alive.
func (t *Thread) ResolveConstant(from *meta.Class, index uint16) (Value, error) { panic("not written") }

// ResolveField resolves the operand of a field instruction in from, with the checks that op makes. It initialises nothing.
// Once from.Class.Resolved(index) is set, it has no side effects and does not block.
func (t *Thread) ResolveField(from *meta.Method, op bytecode.Op, index uint16) (*meta.Field, error) {
	panic("not written")
}

// ResolveCall links the invoke instruction in of from, invokedynamic too, for which each site has one outcome.
// It initialises only adapters' classes. Once from.Class.Resolved(index) is set, it has no side effects and does not block.
func (t *Thread) ResolveCall(from *meta.Method, in bytecode.Instruction) (meta.Call, error) {
	panic("not written")
}

// VirtualCall returns how to call m with selection by the receiver, as through a reference of class via.
func (t *Thread) VirtualCall(via *meta.Class, m *meta.Method) (meta.Call, error) {
	panic("not written")
}

// SelectorAt returns the selector whose Addr is a.
func (vm *VM) SelectorAt(a heap.Addr) *meta.Selector { panic("not written") }

// Select returns the method that a call runs for a receiver of the class (JVMS §5.4.6), or the error that the
// instruction throws. It enters the outcome of a CallInterface in the class's lookup table.
func (t *Thread) Select(call meta.Call, receiver *meta.Class) (*meta.Method, error) {
	panic("not written")
}

// castMessage words a ClassCastException as HotSpot does, with modules and loaders.
func (t *Thread) castMessage(from, to *meta.Class) string { panic("not written") }

// Intern returns the canonical String for text in modified UTF-8, kept as a handle.
func (t *Thread) Intern(text string) (heap.Ref, error) { panic("not written") }

// FindMethod resolves a method reference with no access or constraint checks (JVMS §5.4.3.3, or §5.4.3.4 if c is
// an interface), or returns nil. For a signature-polymorphic name it returns the declared method, whatever the descriptor.
func (t *Thread) FindMethod(c *meta.Class, name, descriptor string) *meta.Method {
	panic("not written")
}

// LinkField resolves a field of c for code in from, with the checks of access, of being static and of loader
// constraints. A nil from skips the first and the last.
func (t *Thread) LinkField(from, c *meta.Class, name, descriptor string, static bool) (*meta.Field, error) {
	panic("not written")
}

// LinkMethod links a call of the kind op (invokestatic, invokespecial, invokevirtual or invokeinterface) on a method of c,
// with all the checks that the instruction makes for code in from; a nil from skips access and loader constraints.
// For invokeBasic and linkTo* it gives the Intrinsic; for other signature-polymorphic methods, the declared one as CallDirect.
func (t *Thread) LinkMethod(from, c *meta.Class, op bytecode.Op, name, descriptor string) (meta.Call, error) {
	panic("not written")
}

// CheckClassAccess returns IllegalAccessError unless from can access c (JVMS §5.4.4).
func (t *Thread) CheckClassAccess(from, c *meta.Class) error { panic("not written") }

// CanAccessMember reports whether from can access a member of holder that it names through the class via (JVMS §5.4.4).
func (t *Thread) CanAccessMember(from, via, holder *meta.Class, flags classfile.Flags) (bool, error) {
	panic("not written")
}

// NestHost returns the host of c's nest, which is c if its claim is not valid. It fails only with a VirtualMachineError.
func (t *Thread) NestHost(c *meta.Class) (*meta.Class, error) { panic("not written") }

// Intrinsic returns the instance of invokeBasic or a linkTo method, as declared, for a descriptor, which it erases.
func (t *Thread) Intrinsic(declared *meta.Method, descriptor string) (*meta.Method, error) {
	panic("not written")
}

// MethodType returns the java.lang.invoke.MethodType for a descriptor as code in from sees it, kept as a handle.
// A nil from stands for the boot loader, with no access checks.
func (t *Thread) MethodType(from *meta.Class, descriptor string) (heap.Ref, error) {
	panic("not written")
}

// InternString returns the canonical String that equals s, which may be s.
func (t *Thread) InternString(s heap.Ref) heap.Ref { panic("not written") }

// Modifiers returns what Class.getModifiers does.
func Modifiers(c *meta.Class) classfile.Flags { panic("not written") }

func (vm *VM) visitClassRoots(full bool, visit func(heap.Ref))    {}
func (vm *VM) sweepClasses(full bool, isLive func(heap.Ref) bool) {}
