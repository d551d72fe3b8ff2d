package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
)

// shared lists the pieces of the interpreter that Go code and stitched code also use.
type shared[T any] struct {
	enter       T                     // the call stub's half in generated code
	returnEntry T                     // where any interpreted caller can go on
	send        [thread.NumMessages]T // sends a message, with the frame's bcp stored already
	park        [thread.NumMessages]T // is called to send a message, and returns with all registers as they were
	entries     [meta.Native + 1]T    // the method entries, by kind
	crashAtBCP  T                     // sends MsgCrash for the interpreter
	leaves      [numLeaves]T          // the entries of methods that need no frame
}

// stubLabels has the pieces of the interpreter that are no template, while it is being generated.
type stubLabels struct {
	shared[label]
	exit           label
	sendAtBCP      [thread.NumMessages]label // stores rbcp in the frame, and sends a message
	spill          entryPoints               // pushes the cached value, and dispatches again
	step           entryPoints               // pushes the cached value, and sends MsgStep
	backwardBranch label
	fallback       [2]label // FastInvokestatic and FastInvokedirect
}

// offsets returns where in the code cache the shared pieces have come to lie.
func (s *stubLabels) offsets(a *asm.Assembler) (o shared[int]) {
	o.enter, o.returnEntry = a.Offset(s.enter), a.Offset(s.returnEntry)
	o.crashAtBCP = a.Offset(s.sendAtBCP[thread.MsgCrash])
	for m := range s.send {
		o.send[m], o.park[m] = a.Offset(s.send[m]), a.Offset(s.park[m])
	}
	for kind, l := range s.entries {
		o.entries[kind] = a.Offset(l)
	}
	for i, l := range s.leaves {
		o.leaves[i] = a.Offset(l)
	}
	return o
}

// hostReturn is where in its own frame the Go half of the call stub keeps the address at which it goes on.
const hostReturn = 16

func (g *interpreter) generateStubs() {
	s := &g.stubs
	s.exit, s.fallback = g.NewLabel(), [...]label{g.NewLabel(), g.NewLabel()}
	g.generateUnpreparedEntry()
	g.generateExit()
	g.generatePark()
	g.generateEnter()

	for state := range bytecode.NumTosStates {
		s.spill[state] = g.Here()
		g.pushTop(state)
		g.JmpTo(g.tables.entry(direct, rmethod))
		s.step[state] = g.Here()
		g.pushTop(state)
		g.Mov(b32, threadA, asm.Imm(int(state)))
		g.Jmp(s.sendAtBCP[thread.MsgStep])
	}

	g.generateBackwardBranch()
}

// generateBackwardBranch generates the code that every loop passes through, with rbcp at the loop's start.
func (g *interpreter) generateBackwardBranch() {
	g.Align(32)
	g.stubs.backwardBranch = g.Here()
	g.start()
	g.count(frameMethod)
	g.dispatch(vtos, 0)
}

// generateExit generates the way from generated code to the runtime. It jumps into the Go half of the call stub,
// which calls the runtime and jumps back, so that calls and returns stay paired and the processor predicts both.
func (g *interpreter) generateExit() {
	leave := g.NewLabel()
	for m := range thread.NumMessages {
		g.stubs.sendAtBCP[m] = g.Here()
		g.Mov(b32, frameBCP, rbcp)
		g.stubs.send[m] = g.Here()
		g.Mov(b32, threadMessage, asm.Imm(m))
		g.Jmp(leave)
	}
	g.Bind(leave)
	g.Mov(b64, threadSP, rsp)
	g.Bind(g.stubs.exit)
	g.leaveForHost()
}

// leaveForHost switches to the goroutine's stack. The thread's SP and Message are set.
func (g *interpreter) leaveForHost() {
	g.Mov(b64, threadFP, rfp)
	g.Mov(b32, threadBudget, rbudget)
	g.Mov(b64, rsp, threadHostSP)
	g.Mov(b64, rfp, threadHostFP)
	g.JmpTo(asm.Mem(rsp, hostReturn))
}

// parkedSize is the size of the area in which park keeps the registers. Each has the word of its number.
const parkedSize = asm.NumRegisters * slotSize

// generatePark generates the exit for stitched code that wants to go on. That calls it with one free slot
// between the top of the expression stack and the return address, in which the runtime may leave a result.
func (g *interpreter) generatePark() {
	park := g.NewLabel()
	for m := range thread.NumMessages {
		g.stubs.park[m] = g.Here()
		g.Mov(b32, threadMessage, asm.Imm(m))
		g.Jmp(park)
	}
	g.Bind(park)
	g.Sub(b64, rsp, asm.Imm(parkedSize))
	for rest := stitchRegisters; rest != 0; rest &= rest - 1 {
		g.Mov(b64, asm.Mem(rsp, int(rest.first())*slotSize), rest.first())
	}
	g.exitParked(parkedSize + 2*slotSize)
}

// exitParked leaves with rsp noted as Parked, and the top of the expression stack some bytes above it.
func (g *interpreter) exitParked(distance int) {
	g.Mov(b64, threadParked, rsp)
	g.Add(b64, rsp, asm.Imm(distance))
	g.Mov(b64, threadSP, rsp)
	g.Jmp(g.stubs.exit)
}

// generateEnter generates the way from the runtime into generated code. It saves the goroutine's stack registers,
// anew each time since that stack moves, switches to the ZeroStack, and goes on as the thread's Resume says.
func (g *interpreter) generateEnter() {
	call, unpark, execute, other := g.NewLabel(), g.NewLabel(), g.NewLabel(), g.NewLabel()
	g.Align(32)
	g.stubs.enter = g.Here()
	g.Mov(b64, threadHostSP, rsp)
	g.Mov(b64, threadHostFP, rfp)
	g.MovConstant(rbase, int64(uintptr(g.vm.Base())))
	g.Mov(b32, rbudget, threadBudget)
	g.Mov(b64, rfp, threadFP)
	g.Mov(b32, rax, threadResume)
	g.Cmp(b32, rax, asm.Imm(thread.ResumeReturn))
	g.J(asm.NotEqual, other)
	g.restoreLocals()
	g.Mov(b64, rax, threadResult)
	g.Mov(b64, xmm0, rax)
	g.popFrame()

	g.Bind(other)
	g.Mov(b64, rsp, threadSP)
	g.Mov(b64, rdx, threadParked)
	g.Mov(b64, threadParked, asm.Imm(0))
	g.Cmp(b32, rax, asm.Imm(thread.ResumeCall))
	g.J(asm.Equal, call)
	g.Test(b64, rdx, rdx)
	g.J(asm.NotEqual, unpark)
	g.Cmp(b64, threadResumeAt, asm.Imm(0))
	g.Unless(asm.Equal, func() { g.JmpTo(threadResumeAt) })
	g.restoreRegisters()
	g.Cmp(b32, rax, asm.Imm(thread.ResumeExecute))
	g.J(asm.Equal, execute)
	g.dispatch(vtos, 0)

	g.Bind(execute)
	g.Movzx(b16, rmethod, threadOp)
	g.JmpTo(g.tables.entry(direct, rmethod))

	g.Bind(unpark)
	for rest := stitchRegisters &^ (1 << rdx); rest != 0; rest &= rest - 1 {
		g.Mov(b64, rest.first(), asm.Mem(rdx, int(rest.first())*slotSize))
	}
	g.Lea(b64, rsp, asm.Mem(rdx, parkedSize))
	g.Mov(b64, rdx, asm.Mem(rdx, int(rdx)*slotSize))
	g.Ret()

	g.Bind(call)
	g.Mov(b32, rmethod, threadCallee)
	g.Test(b64, rdx, rdx)
	g.Unless(asm.Equal, func() { // the call was made, and its return address is parked
		g.Mov(b64, rsp, rdx)
		g.JmpTo(metadata(rmethod, methodEntry))
	})
	g.callEntry(rmethod)
	g.stubs.returnEntry = g.Here()
	g.afterCall(0)
}
