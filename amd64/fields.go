package amd64

import (
	"math"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// On amd64 every load acquires and every store releases, so only a volatile store needs anything more.

// getfield: ..., object → ..., value
func (t *templates) getField(a bytecode.Access) {
	t.transition(atos, a.Type.State())
	object := t.peekObjectOperand(0)
	t.drop(1)
	t.pushField(a, object)
}

// getstatic: ... → ..., value
func (t *templates) getStatic(a bytecode.Access) {
	t.transition(vtos, a.Type.State())
	t.pushField(a, t.notMemory(t.cell(2)))
}

func (t *templates) pushField(a bytecode.Access, object operand) {
	s := a.Type.State()
	if v, ok := t.constantField(object); ok {
		t.pushConstant(s, int64(v))
		return
	}
	field := t.field(object, t.cell(1))
	t.push(s, t.loadTyped(a.Type, t.reuse(object, s), field))
}

// putfield: ..., object, value → ...; putstatic: ..., value → ...
func (t *templates) putField(a bytecode.Access) {
	s := a.Type.State()
	t.transition(s, vtos)
	if a.Type == bytecode.TBoolean {
		t.narrow(a.Type)
	}
	x := t.popOperand(s)
	var object operand
	if a.Holder == bytecode.OfClass {
		object = t.notMemory(t.cell(2))
	} else {
		object = t.popObject()
	}
	t.Mov(asm.Width(a.Type.Shift()), t.field(object, t.cell(1)), x)
	if a.Type == bytecode.TReference && x != asm.Imm(0) {
		t.markObject(object)
	}
	if a.Volatile {
		t.fence()
	}
}

// field returns the memory at an offset in an object. Each is a register or an immediate; the offset may be a cell.
func (t *templates) field(object, offset operand) operand {
	if !offset.IsImm() {
		start := t.own(offset, itos)
		t.Add(b64, start, rbase)
		return asm.Indexed(start, t.inRegister(object), heap.RefShift, 0)
	}
	if at := int(uint32(object.Value()))<<heap.RefShift + int(offset.Value()); object.IsImm() && at <= math.MaxInt32 {
		return asm.Mem(rbase, at)
	}
	return inObject(t.inRegister(object), int(offset.Value()))
}

// markObject dirties the card of an object in whose field a reference has been stored.
func (t *templates) markObject(object operand) {
	const shift = heap.CardShift - heap.RefShift
	if object.IsImm() {
		t.Mov(b8, asm.Mem(rbase, heap.CardsStart+int(uint32(object.Value())>>shift)), asm.Imm(heap.Dirty))
		return
	}
	card := t.scratch()
	t.Mov(b32, card, object)
	t.dirtyCard(card, shift)
}

// dirtyCard dirties the card whose number is in a register, but for a shift.
func (t *templates) dirtyCard(card operand, shift int) {
	t.Shift(asm.Shr, b64, card, asm.Imm(shift))
	t.Mov(b8, asm.Indexed(rbase, card, 0, heap.CardsStart), asm.Imm(heap.Dirty))
}

// fence keeps later loads from passing earlier stores. A locked instruction does that faster than mfence.
func (t *templates) fence() {
	t.Lock()
	t.Add(b32, threadResult, asm.Imm(0))
}

// peekObject returns a register that holds the reference at a depth, and throws if that is null.
func (t *templates) peekObject(depth int) operand {
	object := t.peek(depth, atos)
	if !t.at(depth, atos).nonNull {
		t.checkNull(object)
		t.learn(object, 0)
	}
	return object
}

// peekObjectOperand is peekObject, but returns an immediate for an object that is known.
func (t *templates) peekObjectOperand(depth int) operand {
	if v := t.at(depth, atos); v.constant && v.nonNull {
		return asm.Imm(v.bits)
	}
	return t.peekObject(depth)
}

func (t *templates) popObject() operand {
	object := t.peekObject(0)
	t.drop(1)
	return object
}

// checkNull throws if a register holds null. Go owns the signal handlers, so a fault cannot do it.
func (t *templates) checkNull(object operand) {
	t.Test(b32, object, object)
	t.J(asm.Equal, t.fault(thread.MsgNullPointer, asm.None, asm.None))
}
