package amd64

import (
	"unsafe"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// The registers that have a role, as in HotSpot. Stitched code knows its bcp and where its locals are,
// so it uses those two registers, and rmethod, for values.
const (
	rax     = asm.RAX  // the top of the stack in itos, atos and ltos; a result
	xmm0    = asm.XMM0 // the same in ftos and dtos
	rcx     = asm.RCX
	rdx     = asm.RDX
	rsi     = asm.RSI
	rdi     = asm.RDI
	rmethod = asm.RBX // the callee's Addr at a call; the next opcode at a dispatch
	rsp     = asm.RSP // the top of the expression stack
	rfp     = asm.RBP
	rbudget = asm.R11 // the thread's Budget
	rbase   = asm.R12 // the base of the heap and the metadata
	rbcp    = asm.R13
	rlocals = asm.R14 // at a return, the callee's: its caller finds the top of its own stack from it
	rthread = asm.R15 // the thread's Block
)

// Short names for what every template uses.
const (
	vtos = bytecode.Vtos
	itos = bytecode.Itos
	atos = bytecode.Atos
	ltos = bytecode.Ltos
	ftos = bytecode.Ftos
	dtos = bytecode.Dtos

	b8  = asm.B
	b16 = asm.W
	b32 = asm.L
	b64 = asm.Q

	slotSize = zerostack.SlotSize
)

type (
	operand  = asm.Operand
	label    = asm.Label
	tosState = bytecode.TosState
)

// width returns how much of a register a value in the state takes. A slot of unknown type is moved whole.
func width(s tosState) asm.Width {
	if s == itos || s == atos || s == ftos {
		return b32
	}
	return b64
}

func isFloat(s tosState) bool { return s == ftos || s == dtos }

// tosRegister returns where the top of the stack is cached in a state, and where a result is returned.
func tosRegister(s tosState) operand {
	if isFloat(s) {
		return xmm0
	}
	return rax
}

// Fields of the thread's block.
var (
	threadFP           = threadField(unsafe.Offsetof(thread.Block{}.FP))
	threadSP           = threadField(unsafe.Offsetof(thread.Block{}.SP))
	threadLimit        = threadField(unsafe.Offsetof(thread.Block{}.Limit))
	threadParked       = threadField(unsafe.Offsetof(thread.Block{}.Parked))
	threadTop          = threadField(unsafe.Offsetof(thread.Block{}.TLAB) + unsafe.Offsetof(heap.TLAB{}.Top))
	threadEnd          = threadField(unsafe.Offsetof(thread.Block{}.TLAB) + unsafe.Offsetof(heap.TLAB{}.End))
	threadUnsampled    = threadField(unsafe.Offsetof(thread.Block{}.Unsampled))
	threadBudget       = threadField(unsafe.Offsetof(thread.Block{}.Budget))
	threadOwner        = threadField(unsafe.Offsetof(thread.Block{}.Owner))
	threadLocks        = threadField(unsafe.Offsetof(thread.Block{}.Locks))
	threadLockDepth    = threadField(unsafe.Offsetof(thread.Block{}.LockDepth))
	threadLockCapacity = threadField(unsafe.Offsetof(thread.Block{}.LockCapacity))
	threadCarrier      = threadField(unsafe.Offsetof(thread.Block{}.Carrier))
	threadCurrent      = threadField(unsafe.Offsetof(thread.Block{}.Current))
	threadMessage      = threadField(unsafe.Offsetof(thread.Block{}.Message))
	threadA            = threadField(unsafe.Offsetof(thread.Block{}.A))
	threadB            = threadField(unsafe.Offsetof(thread.Block{}.B))
	threadResume       = threadField(unsafe.Offsetof(thread.Block{}.Resume))
	threadOp           = threadField(unsafe.Offsetof(thread.Block{}.Op))
	threadCallee       = threadField(unsafe.Offsetof(thread.Block{}.Callee))
	threadResult       = threadField(unsafe.Offsetof(thread.Block{}.Result)) // also a scratch word
	threadResumeAt     = threadField(unsafe.Offsetof(thread.Block{}.ResumeAt))
	threadHostSP       = threadField(unsafe.Offsetof(thread.Block{}.HostSP))
	threadHostFP       = threadField(unsafe.Offsetof(thread.Block{}.HostFP))
)

func threadField(offset uintptr) operand { return asm.Mem(rthread, int(offset)) }

// Words of the fixed frame.
var (
	frameMethod   = asm.Mem(rfp, zerostack.MethodOffset)
	frameBCP      = asm.Mem(rfp, zerostack.BCPOffset)
	frameLockBase = asm.Mem(rfp, zerostack.LockBaseOffset)
)

// Offsets in the blocks of methods and classes.
const (
	methodEntry      = int(unsafe.Offsetof(meta.MethodBlock{}.Entry))
	methodCode       = int(unsafe.Offsetof(meta.MethodBlock{}.Code))
	methodLocalsSize = int(unsafe.Offsetof(meta.MethodBlock{}.LocalsSize))
	methodExtraSize  = int(unsafe.Offsetof(meta.MethodBlock{}.ExtraSize))
	methodFrameSize  = int(unsafe.Offsetof(meta.MethodBlock{}.FrameSize))
	methodStaticLock = int(unsafe.Offsetof(meta.MethodBlock{}.StaticLock))
	methodCounter    = int(unsafe.Offsetof(meta.MethodBlock{}.Counter))

	classMirror       = int(unsafe.Offsetof(meta.ClassBlock{}.Mirror))
	classCheckOffset  = int(unsafe.Offsetof(meta.ClassBlock{}.CheckOffset))
	classElement      = int(unsafe.Offsetof(meta.ClassBlock{}.Element))
	classArray        = int(unsafe.Offsetof(meta.ClassBlock{}.ArrayClass))
	classInstanceSize = int(unsafe.Offsetof(meta.ClassBlock{}.InstanceSize))
	classCopyable     = int(unsafe.Offsetof(meta.ClassBlock{}.Copyable))
	classLookup       = int(unsafe.Offsetof(meta.ClassBlock{}.Lookup))
	classLookupMask   = int(unsafe.Offsetof(meta.ClassBlock{}.LookupMask))
	classLayout       = int(unsafe.Offsetof(meta.ClassBlock{}.Layout))
	classHasFinalizer = int(unsafe.Offsetof(meta.ClassBlock{}.HasFinalizer))
	classElementShift = int(unsafe.Offsetof(meta.ClassBlock{}.ElementShift))
	lookupValue       = int(unsafe.Offsetof(meta.LookupEntry{}.Value))
)

// metadata returns the memory at an offset in the metadata whose Addr is in a register, or is an immediate.
func metadata(addr operand, offset int) operand {
	if addr.IsImm() {
		return asm.Mem(rbase, int(addr.Value())+offset)
	}
	return asm.Indexed(rbase, addr, 0, offset)
}

// inObject returns the memory at an offset in the object whose reference is in a register.
func inObject(object operand, offset int) operand {
	return asm.Indexed(rbase, object, heap.RefShift, offset)
}
