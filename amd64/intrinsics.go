package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Object.<init>: ..., object → ...
// An object that has a finalizer is left to the method itself, which registers it.
func (t *templates) objectInit() {
	t.transition(atos, vtos)
	if known := t.at(0, atos).class; known == 0 || t.vm.ClassAt(known).HasFinalizer {
		object, class := t.peek(0, atos), t.scratch()
		t.Mov(b32, class, inObject(object, heap.ClassOffset))
		t.Cmp(b8, metadata(class, classHasFinalizer), asm.Imm(0))
		t.J(asm.NotEqual, t.fallback())
	}
	t.drop(1)
}

// Object.getClass: ..., object → ..., mirror
func (t *templates) getClass() {
	t.transition(atos, atos)
	if class := t.at(0, atos).class; class != 0 {
		t.drop(1)
		t.push(atos, asm.Imm(t.vm.ClassAt(class).Mirror))
		return
	}
	object := t.popObject()
	mirror := t.reuse(object, atos)
	t.Mov(b32, mirror, inObject(object, heap.ClassOffset))
	t.Mov(b32, mirror, metadata(mirror, classMirror))
	t.pushObject(mirror, asm.None)
}

// Class.isInstance: ..., mirror, object → ..., result
func (t *templates) isInstance() {
	t.transition(atos, itos)
	t.at(0, atos)
	target := t.handleField(t.peekObjectOperand(1), t.vm.Offsets.MirrorClass)
	checkOffset := metadata(target, classCheckOffset)
	if target.IsImm() {
		checkOffset = asm.Imm(heap.At[meta.ClassBlock](t.vm.Memory, heap.Addr(target.Value())).CheckOffset)
	}
	t.testInstance(target, checkOffset, 2)
}

// System.identityHashCode: ..., object → ..., hash
func (t *templates) identityHashCode() {
	t.transition(atos, itos)
	t.push(itos, t.hash(t.own(t.popOperand(atos), itos)))
}

// hash turns the reference in a register into its identity hash code, as heap.Ref.IdentityHash does.
func (t *templates) hash(r operand) operand {
	t.Imul(b32, r, asm.Imm(uint32(heap.HashMultiplier)))
	t.Shift(asm.Shr, b32, r, asm.Imm(1))
	return r
}

// Thread.currentThread, Thread.currentCarrierThread: ... → ..., thread
func (t *templates) currentThread(field operand) {
	t.transition(vtos, atos)
	t.push(atos, t.own(field, atos))
}

// Math.sqrt: ..., x → ..., root
func (t *templates) sqrt() {
	t.transition(dtos, dtos)
	x := t.own(t.pop(dtos), dtos)
	t.Float(asm.Fsqrt, b64, x, x)
	t.push(dtos, x)
}

// Float.floatToRawIntBits and its kin: ..., value → ..., the same bits
func (t *templates) reinterpret(from, to tosState) {
	t.transition(from, to)
	t.push(to, t.own(t.pop(from), to))
}

// Unsafe.fullFence: ..., unsafe → ...
func (t *templates) fullFence() {
	t.transition(atos, vtos)
	t.peekObjectOperand(0)
	t.drop(1)
	t.fence()
}

// Unsafe.getInt and its kin: ..., unsafe, object, offset → ..., value
func (t *templates) unsafeGet(a bytecode.Access) {
	s := a.Type.State()
	t.transition(ltos, s)
	_, _, place := t.unsafePlace(0, s)
	t.drop(4)
	result := t.temp(s)
	if a.Type == bytecode.TBoolean { // any byte but zero is true
		t.Cmp(b8, place, asm.Imm(0))
		t.Set(asm.NotEqual, result)
		place = result
	}
	t.push(s, t.loadTyped(a.Type, result, place))
}

// Unsafe.putInt and its kin: ..., unsafe, object, offset, value → ...
func (t *templates) unsafePut(a bytecode.Access) {
	s := a.Type.State()
	t.transition(s, vtos)
	x := t.peekOperand(0, s)
	object, offset, place := t.unsafePlace(s.Slots(), s)
	t.drop(s.Slots() + 4)
	t.Mov(asm.Width(a.Type.Shift()), place, x)
	if s == atos {
		t.markEither(object, offset)
	}
	if a.Volatile {
		t.fence()
	}
}

// Unsafe.compareAndSetInt and its kin: ..., unsafe, object, offset, expected, value → ..., success
func (t *templates) compareAndSet(s tosState) {
	t.transition(s, itos)
	t.compareAndSwap(s, func() {
		t.Set(asm.Equal, rax)
		t.Movzx(b8, rax, rax)
	})
	t.push(itos, rax)
}

// Unsafe.compareAndExchangeInt and its kin: ..., unsafe, object, offset, expected, value → ..., witness
func (t *templates) compareAndExchange(s tosState) {
	t.transition(s, s)
	t.compareAndSwap(s, func() {})
	t.push(s, rax)
}

// compareAndSwap runs then while the flags tell of success, and rax holds the old value.
func (t *templates) compareAndSwap(s tosState, then func()) {
	t.claim(rax)
	x, expected := t.peek(0, s), t.peekOperand(s.Slots(), s)
	object, offset, place := t.unsafePlace(2*s.Slots(), s)
	t.drop(2*s.Slots() + 4)
	t.Mov(width(s), rax, expected)
	t.Lock()
	t.Cmpxchg(width(s), place, x)
	then()
	if s == atos {
		t.markEither(object, offset)
	}
}

// unsafePlace returns the memory that the object and the offset at a depth name. An absolute address, which has
// a null object, is left to the method itself unless it cannot fault.
func (t *templates) unsafePlace(depth int, s tosState) (object, offset, place operand) {
	offset = t.peekOperand(depth, ltos)
	object = t.peek(depth+2, atos)
	t.peekObjectOperand(depth + 3)
	start, found := asm.None, t.NewLabel()
	if !offset.IsImm() {
		start = t.scratch()
	}
	if !t.at(depth+2, atos).nonNull {
		absolute := t.fallback()
		if s != atos && !offset.IsImm() {
			absolute = t.ifSafe(start, offset, found, absolute)
		}
		t.Test(b32, object, object)
		t.J(asm.Equal, absolute)
	}
	if offset.IsImm() {
		return object, offset, inObject(object, int(offset.Value()))
	}
	t.Lea(b64, start, inObject(object, 0))
	t.Bind(found)
	return object, offset, asm.Indexed(start, offset, 0, 0)
}

// ifSafe returns a label that looks an absolute address up in the table of safe pages. It leaves r zero for one that is.
func (t *templates) ifSafe(r, address operand, safe, other label) label {
	return t.Cold(func() {
		t.Mov(b32, r, address)
		t.Shift(asm.Shr, b32, r, asm.Imm(heap.SafePageShift))
		t.And(b32, r, asm.Imm(heap.SafePages-1))
		t.Mov(b64, r, asm.Indexed(rbase, r, 3, heap.SafePagesStart))
		t.Xor(b64, r, address)
		t.Shift(asm.Shr, b64, r, asm.Imm(heap.SafePageShift))
		t.J(asm.Equal, safe)
		t.Jmp(other)
	})
}

// markEither dirties the cards for a reference stored at an offset in what may be an array or an instance.
func (t *templates) markEither(object, offset operand) {
	card := t.scratch()
	t.Mov(b64, card, offset)
	t.Lea(b64, card, asm.Indexed(card, object, heap.RefShift, 0))
	t.dirtyCard(card, heap.CardShift)
	t.release(card)
	t.markObject(object)
}
