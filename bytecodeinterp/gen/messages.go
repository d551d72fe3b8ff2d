package gen

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// Resume is how the generated functions start.
func Resume() {
	restore()
	if t.Resume == thread.ResumeCall {
		callee = t.Callee
		goTo(enter)
	}
	if t.Resume == thread.ResumeExecute {
		become(t.Op)
	}
	dispatch()
}

// Check comes before each instruction in runWithChecks.
func Check() {
	if methodBlock(frame().Method).Holder != 0 { // an entry frame runs no bytecode of the program's
		if env.Stepping {
			send(thread.MsgStep)
		}
		if atomic.LoadUint64(&t.Unsampled) != 0 {
			t.A = 0
			send(thread.MsgSample)
		}
	}
}

// Leave is how the generated functions end.
func Leave() { save() }

// save makes the top frame complete.
func save() {
	frame().BCP = heap.Addr(uintptr(bcp))
	t.FP, t.SP = zerostack.InterpreterFrame(uintptr(fp)), zerostack.Slot(uintptr(sp))
}

// publishFrame keeps the thread's top frame up to date between messages, for the report of a crash.
func publishFrame() { t.FP = zerostack.InterpreterFrame(uintptr(fp)) }

// restore loads the registers from the thread's top frame.
func restore() {
	fp, sp = unsafe.Add(nil, t.FP), unsafe.Add(nil, t.SP)
	locals, bcp = localsOf(methodBlock(frame().Method)), unsafe.Add(base, frame().BCP)
}

// send leaves with a message, and with the expression stack as it was before the instruction.
func send(message thread.Message) {
	rewind()
	t.Message = message
	goTo(Leave)
}

// throw leaves with one of the messages that throw an exception.
func throw(message thread.Message) {
	abandon()
	t.Message = message
	goTo(Leave)
}

func checkNull(object heap.Ref) {
	if object == heap.Null {
		abandon()
		goTo(nullPointer)
	}
}

func nullPointer() { throw(thread.MsgNullPointer) }

// tick counts a call or a backward branch against the thread's budget.
func tick() {
	t.Budget--
	if t.Budget < 0 {
		goTo(outOfBudget)
	}
}

func outOfBudget() { send(thread.MsgTick) }
