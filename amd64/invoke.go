package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// Each of these finds the method to call. Where all that it is found from is known as the code is generated,
// so is the method, and the stitcher can then put its body in place of the call.

// invokestatic: ..., arguments → ..., result
func (t *templates) invokestatic() {
	t.transition(vtos, vtos)
	t.call(t.cell(1), 0)
}

// invokespecial, and any other invoke of a method that cannot be overridden: ..., object, arguments → ..., result
func (t *templates) invokedirect() {
	t.transition(vtos, vtos)
	t.receiver()
	t.call(t.cell(1), 0)
}

// invokevirtual: ..., object, arguments → ..., result
func (t *templates) invokevirtual() {
	t.transition(vtos, vtos)
	t.call(t.vtableEntry(t.receiverClass(), t.cell(1)), 0)
}

// invokeinterface: ..., object, arguments → ..., result
func (t *templates) invokeinterface() {
	t.transition(vtos, vtos)
	t.call(t.selected(t.receiverClass(), t.cell(1)), 0)
}

// invokevirtual of a signature-polymorphic method: ..., handle, arguments → ..., result
func (t *templates) invokehandle() {
	t.transition(vtos, vtos)
	t.receiver()
	t.invokedynamic()
}

// invokedynamic: ..., arguments → ..., result
func (t *templates) invokedynamic() {
	t.transition(vtos, vtos)
	t.push(atos, t.notMemory(t.cell(2)))
	t.call(t.cell(1), 1)
}

// MethodHandle.invokeBasic: ..., handle, arguments → ..., result
func (t *templates) invokebasic() {
	t.transition(vtos, vtos)
	offsets, handle := &t.vm.Offsets, t.receiver()
	method := t.handleField(t.handleField(t.handleField(handle, offsets.Form), offsets.VMEntry), offsets.VMTarget)
	if method.IsImm() { // the handle may swap its form for another, and then no longer keeps this one alive
		t.keep(t.vm.MethodAt(heap.Addr(method.Value())).Class.Mirror)
	}
	t.call(method, 0)
}

// MethodHandle.linkToStatic: ..., arguments, member → ..., result
func (t *templates) linkToStatic() {
	t.transition(atos, vtos)
	t.callMember(t.handleField(t.peekObjectOperand(0), t.vm.Offsets.VMTarget))
}

// MethodHandle.linkToSpecial: ..., object, arguments, member → ..., result
func (t *templates) linkToSpecial() {
	t.transition(atos, vtos)
	method := t.handleField(t.peekObjectOperand(0), t.vm.Offsets.VMTarget)
	t.receiver()
	t.callMember(method)
}

// MethodHandle.linkToVirtual: ..., object, arguments, member → ..., result
func (t *templates) linkToVirtual() {
	t.transition(atos, vtos)
	index := t.handleField(t.peekObjectOperand(0), t.vm.Offsets.VMIndex)
	// A method that a class has from an interface has no vtable entry, and its index is a selector.
	switch class := t.receiverClass(); {
	case !index.IsImm():
		r, found := subtypeCheck{t.inRegister(class), t.scratch(), t.scratch()}, t.NewLabel()
		t.Lea(b32, r.entry, asm.Indexed(r.class, index, 0, 0))
		t.Cmp(b32, index, asm.Imm(heap.MetadataStart))
		t.J(asm.AboveEqual, t.Cold(func() {
			t.lookup(r, index, thread.MsgSelect)
			t.Add(b32, r.entry, asm.Imm(lookupValue))
			t.Jmp(found)
		}))
		t.Bind(found)
		t.callMember(metadata(r.entry, 0))
	case index.Value() >= heap.MetadataStart:
		t.callMember(t.selected(class, index))
	default:
		t.callMember(t.vtableEntry(class, index))
	}
}

// MethodHandle.linkToInterface: ..., object, arguments, member → ..., result
func (t *templates) linkToInterface() {
	t.transition(atos, vtos)
	selector := t.handleField(t.peekObjectOperand(0), t.vm.Offsets.VMIndex)
	t.callMember(t.selected(t.receiverClass(), selector))
}

// callMember calls a method with all the instruction's arguments but the last, the MemberName.
func (t *templates) callMember(method operand) {
	t.at(0, atos)
	t.drop(1)
	t.call(method, -1)
}

// handleField reads 32 bits of one of the objects that a method handle is made of.
func (t *templates) handleField(object operand, offset uint32) operand {
	if object.IsImm() {
		return asm.Imm(t.vm.LoadRef(heap.Ref(object.Value()), uintptr(offset)))
	}
	r := t.scratch()
	t.Mov(b32, r, inObject(object, int(offset)))
	return r
}

// vtableEntry returns the method at an offset in the block of a class.
func (t *templates) vtableEntry(class, offset operand) operand {
	switch {
	case class.IsImm() && offset.IsImm():
		return asm.Imm(*heap.At[heap.Addr](t.vm.Memory, heap.Addr(class.Value()+offset.Value())))
	case offset.IsImm():
		return metadata(class, int(offset.Value()))
	}
	entry := t.own(class, itos)
	t.Add(b32, entry, offset)
	return metadata(entry, 0)
}

// selected returns the method that a selector stands for in a class.
func (t *templates) selected(class, selector operand) operand {
	if class.IsImm() && selector.IsImm() {
		if method, found := t.classAt(class).Find(t.vm.Memory, heap.Addr(selector.Value())); found {
			return asm.Imm(method)
		}
	}
	selector = t.notMemory(selector)
	r := subtypeCheck{t.inRegister(class), t.scratch(), t.scratch()}
	t.lookup(r, selector, thread.MsgSelect)
	return metadata(r.entry, lookupValue)
}

// callEntry calls a method through its entry, which finds the method's Addr in rmethod.
func (t *templates) callEntry(method operand) {
	if method != rmethod {
		t.Mov(b32, rmethod, method)
	}
	if !method.IsImm() {
		method = rmethod
	}
	t.CallTo(metadata(method, methodEntry))
}
