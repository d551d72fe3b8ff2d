package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// A leaf is an entry that does the whole work of one method of the library, with no frame. Where the method would
// throw, or has too much to do between two ticks, the leaf goes on to the method's ordinary entry instead.
type leaf struct {
	class, method string
	generate      func(g *interpreter, ordinary label)
}

const numLeaves = 2

func leaves() [numLeaves]leaf {
	return [...]leaf{
		{"java/lang/Object", "hashCode", (*interpreter).hashCodeLeaf},
		{"java/lang/System", "arraycopy", (*interpreter).arraycopyLeaf},
	}
}

func (g *interpreter) generateLeaves() {
	for i, l := range leaves() {
		g.Align(32)
		g.stubs.leaves[i] = g.Here()
		l.generate(g, g.stubs.entries[meta.Native])
	}
}

// argument returns slot i of a leaf's n slots of arguments.
func argument(i, n int) operand { return asm.Mem(rsp, (n-i)*slotSize) }

// returnFromLeaf returns from a leaf that has n slots of arguments.
func (g *interpreter) returnFromLeaf(n int) {
	g.Lea(b64, rlocals, argument(0, n))
	g.Ret()
}

func (g *interpreter) hashCodeLeaf(label) {
	g.Mov(b32, rax, argument(0, 1))
	g.hash(rax)
	g.returnFromLeaf(1)
}

// maxLeafCopy is the number of bytes from which Go's copy makes up for the cost of reaching it.
const maxLeafCopy = 1024

// arraycopyLeaf copies between arrays of one class.
func (g *interpreter) arraycopyLeaf(ordinary label) {
	const (
		slots                   = 5
		from, to, size          = rsi, rdi, rdx
		fromIndex, toIndex      = asm.R9, asm.R10
		class, holdsRefs, shift = rax, asm.R8, rcx
	)
	for i, r := range [slots]operand{from, fromIndex, to, toIndex, size} {
		g.Mov(b32, r, argument(i, slots))
	}
	for _, side := range [...][2]operand{{from, fromIndex}, {to, toIndex}} {
		g.Test(b32, side[0], side[0])
		g.J(asm.Equal, ordinary)
	}
	g.Mov(b32, class, inObject(from, heap.ClassOffset))
	g.Cmp(b32, class, inObject(to, heap.ClassOffset))
	g.J(asm.NotEqual, ordinary)
	g.Movzx(b8, holdsRefs, metadata(class, classLayout))
	g.Sub(b32, holdsRefs, asm.Imm(int(meta.PrimitiveArray)))
	g.Cmp(b32, holdsRefs, asm.Imm(int(meta.ReferenceArray-meta.PrimitiveArray)))
	g.J(asm.Above, ordinary)
	g.Movzx(b8, shift, metadata(class, classElementShift))
	for _, side := range [...][2]operand{{from, fromIndex}, {to, toIndex}} {
		// In 64 bits and unsigned, a negative index or length is too large.
		array, index := side[0], side[1]
		g.Mov(b32, rbcp, inObject(array, heap.LengthOffset))
		g.Lea(b64, rax, asm.Indexed(index, size, 0, 0))
		g.Cmp(b64, rax, rbcp)
		g.J(asm.Above, ordinary)
		g.Shift(asm.Shl, b64, index, shift)
		g.Lea(b64, index, asm.Indexed(index, array, heap.RefShift, heap.DataOffset))
		g.Lea(b64, array, asm.Indexed(rbase, index, 0, 0))
	}
	g.Shift(asm.Shl, b64, size, shift)
	g.Cmp(b64, size, asm.Imm(maxLeafCopy))
	g.J(asm.Above, ordinary)

	g.Test(b32, holdsRefs, holdsRefs)
	g.Unless(asm.Equal, func() {
		g.Lea(b64, rax, asm.Indexed(toIndex, size, 0, 0))
		g.Shift(asm.Shr, b64, rax, asm.Imm(heap.CardShift))
		g.Shift(asm.Shr, b64, toIndex, asm.Imm(heap.CardShift))
		next := g.Here()
		g.Mov(b8, asm.Indexed(rbase, toIndex, 0, heap.CardsStart), asm.Imm(heap.Dirty))
		g.Add(b32, toIndex, asm.Imm(1))
		g.Cmp(b32, toIndex, rax)
		g.J(asm.BelowEqual, next)
	})
	g.moveBytes(to, from, size, func() { g.returnFromLeaf(slots) })
}

// moveBytes copies bytes that may overlap, and ends each way through with done. It never splits an element.
func (g *interpreter) moveBytes(to, from, size operand, done func()) {
	const chunk = 16
	long, backwards := g.NewLabel(), g.NewLabel()
	g.Cmp(b32, size, asm.Imm(chunk))
	g.J(asm.AboveEqual, long)
	// From n bytes to twice that, the first n and the last n are all of them.
	for _, w := range [...]asm.Width{b64, b32, b16, b8} {
		g.Cmp(b32, size, asm.Imm(1<<w))
		g.Unless(asm.Below, func() {
			g.Mov(w, rax, asm.Mem(from, 0))
			g.Mov(w, rcx, asm.Indexed(from, size, 0, -1<<w))
			g.Mov(w, asm.Mem(to, 0), rax)
			g.Mov(w, asm.Indexed(to, size, 0, -1<<w), rcx)
			done()
		})
	}
	done()

	// The loop leaves out the chunk at the far end, which is loaded first and stored last.
	g.Bind(long)
	g.Mov(b64, rax, to)
	g.Sub(b64, rax, from)
	g.Cmp(b64, rax, size)
	g.Lea(b32, size, asm.Mem(size, -chunk))
	g.J(asm.Below, backwards)
	g.Movups(asm.XMM1, asm.Indexed(from, size, 0, 0))
	g.Xor(b32, rcx, rcx)
	next := g.Here()
	g.Movups(xmm0, asm.Indexed(from, rcx, 0, 0))
	g.Movups(asm.Indexed(to, rcx, 0, 0), xmm0)
	g.Add(b32, rcx, asm.Imm(chunk))
	g.Cmp(b32, rcx, size)
	g.J(asm.Below, next)
	g.Movups(asm.Indexed(to, size, 0, 0), asm.XMM1)
	done()

	g.Bind(backwards)
	g.Movups(asm.XMM1, asm.Mem(from, 0))
	next = g.Here()
	g.Movups(xmm0, asm.Indexed(from, size, 0, 0))
	g.Movups(asm.Indexed(to, size, 0, 0), xmm0)
	g.Sub(b32, size, asm.Imm(chunk))
	g.J(asm.Greater, next)
	g.Movups(asm.Mem(to, 0), asm.XMM1)
	done()
}
