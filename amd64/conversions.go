package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
)

// i2l, f2d and the other conversions between numeric types: ..., value → ..., result
func (t *templates) convert(from, to tosState) {
	t.transition(from, to)
	if v := t.at(0, from); v.constant && from == itos && to == ltos {
		bits := int64(int32(v.bits))
		t.drop(1)
		t.pushConstant(ltos, bits)
		return
	}
	x := t.pop(from)
	var result operand
	switch {
	case isFloat(to):
		// A conversion writes only part of its register. Clearing that keeps a float's high half zero.
		result = t.temp(to)
		t.Xorps(result, result)
		if isFloat(from) {
			t.Float(asm.Fconvert, width(from), result, x)
		} else {
			t.IntToFloat(width(from), width(to), result, x)
		}
	case isFloat(from):
		result = t.truncate(x, from, to)
	case to == ltos:
		result = t.reuse(x, to)
		t.Movsx(b32, result, x)
	default:
		result = t.reuse(x, to)
		t.Mov(b32, result, x)
	}
	t.push(to, result)
}

// truncate converts a float to an integer. The processor gives the smallest integer for all that does not fit,
// where Java wants zero for NaN, and the largest integer for what is too large (JVMS §2.8).
func (t *templates) truncate(x operand, from, to tosState) operand {
	result, zero, done := t.temp(to), t.temp(from), t.NewLabel()
	t.FloatToInt(width(from), width(to), result, x)
	t.Cmp(width(to), result, asm.Imm(1)) // overflows only for the smallest integer
	t.J(asm.Overflow, t.Cold(func() {
		t.Xorps(zero, zero)
		t.Ucomis(width(from), x, zero)
		t.Unless(asm.NoParity, func() { t.Mov(b32, result, asm.Imm(0)) })
		t.J(asm.BelowEqual, done)
		t.Sub(width(to), result, asm.Imm(1))
		t.Jmp(done)
	}))
	t.Bind(done)
	return result
}

// i2b, i2c, i2s: ..., value → ..., result
func (t *templates) narrowInt(to bytecode.BasicType) {
	t.transition(itos, itos)
	t.narrow(to)
}

// narrow cuts the int on top of the stack down to a smaller type.
func (t *templates) narrow(to bytecode.BasicType) {
	if v := t.at(0, itos); v.constant && v.bits>>1 == 0 {
		return
	}
	x := t.pop(itos)
	if to == bytecode.TBoolean {
		x = t.own(x, itos)
		t.And(b32, x, asm.Imm(1))
		t.push(itos, x)
		return
	}
	t.push(itos, t.loadTyped(to, t.reuse(x, itos), x))
}

// loadTyped loads a value of the type into a register, extended as the stack holds it, and returns the register.
func (t *templates) loadTyped(of bytecode.BasicType, r, from operand) operand {
	switch w := asm.Width(of.Shift()); of {
	case bytecode.TBoolean, bytecode.TByte, bytecode.TShort:
		t.Movsx(w, r, from)
	case bytecode.TChar:
		t.Movzx(w, r, from)
	default:
		t.Mov(w, r, from)
	}
	return r
}
