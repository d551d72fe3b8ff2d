package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
)

// Leaves for the bytes of strings. They read whole words and vectors, and so some bytes beyond an array, as the heap allows.

// equalsLeaf compares whole words, since the padding after an array's elements is always zero.
func (g *interpreter) equalsLeaf(ordinary label) {
	const (
		slots     = 2
		a, b, end = rsi, rdi, rcx
	)
	g.loadObjects(slots, ordinary, a, b)
	differ := g.NewLabel()
	g.Mov(b32, end, inObject(a, heap.LengthOffset))
	g.Cmp(b32, end, asm.Imm(maxLeafBytes))
	g.J(asm.Above, ordinary)
	g.Add(b32, end, asm.Imm(slotSize-1))
	g.Shift(asm.Shr, b32, end, asm.Imm(heap.RefShift))
	g.Add(b32, end, a)
	g.Xor(b32, rax, rax)
	next := g.Here() // the first word is the length
	g.Mov(b64, rdx, inObject(a, heap.LengthOffset))
	g.Cmp(b64, rdx, inObject(b, heap.LengthOffset))
	g.J(asm.NotEqual, differ)
	g.Add(b32, a, asm.Imm(1))
	g.Add(b32, b, asm.Imm(1))
	g.Cmp(b32, a, end)
	g.J(asm.BelowEqual, next)
	g.Mov(b32, rax, asm.Imm(1))
	g.Bind(differ)
	g.returnFromLeaf(slots)
}

// indexOfCharLeaf is indexOfChar(bytes, char, from, to).
func (g *interpreter) indexOfCharLeaf(ordinary label) {
	const (
		slots        = 4
		array, to    = rsi, rdx
		everyByte    = 0x01010101
		wanted, each = asm.XMM1, 0
	)
	g.loadObjects(slots, ordinary, array)
	g.Movzx(b8, rax, argument(1, slots))
	g.Imul(b32, rax, asm.Imm(everyByte))
	g.Mov(b32, wanted, rax)
	g.Pshufd(wanted, wanted, each)
	g.Mov(b32, rax, argument(2, slots))
	g.Mov(b32, to, argument(3, slots))
	g.findByte(array, to, ordinary, func() { g.Pcmpeqb(xmm0, wanted) })
	g.Cmp(b32, rax, to)
	g.Unless(asm.Below, func() { g.Mov(b32, rax, asm.Imm(-1)) })
	g.returnFromLeaf(slots)
}

// countPositivesLeaf is countPositives(bytes, from, length).
func (g *interpreter) countPositivesLeaf(ordinary label) {
	g.findNegative(ordinary)
	g.Cmov(asm.Above, b32, rax, rdx)
	g.Sub(b32, rax, argument(1, 3))
	g.returnFromLeaf(3)
}

// hasNegativesLeaf is hasNegatives(bytes, from, length).
func (g *interpreter) hasNegativesLeaf(ordinary label) {
	g.findNegative(ordinary)
	g.Set(asm.Below, rax)
	g.Movzx(b8, rax, rax)
	g.returnFromLeaf(3)
}

// findNegative compares the index of the first negative byte, in rax, with the end of the range, in rdx.
func (g *interpreter) findNegative(ordinary label) {
	const array, to = rsi, rdx
	g.loadObjects(3, ordinary, array)
	g.Mov(b32, rax, argument(1, 3))
	g.Mov(b32, to, argument(2, 3))
	g.Add(b32, to, rax)
	g.findByte(array, to, ordinary, func() {})
	g.Cmp(b32, rax, to)
}

// findByte moves the index in rax on to the first byte of an array whose top bit is set once mark has changed
// the vector in xmm0. If there is none below the index to, it ends at or beyond that.
func (g *interpreter) findByte(array, to operand, ordinary label, mark func()) {
	g.Cmp(b32, to, inObject(array, heap.LengthOffset))
	g.J(asm.Above, ordinary)
	g.Cmp(b32, rax, to)
	g.J(asm.Above, ordinary)
	g.Lea(b32, rdi, asm.Mem(rax, maxLeafBytes))
	g.Lea(b64, array, inObject(array, heap.DataOffset))
	found, done := g.NewLabel(), g.NewLabel()
	next := g.Here()
	g.Movups(xmm0, asm.Indexed(array, rax, 0, 0))
	mark()
	g.Pmovmskb(rcx, xmm0)
	g.Test(b32, rcx, rcx)
	g.J(asm.NotEqual, found)
	g.Add(b32, rax, asm.Imm(vectorSize))
	g.Cmp(b32, rax, to)
	g.J(asm.AboveEqual, done)
	g.Cmp(b32, rax, rdi)
	g.J(asm.Below, next)
	g.Jmp(ordinary)
	g.Bind(found)
	g.Bsf(b32, rcx, rcx)
	g.Add(b32, rax, rcx)
	g.Bind(done)
}
