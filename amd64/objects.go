package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// new: ... → ..., object
func (t *templates) newObject() {
	t.transition(vtos, atos)
	object, end, done := t.temp(atos), t.scratch(), t.NewLabel()
	class := t.notMemory(t.cell(1))
	t.Mov(b32, end, t.cell(2))
	t.allocate(object, end, class, t.execute(0, object, done))
	t.Bind(done)
	t.pushObject(object, class)
}

// maxInlineLength keeps the size of an array from overflowing. A longer one would not fit in a TLAB anyway.
const maxInlineLength = 1 << 20

// newarray, anewarray: ..., length → ..., array
func (t *templates) newarray() {
	t.transition(itos, atos)
	length := t.peek(0, itos)
	array, end, done := t.temp(atos), t.scratch(), t.NewLabel()
	class, shift := t.notMemory(t.cell(1)), t.half()
	slow := t.execute(1, array, done)
	t.Cmp(b32, length, asm.Imm(maxInlineLength))
	t.J(asm.Above, slow)
	if shift.IsImm() {
		t.Mov(b32, end, asm.Imm(1<<shift.Value()))
	} else {
		t.Xor(b32, end, end)
		t.Bts(b32, end, shift)
	}
	t.Imul(b32, end, length)
	t.Add(b32, end, asm.Imm(heap.DataOffset+1<<heap.RefShift-1))
	t.Shift(asm.Shr, b32, end, asm.Imm(heap.RefShift))
	t.allocate(array, end, class, slow)
	t.Mov(b32, inObject(array, heap.LengthOffset), length)
	t.Bind(done)
	t.drop(1)
	t.pushObject(array, class)
}

// allocate takes an object from the thread's TLAB, whose memory is zero already. Size counts in units of 8 bytes.
func (t *templates) allocate(object, size, class operand, slow label) {
	t.Mov(b32, object, threadTop)
	t.Add(b32, size, object)
	t.Cmp(b32, size, threadEnd)
	t.J(asm.Above, slow)
	t.Mov(b32, threadTop, size)
	t.Mov(b32, inObject(object, heap.ClassOffset), class)
}

// multianewarray: ..., length1, length2, ... → ..., array
func (t *templates) multianewarray() {
	t.transition(vtos, atos)
	array, done := t.temp(atos), t.NewLabel()
	dimensions := t.cell(3)
	if !dimensions.IsImm() {
		t.leaveTo(t.execute(0, array, done))
		return
	}
	t.Jmp(t.execute(int(dimensions.Value()), array, done))
	t.Bind(done)
	t.drop(int(dimensions.Value()))
	t.pushObject(array, asm.None)
}

// athrow: ..., exception → exception
func (t *templates) athrow() {
	t.transition(atos, vtos)
	t.leaveTo(t.fault(thread.MsgThrow, t.popObject(), asm.None))
}
