// Package bytecodeinterp is the zero engine: the portable reference interpreter, and the equivalent of HotSpot's
// BytecodeInterpreter. It runs bytecodes, calls and returns on a thread's ZeroStack, and sends the runtime
// a message for everything else.
//
// Its two big switches, run and runWithChecks, are generated. What each instruction does is written once,
// in package gen, and that is the place to read and to edit. The package imports vm and those below it.
package bytecodeinterp

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

//go:generate go run ./gen/expand

// Engine is the zero engine of one VM.
type Engine struct{ vm *vm.VM }

// New returns the zero engine for a VM.
func New(v *vm.VM) *Engine { return &Engine{v} }

func (e *Engine) String() string { return "zero" }

// Run is the main loop: it interprets the thread's top frame, and has the runtime serve each message.
func (e *Engine) Run(t *vm.Thread) {
	block, memory := t.Block, e.vm.Memory
	env := environment{Offsets: e.vm.Offsets, BooleanClass: e.vm.Primitive(bytecode.TBoolean).Addr, Stepping: e.vm.Step != nil}
	if e.vm.Code != nil {
		env.ReturnEntry = e.vm.Code.ReturnEntry()
	}
	block.Parked = 0
	for {
		if block.Resume == thread.ResumeReturn {
			returnFromNative(block, memory)
		}
		if env.Stepping || e.vm.Sampler != nil {
			runWithChecks(block, memory.Base(), &env)
		} else {
			run(block, memory.Base(), &env)
		}
		if !t.Serve() {
			return
		}
	}
}

// environment is what the cases need to know of their VM.
type environment struct {
	vm.Offsets
	BooleanClass heap.Addr
	ReturnEntry  uintptr
	Stepping     bool
}

// returnFromNative pops the frame of a native method, and hands its result to the caller.
func returnFromNative(t *thread.Block, m heap.Memory) {
	t.FP, t.SP = t.FP.Fixed().Sender, t.FP.Locals(m)+zerostack.SlotSize
	caller := t.FP.Fixed()
	site := bytecode.CallSite(heap.At[bytecode.Cell](m, caller.BCP).Half())
	t.Push(t.Result, site.Result().Slots())
	caller.BCP += heap.Addr(site.Length() * bytecode.CellSize)
}

// weakOrder says that the processor may reorder two loads, or two stores.
const weakOrder = heap.WeakOrder

// acquire loads a word that publishes what was written before it. Where a plain load does, Go compiles it better.
func acquire(p *uint32) uint32 {
	if weakOrder {
		return atomic.LoadUint32(p)
	}
	return *p
}

// fetch returns the opcode at bcp. A thread that sees a fast form must also see its operands.
func fetch(bcp unsafe.Pointer) uint { return uint(bytecode.Op(acquire((*uint32)(bcp)))) }
