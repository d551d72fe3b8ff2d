package meta

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
)

// Field is a field of a class.
type Field struct {
	*classfile.Member
	Class    *Class
	Offset   uint32 // in an instance, or in the class's mirror for a static field
	Index    int32  // in Class.Fields
	Type     bytecode.BasicType
	Injected bool // added by the VM, and invisible to Java code
}

// EntryKind says what a method's entry has to do.
type EntryKind uint32

// The kinds of entry.
const (
	Unprepared   EntryKind = iota // never called yet, or abstract: the runtime has to look
	Plain                         // push a frame and go
	Monitors                      // has a monitorenter: the frame also notes the height of the lock stack
	Synchronized                  // as Monitors, then lock the receiver or the class
	Native                        // push a frame with no bcp, and leave the rest to the runtime
)

// MethodBlock is the half of a method that engines read. A class's loader fills in Entry, Holder and Index;
// the fields from Code on are set before Kind is, when the method is first called.
type MethodBlock struct {
	Entry  uintptr // the machine code that a call jumps to, where the VM has any
	Holder heap.Addr
	Index  uint32
	Kind   EntryKind // loaded and stored atomically

	Code       heap.Addr // the first cell of the private copy of the bytecode
	LocalsSize uint32    // bytes of locals, arguments included
	ExtraSize  uint32    // bytes of the locals that are not arguments
	FrameSize  uint32    // bytes that a call needs below the arguments: ExtraSize, the fixed frame, the expression stack
	StaticLock heap.Ref  // what a static synchronized method locks; null for any other

	// Counter counts down with each call and each backward branch. The method is hot when it falls below zero.
	Counter int32

	// Native is the number under which the VM has bound the method to a Go function, or 0.
	Native atomic.Uint32
	// VtableIndex is NoVtableIndex for static and private methods, constructors and methods of interfaces.
	VtableIndex int32
	// Overridden is set once a loaded class overrides the method. It is a hint, and nothing may rely on it.
	Overridden atomic.Bool
}

// MethodBlockSize is the size of a method's block.
const MethodBlockSize = unsafe.Sizeof(MethodBlock{})

// NoVtableIndex is the VtableIndex of a method that needs no selection by vtable.
const NoVtableIndex = -1

// Method is a method of a class.
type Method struct {
	*classfile.Member
	*MethodBlock
	Class *Class
	Addr  heap.Addr

	marks atomic.Uint32 // two bits for each Mark
	body  atomic.Pointer[Body]
}

// ArgumentSlots returns how many slots the arguments take, with the receiver.
func (m *Method) ArgumentSlots() int {
	if m.Flags&classfile.AccStatic != 0 {
		return classfile.ParameterSlots(m.Descriptor)
	}
	return classfile.ParameterSlots(m.Descriptor) + 1
}

// ResultType returns the type of the method's result.
func (m *Method) ResultType() bytecode.BasicType {
	return bytecode.TypeOf(classfile.ReturnType(m.Descriptor))
}

// String returns the method's class, name and descriptor.
func (m *Method) String() string { return m.Class.JavaName() + "." + m.Name + m.Descriptor }
