package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
)

// String.length: ..., string → ..., length
func (t *templates) stringLength() {
	t.transition(atos, itos)
	str, n := t.peekObject(0), t.scratch()
	t.loadStringValue(n, str, t.fallback())
	t.Mov(b32, n, inObject(n, heap.LengthOffset))
	t.Cmp(b8, t.coder(str), asm.Imm(0))
	t.Unless(asm.Equal, func() { t.Shift(asm.Shr, b32, n, asm.Imm(1)) })
	t.drop(1)
	t.push(itos, n)
}

// String.charAt: ..., string, index → ..., char
func (t *templates) stringCharAt() {
	t.transition(itos, itos)
	index, str, value, r := t.peek(0, itos), t.peekObject(1), t.scratch(), t.scratch()
	slow, done := t.fallback(), t.NewLabel()
	t.loadStringValue(value, str, slow)
	t.Mov(b32, r, inObject(value, heap.LengthOffset))
	t.Lea(b64, value, inObject(value, 0))
	load := func(w asm.Width) {
		t.Cmp(b32, index, r)
		t.J(asm.AboveEqual, slow)
		t.Movzx(w, r, asm.Indexed(value, index, uint8(w), heap.DataOffset))
	}
	t.Cmp(b8, t.coder(str), asm.Imm(0))
	t.J(asm.NotEqual, t.Cold(func() {
		t.Shift(asm.Shr, b32, r, asm.Imm(1))
		load(b16)
		t.Jmp(done)
	}))
	load(b8)
	t.Bind(done)
	t.drop(2)
	t.push(itos, r)
}

// coder returns the field of a string that is 0 if it has one byte for each char, and 1 if two.
func (t *templates) coder(str operand) operand { return inObject(str, int(t.vm.Offsets.StringCoder)) }

// loadStringValue loads a string's bytes. It has none if no constructor has run on it.
func (t *templates) loadStringValue(r, str operand, ifNull label) {
	t.Mov(b32, r, inObject(str, int(t.vm.Offsets.StringValue)))
	t.Test(b32, r, r)
	t.J(asm.Equal, ifNull)
}
