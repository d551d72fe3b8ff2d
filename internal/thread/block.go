package thread

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/zerostack"
)

// Block is the half of a thread that engines touch. It lies in mapped memory and holds no Go pointers.
type Block struct {
	zerostack.ZeroStack
	TLAB heap.TLAB

	// Budget counts down with calls and backward branches. An engine sends Tick when it falls below zero.
	Budget int32

	// Owner is the thread's part of a thin lock word.
	Owner uint32
	// Locks is the address of the lock stack: the objects that the thread has locked, a heap.Ref for each entry.
	Locks        uintptr
	LockDepth    uint32
	LockCapacity uint32

	Carrier heap.Ref // the java.lang.Thread that Thread.currentCarrierThread returns
	Current heap.Ref // the one that Thread.currentThread returns

	// Why the engine has left, with the two operands that the message describes.
	Message Message
	A, B    uint32

	// How the engine is to go on, with the operand that goes with it.
	Resume   Resume
	Op       bytecode.Op
	Callee   heap.Addr
	Result   uint64
	ResumeAt uintptr // for ResumeContinue: machine code that takes over the top frame at its bcp, or 0

	// The stack pointer and frame pointer of the goroutine, while generated code runs on the ZeroStack.
	HostSP, HostFP uintptr

	// Unsampled is the nanoseconds that a profiler has charged to the thread, and that no sample accounts for yet.
	Unsampled uint64
}

// A lock word is 0 while its object is unlocked. A thin lock holds the thread's Owner, which is even, and above
// it the number of times that the thread has entered. An odd word is inflated: the rest is a monitor's index.
// Another thread may inflate a lock that is held, so each change of the word is a compare-and-swap.
//
// An engine enters where the word is 0, or is the thread's own and the count does not overflow, and LockDepth
// is below LockCapacity; it pushes the object on the lock stack. It exits where the object is on top of the lock
// stack, above the frame's LockBase, and the word is its own; a count of 0 leaves the word 0. All else is a message.
const (
	LockInflated  = 1
	LockCountStep = 1 << 24
	LockOwnerMask = LockCountStep - 1
)
