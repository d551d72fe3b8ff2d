package gen

import (
	"sync/atomic"
	"unsafe"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

func invokes() {
	switch step.action {
	case bytecode.FastInvokestatic:
		call(operand[heap.Addr](1))
	case bytecode.FastInvokedirect:
		receiver()
		call(operand[heap.Addr](1))
	case bytecode.FastInvokevirtual:
		call(selectVirtual(operand[uint32](1)))
	case bytecode.FastInvokeinterface:
		call(selectInterface(operand[uint32](1)))
	case bytecode.FastInvokehandle:
		receiver()
		push(operand[heap.Ref](2))
		call(operand[heap.Addr](1))
	case bytecode.FastInvokedynamic:
		push(operand[heap.Ref](2))
		call(operand[heap.Addr](1))
	case bytecode.FastInvokebasic:
		form := *field[heap.Ref](receiver(), int(env.Form))
		call(vmtarget(*field[heap.Ref](form, int(env.VMEntry))))
	case bytecode.FastLinkToStatic:
		linkTo(vmtarget(peek[heap.Ref](0)))
	case bytecode.FastLinkToSpecial:
		receiver()
		linkTo(vmtarget(peek[heap.Ref](0)))
	case bytecode.FastLinkToVirtual:
		linkTo(selectVirtual(vmindex(peek[heap.Ref](0))))
	case bytecode.FastLinkToInterface:
		linkTo(selectInterface(vmindex(peek[heap.Ref](0))))
	}
}

// receiver returns the first argument of the call, and checks it for null.
func receiver() heap.Ref {
	argumentSlots := int(*at[uint8](bcp, 2)) // the low byte of the CallSite
	object := *at[heap.Ref](unsafe.Add(sp, argumentSlots*zerostack.SlotSize), -zerostack.SlotSize)
	checkNull(object)
	return object
}

func selectVirtual(offset uint32) heap.Addr {
	return *at[heap.Addr](unsafe.Add(base, offset), int(classOf(receiver())))
}

func selectInterface(selector uint32) heap.Addr {
	return heap.Addr(lookUp(classOf(receiver()), heap.Addr(selector), thread.MsgSelect))
}

func vmtarget(member heap.Ref) heap.Addr { return *field[heap.Addr](member, int(env.VMTarget)) }

func vmindex(member heap.Ref) uint32 { return *field[uint32](member, int(env.VMIndex)) }

// linkTo calls the method that the MemberName on top of the arguments has led to.
func linkTo(method heap.Addr) {
	pop[heap.Ref]()
	call(method)
}

// call calls a method whose arguments are on the stack. All but the commonest calls share one routine.
func call(method heap.Addr) {
	block := methodBlock(method)
	if kindOf(block) != meta.Plain {
		callee = method
		goTo(enter)
	}
	pushFrame(method, block)
	tick()
	dispatch()
}

func kindOf(m *meta.MethodBlock) meta.EntryKind {
	return meta.EntryKind(atomic.LoadUint32((*uint32)(&m.Kind)))
}

// enter calls callee, whatever its kind.
func enter() {
	block := methodBlock(callee)
	kind := kindOf(block)
	if kind == meta.Unprepared {
		t.A = uint32(callee)
		send(thread.MsgPrepare)
	}
	pushFrame(callee, block) // the Code of a native method is 0, as its frame's BCP has to be
	if kind == meta.Native {
		send(thread.MsgNative)
	}
	frame().LockBase = t.LockDepth
	if kind == meta.Synchronized {
		object := block.StaticLock
		if object == heap.Null {
			object = *(*heap.Ref)(locals)
		}
		lock(object, thread.MsgLockMethod)
	}
	tick()
	dispatch()
}

// pushFrame lays a frame over the arguments. The other locals keep whatever was there: verified code writes
// a local before it reads it, and the collector looks only at the live ones.
func pushFrame(method heap.Addr, block *meta.MethodBlock) {
	if uintptr(sp)-uintptr(block.FrameSize) < uintptr(t.Limit) {
		goTo(stackOverflow)
	}
	frame().BCP = heap.Addr(uintptr(bcp))
	sender := zerostack.InterpreterFrame(uintptr(fp))
	fp = unsafe.Add(sp, -int(block.ExtraSize)-(zerostack.ReturnOffset+zerostack.SlotSize))
	frame().Return, frame().Sender, frame().Method = env.ReturnEntry, sender, method
	sp, locals, bcp = unsafe.Add(fp, zerostack.FixedOffset), localsOf(block), unsafe.Add(base, block.Code)
}

func stackOverflow() { throw(thread.MsgStackOverflow) }
