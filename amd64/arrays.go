package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// iaload and its kin: ..., array, index → ..., value
func (t *templates) arrayLoad(of bytecode.BasicType) {
	s := of.State()
	t.transition(itos, s)
	if v, ok := t.constantElement(of); ok {
		t.drop(2)
		t.pushConstant(s, int64(v))
		return
	}
	index := t.popIndex()
	array := t.popObject()
	element := t.element(array, index, of)
	t.push(s, t.loadTyped(of, t.reuse(array, s), element))
}

// iastore and its kin: ..., array, index, value → ...
func (t *templates) arrayStore(of bytecode.BasicType) {
	s := of.State()
	t.transition(s, vtos)
	x := t.peekOperand(0, s)
	index := t.peekIndex(s.Slots())
	array := t.peekObject(s.Slots() + 1)
	element := t.element(array, index, of)
	switch {
	case of == bytecode.TReference && x != asm.Imm(0):
		t.checkStore(array, x)
		t.Mov(b32, element, x)
		t.markElement(array, index)
	case of == bytecode.TByte && x != asm.Imm(0) && x != asm.Imm(1):
		t.Mov(b8, element, t.maskForBooleans(array, x))
	default:
		t.Mov(asm.Width(of.Shift()), element, x)
	}
	t.drop(s.Slots() + 2)
}

// arraylength: ..., array → ..., length
func (t *templates) arraylength() {
	t.transition(atos, itos)
	array := t.popObject()
	length := t.reuse(array, itos)
	t.Mov(b32, length, inObject(array, heap.LengthOffset))
	t.push(itos, length)
}

// maxConstantIndex keeps the offset of an element within what an instruction can hold.
const maxConstantIndex = 1 << 24

func (t *templates) peekIndex(depth int) operand {
	if index := t.peekOperand(depth, itos); index.IsImm() && uint32(index.Value()) < maxConstantIndex {
		return index
	}
	return t.peek(depth, itos)
}

func (t *templates) popIndex() operand {
	index := t.peekIndex(0)
	t.drop(1)
	return index
}

// element checks an index against the bounds of an array, and returns the element.
func (t *templates) element(array, index operand, of bytecode.BasicType) operand {
	element := inObject(array, heap.DataOffset+int(index.Value())<<of.Shift())
	if index.IsRegister() {
		start := t.scratch()
		t.Lea(b64, start, inObject(array, 0))
		element = asm.Indexed(start, index, of.Shift(), heap.DataOffset)
	}
	// Unsigned, so that a negative index fails too.
	t.Cmp(b32, inObject(array, heap.LengthOffset), index)
	t.J(asm.BelowEqual, t.fault(thread.MsgIndex, index, array))
	return element
}

// maskForBooleans returns x, or only its lowest bit if the array is a boolean[]: bastore serves both (JVMS §6.5).
func (t *templates) maskForBooleans(array, x operand) operand {
	masked, done := t.scratch(), t.NewLabel()
	t.Mov(b32, masked, x)
	t.Cmp(b32, inObject(array, heap.ClassOffset), asm.Imm(t.vm.Primitive(bytecode.TBoolean).Array().Addr))
	t.J(asm.Equal, t.Cold(func() {
		t.And(b32, masked, asm.Imm(1))
		t.Jmp(done)
	}))
	t.Bind(done)
	return masked
}

// checkStore checks that the reference on top of the stack, x, belongs in an array.
func (t *templates) checkStore(array, x operand) {
	done := t.NewLabel()
	x = t.inRegister(x)
	target, check := t.scratch(), t.subtypeRegisters()
	if !t.at(0, atos).nonNull {
		t.Test(b32, x, x)
		t.J(asm.Equal, done)
	}
	t.Mov(b32, target, inObject(array, heap.ClassOffset))
	t.Mov(b32, target, metadata(target, classElement))
	t.checkSubtype(check, x, target, metadata(target, classCheckOffset), t.fault(thread.MsgArrayStore, x, asm.None))
	t.Bind(done)
	t.release(check.class, check.probe, check.entry, target)
}

// markElement dirties the card of an element of an array of references.
func (t *templates) markElement(array, index operand) {
	const unit = 2 // the arithmetic is in units of one reference, 1<<unit bytes
	card := t.scratch()
	if index.IsImm() {
		t.Lea(b64, card, asm.Indexed(array, array, 0, heap.DataOffset>>unit+int(index.Value())))
	} else {
		t.Lea(b64, card, asm.Indexed(index, array, heap.RefShift-unit, heap.DataOffset>>unit))
	}
	t.dirtyCard(card, heap.CardShift-unit)
}
