// Package gen holds the cases of the zero engine: what each instruction does, as ordinary Go.
//
// Nothing calls this code. The generator in expand reads it as macros, and pastes it into the engine's two switches,
// because Go inlines next to nothing in functions that large. For each form of bytecode.Forms it expands Execute
// once for each step. It decides every switch and every constant condition itself, and keeps what one step pushes
// and the next pops in a Go variable. The package imports vm and those below it.
package gen

import (
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// The variables of the generated functions. The first six stay in registers so long as no case calls a function
// while it needs them: see arraycopy.
var (
	t      *thread.Block
	base   unsafe.Pointer // of the VM's address space
	fp     unsafe.Pointer
	locals unsafe.Pointer
	sp     unsafe.Pointer // a use of it first stores what has been pushed; an assignment drops that
	bcp    unsafe.Pointer // the first cell of this step
	callee heap.Addr      // the operand of the routine enter

	env *struct {
		vm.Offsets
		BooleanClass heap.Addr
		ReturnEntry  uintptr
		Stepping     bool
	}

	// These two are the engine's own, and depend on the processor.
	weakOrder bool
	acquire   func(*uint32) uint32
)

// step describes the instruction being expanded. To the generator its fields are constants.
var step struct {
	action   bytecode.Op
	isSlow   bool
	fallback bytecode.Op
	isAccess bool
	access   bytecode.Access
}

// slot is one slot of a frame, whatever it holds.
type slot = uint64

type (
	integer  interface{ int32 | int64 }
	floating interface{ float32 | float64 }
	number   interface{ integer | floating }
	// value is what the expression stack holds. An int64 or a float64 takes two slots.
	value interface{ number | heap.Ref | slot }
	// stored is what a field or an element holds.
	stored interface {
		value | uint8 | int8 | uint16 | int16
	}
)

// The generator supplies the code of these primitives.
var (
	// rewind puts the expression stack back as it was before this step, or where the step last used sp.
	rewind func()
	// abandon forgets what has been pushed and popped, where nothing will look at the expression stack again.
	abandon func()
	// dispatch ends the case, and goes on with the instruction at bcp.
	dispatch func()
	// become ends the case, and runs another form at bcp.
	become func(bytecode.Op)
	// goTo ends the case, and goes on with a routine, whose code all cases share.
	goTo func(routine func())
)

// These three are primitives too.
func push[T value](T)               {}
func pop[T value]() (v T)           { return v }
func peek[T value](depth int) (v T) { return v }

// Execute carries out one step. A case that reaches its end goes on with the next instruction.
func Execute() {
	switch {
	case step.isSlow:
		rewrite()
	case step.isAccess:
		fields()
	case step.fallback != bytecode.Nop:
		intrinsics()
	default:
		constants()
		localVariables()
		stack()
		arithmetic()
		conversions()
		arrays()
		objects()
		branches()
		invokes()
		returns()
		monitors()
	}
}

// rewrite asks the runtime for the fast form of a slow instruction.
func rewrite() {
	switch step.action {
	case bytecode.Checkcast: // null must not resolve the class (JVMS §6.5)
		if peek[heap.Ref](0) != heap.Null {
			send(thread.MsgRewrite)
		}
	case bytecode.Instanceof:
		if pop[heap.Ref]() != heap.Null {
			send(thread.MsgRewrite)
		}
		push[int32](0)
	default:
		send(thread.MsgRewrite)
	}
}
