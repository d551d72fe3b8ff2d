package verify

import (
	"jvm.example/jvm/internal/bytecode/flow"
)

// A frame is the types of the locals and the operand stack at one instruction.
type frame struct {
	locals, stack     []vtype // locals past the end are top
	thisUninitialized bool    // the constructor has yet to call another
	subroutines       flow.Subroutines
}

func (f *frame) set(other *frame) {
	f.locals, f.stack = append(f.locals[:0], other.locals...), append(f.stack[:0], other.stack...)
	f.thisUninitialized, f.subroutines = other.thisUninitialized, other.subroutines.Clone()
}

func (f *frame) local(i int) vtype {
	if i >= len(f.locals) {
		return top
	}
	return f.locals[i]
}

// setLocal need not spoil the other half of a long or double, because every use checks both.
func (f *frame) setLocal(i int, t vtype) {
	for len(f.locals) <= i {
		f.locals = append(f.locals, top)
	}
	f.locals[i] = t
	f.subroutines.Touch(i, 1)
}

// replace changes the type of every slot whose type matches.
func (v *verifier) replace(matches func(vtype) bool, with vtype) {
	v.spend(len(v.locals) + len(v.stack))
	for i, t := range v.locals {
		if matches(t) {
			v.setLocal(i, with)
			v.localsChanged = true
		}
	}
	for i, t := range v.stack {
		if matches(t) {
			v.stack[i] = with
		}
	}
}

func (v *verifier) push(t vtype) {
	v.stack = appendSlots(v.stack, t)
	v.checkDepth()
}

func (v *verifier) pushSlots(slots []vtype) {
	v.stack = append(v.stack, slots...)
	v.checkDepth()
}

func (v *verifier) checkDepth() {
	if len(v.stack) > v.code.MaxStack {
		v.failBecause("Operand stack overflow", "Exceeded max stack size.")
	}
}

func (v *verifier) underflow() {
	v.failBecause("Operand stack underflow", "Attempt to pop empty stack.")
}

// popSlot pops one slot of any type.
func (v *verifier) popSlot() vtype {
	n := len(v.stack) - 1
	if n < 0 {
		v.underflow()
		return top
	}
	t := v.stack[n]
	v.stack = v.stack[:n]
	return t
}

// popAs pops one slot that must be assignable to want, and returns its own type.
func (v *verifier) popAs(want vtype) vtype {
	t := v.popSlot()
	if t != want && !v.assignable(t, want) {
		v.badOperand(t, v.spell(want))
	}
	return t
}

// pop pops a value of one or two slots.
func (v *verifier) pop(want vtype) {
	if second := want.second(); second != top {
		v.popAs(second)
	}
	v.popAs(want)
}

func (v *verifier) popSlots(want []vtype) {
	for i := len(want) - 1; i >= 0 && v.err == nil; i-- {
		v.popAs(want[i])
	}
}

// popReference pops a reference, initialised or not.
func (v *verifier) popReference() vtype {
	t := v.popSlot()
	if !t.isReference() {
		v.badOperand(t, "reference type")
	}
	return t
}

func (v *verifier) badOperand(found vtype, want string) {
	v.mismatch("Bad type on operand stack", found, want)
}

func (v *verifier) mismatch(message string, found vtype, want string) {
	reason := "Type " + v.spell(found) + " is not assignable to " + want
	if v.inferring {
		message += ": " + reason
	}
	v.failBecause(message, reason)
}
