// Package zerostack holds the stack on which a thread's Java code runs, and the one layout that its frames
// have in both engines. The stack grows down, in slots of 8 bytes:
//
//	higher   │ the caller's expression stack │
//	         ├───────────────────────────────┤
//	locals → │ local 0                       │ the arguments stay where the caller pushed them,
//	         │ …                             │ and become the first locals
//	         │ local n-1                     │
//	         ├───────────────────────────────┤
//	fp + 8   │ return address                │
//	fp     → │ the caller's fp               │ the fixed frame
//	fp − 8   │ bcp           │ method        │
//	fp − 16  │               │ lock base     │
//	         ├───────────────────────────────┤
//	         │ expression stack              │
//	sp     → │ its top                       │
//
// A slot holds an int, a float or a reference in its low half, with the high half zero. A long or a double
// takes two slots, and lies whole in the one at the lower address. The package imports only heap and meta.
package zerostack

import (
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// SlotSize is the size of a local or of an entry of the expression stack.
const SlotSize = 8

// Slot is the address of a slot.
type Slot uintptr

// Next returns the slot that is n places after s, in the order of locals and of pushes.
func (s Slot) Next(n int) Slot { return s - Slot(n*SlotSize) }

// Word returns the slot's contents, in place.
func (s Slot) Word() *uint64 { return heap.Raw[uint64](uintptr(s)) }

// Ref returns the reference in the slot.
func (s Slot) Ref() heap.Ref { return *heap.Raw[heap.Ref](uintptr(s)) }

// Fixed is the fixed part of a frame, from its lowest address up.
type Fixed struct {
	LockBase uint32 // the thread's LockDepth at entry; set only where the method's Kind is Monitors or Synchronized
	_        uint32
	Method   heap.Addr
	BCP      heap.Addr // the cell being executed, which in a caller is the invoke; 0 in a native frame
	Sender   InterpreterFrame
	// Return is the machine code at which the template engine goes on in the caller. The zero engine writes
	// it and never reads it: the caller's BCP says as much. An entry frame keeps its sender's sp here.
	Return uintptr
}

// Offsets from a frame's fp.
const (
	FixedOffset    = -int(unsafe.Offsetof(Fixed{}.Sender)) // also the bottom of the expression stack
	LockBaseOffset = FixedOffset + int(unsafe.Offsetof(Fixed{}.LockBase))
	MethodOffset   = FixedOffset + int(unsafe.Offsetof(Fixed{}.Method))
	BCPOffset      = FixedOffset + int(unsafe.Offsetof(Fixed{}.BCP))
	ReturnOffset   = FixedOffset + int(unsafe.Offsetof(Fixed{}.Return))
	FixedSize      = int(unsafe.Sizeof(Fixed{}))
)

// InterpreterFrame is a frame, named by its fp. Zero is the end of the stack.
type InterpreterFrame uintptr

// Fixed returns the fixed part of the frame, in place.
func (f InterpreterFrame) Fixed() *Fixed { return heap.Raw[Fixed](uintptr(int(f) + FixedOffset)) }

// Block returns the block of the frame's method.
func (f InterpreterFrame) Block(m heap.Memory) *meta.MethodBlock {
	return heap.At[meta.MethodBlock](m, f.Fixed().Method)
}

// Locals returns the slot of local 0. It is derived and not stored: the locals end just above the return address.
func (f InterpreterFrame) Locals(m heap.Memory) Slot {
	return Slot(int(f) + ReturnOffset + int(f.Block(m).LocalsSize))
}

// Bottom returns the sp of the frame when its expression stack is empty.
func (f InterpreterFrame) Bottom() Slot { return Slot(int(f) + FixedOffset) }

// IsEntry reports whether the frame is one from which Go code called Java. Its method belongs to no class.
func (f InterpreterFrame) IsEntry(m heap.Memory) bool { return f.Block(m).Holder == 0 }

// NativeBCI is the BCI of a native frame.
const NativeBCI = -1

// BCI returns the index in the original bytecode of the instruction that the frame is at.
func (f InterpreterFrame) BCI(m heap.Memory) int {
	if f.Fixed().BCP == 0 {
		return NativeBCI
	}
	return int(f.Fixed().BCP-f.Block(m).Code) / bytecode.CellSize
}

// SetBCI moves the frame to another instruction.
func (f InterpreterFrame) SetBCI(m heap.Memory, bci int) {
	f.Fixed().BCP = f.Block(m).Code + heap.Addr(bci*bytecode.CellSize)
}

// SenderSP returns the top of what belongs to the caller: its expression stack without the arguments.
func (f InterpreterFrame) SenderSP(m heap.Memory) Slot {
	if f.IsEntry(m) {
		return Slot(f.Fixed().Return)
	}
	return f.Locals(m) + SlotSize
}
