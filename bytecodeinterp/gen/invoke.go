package gen

import (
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
	case bytecode.FastLinkToVirtual, bytecode.FastLinkToInterface:
		index := *field[uint32](peek[heap.Ref](0), int(env.VMIndex))
		if index < heap.MetadataStart { // the offset of a vtable entry, and no selector
			linkTo(selectVirtual(index))
		}
		linkTo(selectInterface(index))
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

// linkTo calls the method that the MemberName on top of the arguments has led to.
func linkTo(method heap.Addr) {
	pop[heap.Ref]()
	call(method)
}

// call calls a method whose arguments are on the stack. All but the commonest calls share one routine.
func call(method heap.Addr) {
	block := methodBlock(method)
	if kindOf(block) != meta.Plain || block.ExtraSize > clearedSize {
		callee = method
		goTo(enter)
	}
	checkStack(block)
	clearLocals(0)
	pushFrame(method, block)
	tick()
	dispatch()
}

func kindOf(m *meta.MethodBlock) meta.EntryKind { return meta.EntryKind(acquire((*uint32)(&m.Kind))) }

// enter calls callee, whatever its kind.
func enter() {
	block := methodBlock(callee)
	kind := kindOf(block)
	if kind == meta.Unprepared {
		t.A = uint32(callee)
		send(thread.MsgPrepare)
	}
	checkStack(block)
	for done := 0; done < int(block.ExtraSize); done += clearedSize {
		clearLocals(done)
	}
	pushFrame(callee, block)
	if kind == meta.Native {
		bcp = base // which makes the frame's BCP 0
		send(thread.MsgNative)
	}
	frame().LockBase = t.LockDepth
	if kind == meta.Synchronized {
		object := block.StaticLock
		if object == heap.Null {
			object = *at[heap.Ref](locals, -localsSkew)
		}
		lock(object, thread.MsgLockMethod)
	}
	tick()
	dispatch()
}

func checkStack(m *meta.MethodBlock) {
	if uintptr(sp)-uintptr(m.FrameSize) < uintptr(t.Limit) {
		goTo(stackOverflow)
	}
}

func stackOverflow() { throw(thread.MsgStackOverflow) }

// clearedSize is how many bytes of locals are zeroed at once. The stack's Slack has room for any too many.
const clearedSize = 6 * zerostack.SlotSize

// clearLocals zeroes more of the locals that are not arguments.
func clearLocals(done int) { *at[[clearedSize]byte](sp, -clearedSize-done) = [clearedSize]byte{} }

// pushFrame lays a frame over the arguments, and moves the registers to it.
func pushFrame(method heap.Addr, block *meta.MethodBlock) {
	frame().BCP = heap.Addr(uintptr(bcp))
	sender := zerostack.InterpreterFrame(uintptr(fp))
	fp = unsafe.Add(sp, -int(block.ExtraSize)-zerostack.ReturnOffset-zerostack.SlotSize)
	sp, locals, bcp = unsafe.Add(fp, zerostack.FixedOffset), localsOf(block), unsafe.Add(base, block.Code)
	publishFrame()
	fixed := frame()
	fixed.Return, fixed.Sender, fixed.Method = env.ReturnEntry, sender, method
}
