package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/thread"
)

// ireturn and its kin: ..., value → the caller's stack, value
func (t *templates) methodReturn(of bytecode.BasicType) {
	t.transition(of.State(), vtos)
	if of < bytecode.TInt {
		t.narrow(of)
	}
	t.leave(of.State())
}

// returnToHost is what an entry frame runs once its callee has returned.
func (t *templates) returnToHost() {
	t.transition(vtos, vtos)
	t.leaveTo(t.slowPath(thread.MsgReturn, asm.None, asm.None, t.Here()))
}

// takeResult pops a method's result into the register in which it is returned.
func (t *templates) takeResult(s tosState) {
	if s == vtos {
		return
	}
	if !t.at(0, s).constant {
		t.peek(0, s)
	}
	t.moveTo(tosRegister(s), t.at(0, s))
	t.drop(s.Slots())
}

// popFrame returns to the caller. The caller pops the locals, which rlocals must point to.
func (t *templates) popFrame() {
	t.Mov(b64, rsp, rfp)
	t.Pop(rfp)
	t.Ret()
	t.ended = true
}
