package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/thread"
)

// Where a handler finds the interrupted registers in Linux's ucontext_t.
const (
	contextR15 = 96
	contextRIP = 168
)

// CatchFaults has a fault in generated code end in the VM's crash report. Go's own handler would try to panic on the
// ZeroStack, and die with no word of Java. This one comes first, makes the thread send MsgCrash, and passes on
// the faults of all other code. It is for a VM that has booted, and that lasts as long as the process.
func (e *Engine) CatchFaults() {
	e.hot.mu.Lock()
	defer e.hot.mu.Unlock()
	platform.InterceptFaults(func(previous uintptr) uintptr {
		var a asm.Assembler
		context, other := rdx, a.NewLabel() // the third argument of a handler
		a.Mov(b64, rax, asm.Mem(context, contextRIP))
		a.MovConstant(rcx, int64(e.cache.address(0)))
		a.Sub(b64, rax, rcx)
		a.Cmp(b64, rax, asm.Imm(codeCacheSize))
		a.J(asm.AboveEqual, other)

		a.Mov(b64, rsi, asm.Mem(context, contextR15))
		a.Mov(b32, asm.Mem(rsi, int(threadA.Value())), rax)
		a.Add(b64, rcx, asm.Imm(e.stubs.send[thread.MsgCrash]))
		a.Cmp(b64, rax, asm.Imm(e.firstStitched))
		a.Unless(asm.AboveEqual, func() { a.MovConstant(rcx, int64(e.cache.address(e.stubs.crashAtBCP))) })
		a.Mov(b64, asm.Mem(context, contextRIP), rcx)
		a.Ret()

		a.Bind(other)
		a.MovConstant(rax, int64(previous))
		a.JmpTo(rax)
		code, _ := e.cache.install(&a) // the cache is all but empty
		return e.cache.address(code.start)
	})
}
