package gen

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

func monitors() {
	switch step.action {
	case bytecode.Monitorenter:
		object := pop[heap.Ref]()
		checkNull(object)
		lock(object, thread.MsgExecute)
	case bytecode.Monitorexit:
		monitorexit()
	case bytecode.FastUnlockMethod:
		if t.LockDepth != frame().LockBase+1 {
			send(thread.MsgUnlockMethod)
		}
		unlock(*locked(t.LockDepth - 1), thread.MsgUnlockMethod)
	case bytecode.FastCheckLocks:
		if t.LockDepth != frame().LockBase {
			send(thread.MsgUnlockMethod)
		}
	}
}

func monitorexit() {
	object := pop[heap.Ref]()
	checkNull(object)
	if t.LockDepth <= frame().LockBase || *locked(t.LockDepth - 1) != object {
		send(thread.MsgExecute)
	}
	unlock(object, thread.MsgExecute)
}

// locked returns an entry of the thread's lock stack.
func locked(depth uint32) *heap.Ref {
	return at[heap.Ref](unsafe.Add(nil, t.Locks), int(depth)*heap.RefSize)
}

// lock takes a thin lock, or sends the message.
func lock(object heap.Ref, slow thread.Message) {
	word := field[uint32](object, heap.LockOffset)
	old := atomic.LoadUint32(word)
	entered := (old | t.Owner) + thread.LockCountStep
	available := old == 0 || old&thread.LockOwnerMask == t.Owner && entered > old
	if !available || t.LockDepth == t.LockCapacity || !atomic.CompareAndSwapUint32(word, old, entered) {
		send(slow)
	}
	*locked(t.LockDepth) = object
	t.LockDepth++
}

// unlock releases the thin lock of the object on top of the lock stack, or sends the message.
func unlock(object heap.Ref, slow thread.Message) {
	word := field[uint32](object, heap.LockOffset)
	old := atomic.LoadUint32(word)
	exited := old - thread.LockCountStep
	if exited == t.Owner {
		exited = 0
	}
	if old&thread.LockOwnerMask != t.Owner || !atomic.CompareAndSwapUint32(word, old, exited) {
		send(slow)
	}
	t.LockDepth--
}
