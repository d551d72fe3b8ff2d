package amd64

import (
	"cmp"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
)

// conditions lists the conditions in the order of ifeq to ifle.
var conditions = [...]asm.Cond{asm.Equal, asm.NotEqual, asm.Less, asm.GreaterEqual, asm.Greater, asm.LessEqual}

// ifeq to ifle, ifnull, ifnonnull: ..., value → ...
func (t *templates) ifZero(s tosState, c asm.Cond) {
	t.transition(s, vtos)
	if t.at(0, s).nonNull {
		t.drop(1)
		t.branchOn(b32, asm.Imm(1), asm.Imm(0), c)
		return
	}
	t.branchOn(b32, t.popOperand(s), asm.Imm(0), c)
}

// if_icmpeq to if_icmple, if_acmpeq, if_acmpne: ..., x, y → ...
func (t *templates) ifCompare(s tosState, c asm.Cond) {
	t.transition(s, vtos)
	y := t.popOperand(s)
	t.branchOn(b32, t.popOperand(s), y, c)
}

// branchOn branches if x and y compare as the condition says.
func (t *templates) branchOn(w asm.Width, x, y operand, c asm.Cond) {
	switch {
	case !x.IsImm():
		t.Cmp(w, x, y)
		t.branch(c)
	case !y.IsImm():
		r := t.scratch()
		t.Mov(w, r, x)
		t.branchOn(w, r, y, c)
	case holds(c, cmp.Compare(x.Value(), y.Value())):
		t.jump()
	}
}

// holds reports whether a signed condition holds for the result of a comparison.
func holds(c asm.Cond, order int) bool {
	switch c {
	case asm.Equal:
		return order == 0
	case asm.Less:
		return order < 0
	case asm.LessEqual:
		return order <= 0
	}
	return !holds(c.Not(), order)
}

// lcmp: ..., x, y → ..., order
//
// Nearly always a branch follows, and then the order stays in the flags.
func (t *templates) lcmp() {
	t.transition(ltos, itos)
	y := t.popOperand(ltos)
	x := t.pop(ltos)
	if next, ok := t.nextBranch(); ok {
		t.branchOn(b64, x, y, conditions[next-bytecode.FastIfeq])
		return
	}
	t.pushOrder(asm.Greater, asm.Less, func() { t.Cmp(b64, x, y) })
}

// fcmpl, fcmpg, dcmpl, dcmpg: ..., x, y → ..., order
func (t *templates) floatCompare(s tosState, orderOfNaN int) {
	t.transition(s, itos)
	y, x := t.pop(s), t.pop(s)
	// A NaN sets the flags as for Below. Where it is to count as greater, the operands change places.
	greater, less := asm.Above, asm.Below
	if orderOfNaN > 0 {
		x, y, greater, less = y, x, less, greater
	}
	next, ok := t.nextBranch()
	if !ok {
		t.pushOrder(greater, less, func() { t.Ucomis(width(s), x, y) })
		return
	}
	switch c := conditions[next-bytecode.FastIfeq]; c {
	case asm.Equal, asm.NotEqual:
		t.pushOrder(greater, less, func() { t.Ucomis(width(s), x, y) })
		t.branchOn(b32, t.pop(itos), asm.Imm(0), c)
	default:
		t.Ucomis(width(s), x, y)
		t.branch([...]asm.Cond{less, less.Not(), greater, greater.Not()}[next-bytecode.FastIflt])
	}
}

// pushOrder pushes 1, -1 or 0, as one condition holds after a comparison, or the other, or neither.
func (t *templates) pushOrder(greater, less asm.Cond, compare func()) {
	order, negative := t.temp(itos), t.scratch()
	t.Xor(b32, order, order)
	t.Xor(b32, negative, negative)
	compare()
	t.Set(greater, order)
	t.Set(less, negative)
	t.Sub(b32, order, negative)
	t.push(itos, order)
}

// goto, goto_w: ... → ...
func (t *templates) goTo() {
	t.transition(vtos, vtos)
	t.jump()
}

// jsr, jsr_w: ... → ..., returnAddress
func (t *templates) jsr() {
	t.transition(vtos, vtos)
	index := t.inRegister(t.half())
	t.Movzx(b16, index, index)
	t.push(itos, index)
	t.jump()
}

// ret: ... → ...
func (t *templates) ret() {
	t.transition(vtos, vtos)
	t.loadLocal(itos)
	t.returnFromSubroutine()
}

// tableswitch: ..., key → ...
func (t *templates) tableswitch() {
	t.transition(itos, vtos)
	index := t.own(t.popOperand(itos), itos)
	t.Sub(b32, index, t.cell(3))
	t.tableSwitch(index)
}

// lookupswitch: ..., key → ...
func (t *templates) lookupswitch() {
	t.transition(itos, vtos)
	t.lookupSwitch(t.pop(itos))
}
