package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

func (g *interpreter) hashCodeLeaf(label) {
	g.Mov(b32, rax, argument(0, 1))
	g.hash(rax)
	g.returnFromLeaf(1)
}

func (g *interpreter) refersToLeaf(label) {
	g.Mov(b32, rcx, argument(0, 2))
	g.Mov(b32, rcx, inObject(rcx, int(g.vm.Offsets.Referent)))
	g.Cmp(b32, rcx, argument(1, 2))
	g.returnIfEqual(2)
}

// isAssignableFromLeaf answers where the classes are the same, or the first has a place in the display.
func (g *interpreter) isAssignableFromLeaf(ordinary label) {
	const target, class = rsi, rdi
	g.loadObjects(2, ordinary, target, class)
	g.Cmp(b32, target, class)
	g.Unless(asm.Equal, func() {
		g.Mov(b32, target, inObject(target, int(g.vm.Offsets.MirrorClass)))
		g.checkDisplay(inObject(class, int(g.vm.Offsets.MirrorClass)), target, ordinary)
	})
	g.returnIfEqual(2)
}

// checkDisplay sets the flags to Equal if a class is a subtype of the target. It changes rcx.
func (g *interpreter) checkDisplay(class, target operand, notInDisplay label) {
	g.Mov(b32, rcx, metadata(target, classCheckOffset))
	g.Test(b32, rcx, rcx)
	g.J(asm.Equal, notInDisplay)
	g.Add(b32, rcx, class)
	g.Cmp(b32, metadata(rcx, 0), target)
}

// returnIfEqual returns whether the last comparison found its operands equal.
func (g *interpreter) returnIfEqual(slots int) {
	g.Set(asm.Equal, rax)
	g.Movzx(b8, rax, rax)
	g.returnFromLeaf(slots)
}

// arrayLayout loads the shift of an array class's elements, and 1 if they are references or 0 if not.
func (g *interpreter) arrayLayout(class, holdsRefs, shift operand, notArray label) {
	g.Movzx(b8, holdsRefs, metadata(class, classLayout))
	g.Sub(b32, holdsRefs, asm.Imm(int(meta.PrimitiveArray)))
	g.Cmp(b32, holdsRefs, asm.Imm(int(meta.ReferenceArray-meta.PrimitiveArray)))
	g.J(asm.Above, notArray)
	g.Movzx(b8, shift, metadata(class, classElementShift))
}

// arraySize turns the length in a register into the bytes that an array takes, given the shift in rcx.
func (g *interpreter) arraySize(size operand, tooLong label) {
	g.Shift(asm.Shl, b64, size, rcx)
	g.Cmp(b64, size, asm.Imm(maxLeafBytes))
	g.J(asm.Above, tooLong)
	g.Add(b32, size, asm.Imm(heap.DataOffset+slotSize-1))
	g.And(b32, size, asm.Imm(-slotSize))
}

// allocateBytes is allocate for a size in bytes, which it keeps. It changes rax.
func (g *interpreter) allocateBytes(object, size, class operand, slow label) {
	g.Mov(b32, rax, size)
	g.Shift(asm.Shr, b32, rax, asm.Imm(heap.RefShift))
	g.allocate(object, rax, class, slow)
}

// newArrayLeaf is newArray(component, length).
func (g *interpreter) newArrayLeaf(ordinary label) {
	const class, length, size, array = rsi, rdi, rdx, asm.R8
	g.loadObjects(2, ordinary, class)
	g.Mov(b32, class, inObject(class, int(g.vm.Offsets.MirrorClass)))
	g.Mov(b32, class, metadata(class, classArray))
	g.Test(b32, class, class)
	g.J(asm.Equal, ordinary)
	g.Movzx(b8, rcx, metadata(class, classElementShift))
	g.Mov(b32, length, argument(1, 2))
	g.Mov(b32, size, length)
	g.arraySize(size, ordinary)
	g.allocateBytes(array, size, class, ordinary)
	g.Mov(b32, inObject(array, heap.LengthOffset), length)
	g.Mov(b32, rax, array)
	g.returnFromLeaf(2)
}

// cloneLeaf makes a copy, which is young, and so needs no card.
func (g *interpreter) cloneLeaf(ordinary label) {
	const from, to, size, class, twin = rsi, rdi, rdx, asm.R8, asm.R9
	sized := g.NewLabel()
	g.Mov(b32, from, argument(0, 1))
	g.Mov(b32, class, inObject(from, heap.ClassOffset))
	g.Mov(b32, size, metadata(class, classInstanceSize))
	g.Cmp(b8, metadata(class, classCopyable), asm.Imm(0))
	g.J(asm.NotEqual, sized)
	g.arrayLayout(class, rax, rcx, ordinary)
	g.Mov(b32, size, inObject(from, heap.LengthOffset))
	g.arraySize(size, ordinary)
	g.Bind(sized)
	g.allocateBytes(twin, size, class, ordinary)
	g.Sub(b32, size, asm.Imm(heap.HeaderSize))
	g.Lea(b64, from, inObject(from, heap.HeaderSize))
	g.Lea(b64, to, inObject(twin, heap.HeaderSize))
	g.moveBytes(to, from, size, func() {
		g.Mov(b32, rax, twin)
		g.returnFromLeaf(1)
	})
}

// arraycopyLeaf copies between arrays of one class, or to an array of a superclass.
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
	g.Mov(b32, class, inObject(to, heap.ClassOffset))
	g.Cmp(b32, class, inObject(from, heap.ClassOffset))
	g.Unless(asm.Equal, func() {
		g.checkDisplay(inObject(from, heap.ClassOffset), class, ordinary)
		g.J(asm.NotEqual, ordinary)
	})
	g.arrayLayout(class, holdsRefs, shift, ordinary)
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
	g.Cmp(b64, size, asm.Imm(maxLeafBytes))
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
	const chunk = vectorSize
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
