package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// These are the fast paths of thin locks, which package thread describes.

// monitorenter: ..., object → ...
func (t *templates) monitorenter() {
	t.transition(atos, vtos)
	t.claim(rax)
	t.lock(t.peekObject(0), thread.MsgExecute)
	t.drop(1)
}

// monitorexit: ..., object → ...
func (t *templates) monitorexit() {
	t.transition(atos, vtos)
	t.claim(rax)
	object, depth, word, done := t.peekObject(0), t.scratch(), t.scratch(), t.NewLabel()
	slow := t.slowPath(thread.MsgExecute, asm.None, asm.None, done)
	t.Mov(b32, depth, threadLockDepth)
	t.Cmp(b32, depth, frameLockBase)
	t.J(asm.BelowEqual, slow)
	t.Sub(b32, depth, asm.Imm(1))
	t.Cmp(b32, t.lockStackEntry(word, depth), object)
	t.J(asm.NotEqual, slow)
	t.unlock(object, depth, word, slow)
	t.Bind(done)
	t.drop(1)
}

// unlockMethod comes before each return of a synchronized method.
func (t *templates) unlockMethod() {
	t.transition(vtos, vtos)
	t.claim(rax)
	object, depth, word, done := t.scratch(), t.scratch(), t.scratch(), t.NewLabel()
	slow := t.slowPath(thread.MsgUnlockMethod, asm.None, asm.None, done)
	t.Mov(b32, depth, threadLockDepth)
	t.Sub(b32, depth, asm.Imm(1))
	t.Cmp(b32, depth, frameLockBase)
	t.J(asm.NotEqual, slow)
	t.Mov(b32, object, t.lockStackEntry(word, depth))
	t.unlock(object, depth, word, slow)
	t.Bind(done)
}

// checkLocks comes before each return of a method that has a monitorenter.
func (t *templates) checkLocks() {
	t.transition(vtos, vtos)
	depth, done := t.scratch(), t.NewLabel()
	t.Mov(b32, depth, threadLockDepth)
	t.Cmp(b32, depth, frameLockBase)
	t.J(asm.NotEqual, t.slowPath(thread.MsgUnlockMethod, asm.None, asm.None, done))
	t.Bind(done)
}

// noteLockBase is part of the entry of a method that has monitors.
func (t *templates) noteLockBase() {
	depth := t.scratch()
	t.Mov(b32, depth, threadLockDepth)
	t.Mov(b32, frameLockBase, depth)
}

// lock enters the monitor of an object, or sends the message. The template must have claimed rax.
func (t *templates) lock(object operand, contended thread.Message) {
	depth, word, done := t.scratch(), t.scratch(), t.NewLabel()
	slow, lockWord := t.slowPath(contended, asm.None, asm.None, done), inObject(object, heap.LockOffset)
	t.Mov(b32, depth, threadLockDepth)
	t.Cmp(b32, depth, threadLockCapacity)
	t.J(asm.AboveEqual, slow)
	t.Mov(b32, rax, lockWord)
	t.Mov(b32, word, threadOwner)
	t.Test(b32, rax, rax)
	t.Unless(asm.Equal, func() {
		t.Xor(b32, word, rax)
		t.Test(b32, word, asm.Imm(thread.LockOwnerMask))
		t.J(asm.NotEqual, slow)
		t.Mov(b32, word, rax)
	})
	t.Add(b32, word, asm.Imm(thread.LockCountStep))
	t.J(asm.Below, slow) // the count has overflowed
	t.Lock()
	t.Cmpxchg(b32, lockWord, word)
	t.J(asm.NotEqual, slow)
	t.Mov(b32, t.lockStackEntry(word, depth), object)
	t.Add(b32, depth, asm.Imm(1))
	t.Mov(b32, threadLockDepth, depth)
	t.Bind(done)
}

// unlock exits the monitor of the object on top of the lock stack, and leaves that stack at the given depth.
func (t *templates) unlock(object, depth, word operand, slow label) {
	lockWord := inObject(object, heap.LockOffset)
	t.Mov(b32, rax, lockWord)
	t.Mov(b32, word, threadOwner)
	t.Xor(b32, word, rax)
	t.Test(b32, word, asm.Imm(thread.LockOwnerMask))
	t.J(asm.NotEqual, slow)
	t.Sub(b32, word, asm.Imm(thread.LockCountStep))
	t.Unless(asm.Equal, func() { t.Or(b32, word, threadOwner) })
	t.Lock()
	t.Cmpxchg(b32, lockWord, word)
	t.J(asm.NotEqual, slow)
	t.Mov(b32, threadLockDepth, depth)
}

// lockStackEntry returns an entry of the thread's lock stack, whose address it loads into a register.
func (t *templates) lockStackEntry(r, index operand) operand {
	t.Mov(b64, r, threadLocks)
	return asm.Indexed(r, index, 2, 0)
}
