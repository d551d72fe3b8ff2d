package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
)

// How templates take values from the stack and put them there. A depth counts the slots above a value.
// The interpreter pops the real stack as it goes, so a template takes its operands from the top down.
// A register that peek or pop returns is only for reading; see own.

// at returns what is known of the value at a depth. The pointer is good until the stack next grows.
func (t *templates) at(depth int, s tosState) *value {
	if depth >= len(t.slots) {
		t.reach(s)
	}
	return &t.slots[len(t.slots)-1-depth]
}

// peek returns a register that holds the value at a depth, and leaves the value on the stack.
func (t *templates) peek(depth int, s tosState) operand {
	t.at(depth, s)
	return t.fetch(len(t.slots)-1-depth, s)
}

// fetch returns a register that holds slot i, and caches the slot there unless it is a constant.
func (t *templates) fetch(i int, s tosState) operand {
	v := &t.slots[i]
	if v.cached && v.register().IsXMM() == isFloat(s) {
		return t.hold(v.register())
	}
	if v.cached {
		t.hold(v.register())
	}
	r := t.temp(s)
	switch {
	case v.constant:
		t.loadConstant(r, v.bits)
		return r
	case v.cached:
		t.Mov(width(s), r, v.register())
	default:
		t.Mov(width(s), r, t.home(i))
	}
	t.cache(v, r)
	v.state = s
	return r
}

func (t *templates) loadConstant(r operand, bits int64) {
	switch {
	case !r.IsXMM():
		t.MovConstant(r, bits)
	case bits == 0:
		t.Xorps(r, r)
	default:
		through := t.scratch()
		t.MovConstant(through, bits)
		t.Mov(b64, r, through)
	}
}

// peekOperand is peek, but for a constant that fits in an instruction it returns an immediate.
func (t *templates) peekOperand(depth int, s tosState) operand {
	if v := t.at(depth, s); v.constant && !isFloat(s) && (s != ltos || v.bits == int64(int32(v.bits))) {
		return asm.Imm(v.bits)
	}
	return t.peek(depth, s)
}

// pop takes the top value, in a register.
func (t *templates) pop(s tosState) operand {
	r := t.peek(0, s)
	t.drop(s.Slots())
	return r
}

// popOperand takes the top value, in a register or as an immediate.
func (t *templates) popOperand(s tosState) operand {
	x := t.peekOperand(0, s)
	t.drop(s.Slots())
	return x
}

// push pushes the value of a register, or of an immediate.
func (t *templates) push(s tosState, x operand) {
	if x.IsImm() {
		t.pushConstant(s, int64(uint32(x.Value())))
	} else {
		t.pushValue(value{state: s, reg: uint8(x), cached: true})
	}
}

// pushConstant pushes a value that is known now.
func (t *templates) pushConstant(s tosState, bits int64) {
	v := value{state: s, constant: true, bits: bits}
	if s == atos && bits != 0 {
		v.nonNull, v.class = true, t.vm.ClassAddr(heap.Ref(bits))
	}
	t.pushValue(v)
}

// pushObject pushes a reference that is not null, and whose class is an immediate if it is known.
func (t *templates) pushObject(object, class operand) {
	t.push(atos, object)
	v := t.at(0, atos)
	v.nonNull = true
	if class.IsImm() {
		v.class = heap.Addr(class.Value())
	}
}

func (t *templates) pushValue(v value) {
	if v.state.Slots() == 2 {
		t.add(value{filler: true})
	}
	v.dirty = !v.filler
	t.add(v)
}

// learn notes facts about the reference in a register, for every slot that it holds.
func (t *templates) learn(r operand, class heap.Addr) {
	for i, n := len(t.slots)-1, t.uses[r]; n > 0; i-- {
		if v := &t.slots[i]; v.cached && v.register() == r {
			v.nonNull, v.class = true, max(v.class, class)
			n--
		}
	}
}

// store writes a value to a whole slot. It leaves the flags alone, and takes no register from the model.
func (t *templates) store(slot operand, v *value) {
	switch free := t.registers(ltos) &^ t.held &^ t.used; {
	case v.cached:
		t.Mov(b64, slot, v.register())
	case v.bits == int64(int32(v.bits)):
		t.Mov(b64, slot, asm.Imm(v.bits))
	case free != 0:
		t.MovConstant(free.first(), v.bits)
		t.Mov(b64, slot, free.first())
	default:
		t.Mov(b32, slot, asm.Imm(v.bits))
		t.Mov(b32, slot.Plus(4), asm.Imm(v.bits>>32))
	}
}

// moveTo puts a value that is in a register or constant where a result goes. It may change rax.
func (t *templates) moveTo(r operand, v *value) {
	switch {
	case v.cached && v.register() != r:
		t.Mov(b64, r, v.register())
	case v.constant && r.IsXMM():
		t.MovConstant(rax, v.bits)
		t.Mov(b64, r, rax)
	case v.constant:
		t.MovConstant(r, v.bits)
	}
}
