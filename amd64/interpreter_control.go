package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// How the interpreter branches and calls.

func (g *interpreter) branch(c asm.Cond) {
	g.flush()
	notTaken := g.NewLabel()
	g.J(c.Not(), notTaken)
	g.takeBranch(g.inCells(bytecode.CellSize))
	g.Bind(notTaken)
}

func (g *interpreter) jump() {
	g.flush()
	g.takeBranch(g.inCells(bytecode.CellSize))
	g.ended = true
}

// takeBranch goes to the instruction at the distance that is in memory.
func (g *interpreter) takeBranch(distance operand) {
	g.Movsx(b32, rdx, distance)
	g.Lea(b64, rbcp, asm.Indexed(rbcp, rdx, 0, g.offset))
	g.Test(b32, rdx, rdx)
	g.J(asm.LessEqual, g.stubs.backwardBranch)
	g.dispatch(vtos, 0)
}

// count charges a call or a backward branch to the thread's budget, and to the counter of the method in a register
// or in the frame. Rbcp is at the instruction to run next.
func (g *interpreter) count(method operand) {
	g.Sub(b32, rbudget, asm.Imm(1))
	g.J(asm.Sign, g.stubs.sendAtBCP[thread.MsgTick])
	if g.counted {
		g.Sub(b32, metadata(g.inRegister(method), methodCounter), asm.Imm(1))
		g.J(asm.Sign, g.stubs.sendAtBCP[thread.MsgHot])
	}
}

func (g *interpreter) nextBranch() (bytecode.Op, bool) {
	if len(g.steps) < 2 || !isZeroBranch(g.steps[1].Action) {
		return 0, false
	}
	g.advance()
	return g.steps[0].Action, true
}

func isZeroBranch(action bytecode.Op) bool {
	return action >= bytecode.FastIfeq && action <= bytecode.FastIfle
}

// The cells of a switch.
const (
	switchDefault = 1 * bytecode.CellSize
	switchCount   = 2 * bytecode.CellSize
	switchCases   = 3 * bytecode.CellSize
)

func (g *interpreter) tableSwitch(index operand) {
	g.flush()
	g.Cmp(b32, index, g.inCells(switchCount))
	g.J(asm.AboveEqual, g.Cold(func() { g.takeBranch(g.inCells(switchDefault)) }))
	g.takeBranch(asm.Indexed(rbcp, index, 2, g.offset+switchCases+bytecode.CellSize))
	g.ended = true
}

// lookupSwitch searches the keys by halves.
func (g *interpreter) lookupSwitch(key operand) {
	g.flush()
	low, high, middle := g.scratch(), g.scratch(), g.scratch()
	pair, notFound := asm.Indexed(rbcp, middle, 3, g.offset+switchCases), g.NewLabel()
	g.Xor(b32, low, low)
	g.Mov(b32, high, g.inCells(switchCount))
	search := g.Here()
	g.Cmp(b32, low, high)
	g.J(asm.AboveEqual, notFound)
	g.Lea(b32, middle, asm.Indexed(low, high, 0, 0))
	g.Shift(asm.Shr, b32, middle, asm.Imm(1))
	g.Cmp(b32, key, pair)
	g.Unless(asm.Equal, func() {
		g.Cmov(asm.Less, b32, high, middle)
		g.Lea(b32, middle, asm.Mem(middle, 1))
		g.Cmov(asm.Greater, b32, low, middle)
		g.Jmp(search)
	})
	g.takeBranch(pair.Plus(bytecode.CellSize))
	g.Bind(notFound)
	g.takeBranch(g.inCells(switchDefault))
	g.ended = true
}

func (g *interpreter) returnFromSubroutine() {
	index := g.pop(itos)
	g.flush()
	g.Mov(b32, rbcp, metadata(g.inRegister(frameMethod), methodCode))
	g.Lea(b64, rbcp, asm.Indexed(rbcp, index, 2, 0))
	g.Add(b64, rbcp, rbase)
	g.leaveTo(g.stubs.backwardBranch)
}

func (g *interpreter) receiver() operand {
	g.flush()
	receiver := g.temp(atos)
	g.Movzx(b8, receiver, g.cell(0).Plus(halfOffset))
	g.Mov(b32, receiver, asm.Indexed(rsp, receiver, 3, -slotSize))
	g.checkNull(receiver)
	return receiver
}

// receiverClass also keeps the call site's profile, which is written only when it changes.
func (g *interpreter) receiverClass() operand {
	class := g.receiver()
	g.Mov(b32, class, inObject(class, heap.ClassOffset))
	if !g.counted {
		return class
	}
	profile, done := g.cell(2), g.NewLabel()
	g.Cmp(b32, profile, class)
	g.J(asm.NotEqual, g.Cold(func() {
		g.Cmp(b32, profile, asm.Imm(bytecode.Megamorphic))
		g.J(asm.Equal, done)
		g.Mov(b32, rmethod, asm.Imm(bytecode.Megamorphic))
		g.Cmov(asm.Below, b32, rmethod, class)
		g.Mov(b32, profile, rmethod)
		g.Jmp(done)
	}))
	g.Bind(done)
	return class
}

func (g *interpreter) call(method operand, _ int) {
	g.flush()
	g.Mov(b32, rmethod, method)
	g.moveBCP(g.offset)
	g.Mov(b32, frameBCP, rbcp)
	g.callEntry(rmethod)
	g.afterCall(int(g.steps[0].Length))
	g.ended = true
}

// resultOffset is where an invoke's first cell has the state of its result, and its length.
const resultOffset = halfOffset + 1

// afterCall is where a callee returns to, with its result cached. It pops the arguments, restores the registers,
// and dispatches in the state of the result. A length of 0 means that the invoke's is to be read from its cell.
func (g *interpreter) afterCall(length int) {
	g.Lea(b64, rsp, asm.Mem(rlocals, slotSize))
	g.restoreRegisters()
	g.Movzx(b8, rcx, asm.Mem(rbcp, resultOffset))
	if length == 0 {
		g.Mov(b32, rdx, rcx)
		g.And(b32, rcx, asm.Imm(bytecode.CallSiteStateMask))
		g.Shift(asm.Shr, b32, rdx, asm.Imm(bytecode.CallSiteLengthShift))
		g.Lea(b64, rbcp, asm.Indexed(rbcp, rdx, 2, 0))
	}
	g.Movzx(b16, rmethod, asm.Mem(rbcp, length*bytecode.CellSize))
	g.moveBCP(length * bytecode.CellSize)
	g.Shift(asm.Shl, b32, rcx, asm.Imm(tableShift))
	g.Add(b32, rcx, rmethod)
	// Where the length is known it is still in rcx, above the state, and the table's address makes up for that.
	g.JmpTo(g.tables.entry(vtos, rcx).Plus(-length << bytecode.CallSiteLengthShift * tableSize))
}

// restoreRegisters sets rbcp and rlocals for the frame at rfp. It changes rcx.
func (g *interpreter) restoreRegisters() {
	g.Mov(b32, rbcp, frameBCP)
	g.Add(b64, rbcp, rbase)
	g.restoreLocals()
}

func (g *interpreter) restoreLocals() {
	g.Mov(b32, rcx, frameMethod)
	g.Mov(b32, rlocals, metadata(rcx, methodLocalsSize))
	g.Lea(b64, rlocals, asm.Indexed(rfp, rlocals, 0, zerostack.ReturnOffset))
}
