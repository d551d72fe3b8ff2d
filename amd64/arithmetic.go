package amd64

import (
	"math"
	"math/bits"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/thread"
)

// popBinary takes the operands of a binary operation. The first comes in a register that can take the result.
func (t *templates) popBinary(s tosState, commutes bool) (x, y operand) {
	y = t.popOperand(s)
	x = t.popOperand(s)
	if commutes && y.IsRegister() && (x.IsImm() || !t.used.has(y) && (t.used.has(x) || y == tosRegister(s))) {
		x, y = y, x
	}
	return t.own(x, s), y
}

// iadd, isub, iand, ior, ixor and their long forms: ..., x, y → ..., result
func (t *templates) alu(s tosState, op asm.ALU) {
	t.transition(s, s)
	x, y := t.popBinary(s, op != asm.Sub)
	t.ALU(op, width(s), x, y)
	t.push(s, x)
}

// imul, lmul: ..., x, y → ..., result
func (t *templates) multiply(s tosState) {
	t.transition(s, s)
	x, y := t.popBinary(s, true)
	if n := y.Value(); y.IsImm() && n > 0 && n&(n-1) == 0 {
		t.Shift(asm.Shl, width(s), x, asm.Imm(bits.TrailingZeros32(uint32(n))))
	} else {
		t.Imul(width(s), x, y)
	}
	t.push(s, x)
}

// The registers in which idiv leaves its results.
const (
	quotient  = rax
	remainder = rdx
)

// idiv, irem, ldiv, lrem: ..., x, y → ..., result
func (t *templates) divide(s tosState, result operand) {
	t.transition(s, s)
	t.claim(rax, rdx)
	w := width(s)
	if y := t.peekOperand(0, s); y.IsImm() && y.Value() > 1 {
		t.drop(s.Slots())
		t.divideByConstant(s, t.pop(s), y, result)
		return
	}
	y := t.pop(s)
	t.Mov(w, rax, t.popOperand(s))
	t.Test(w, y, y)
	t.J(asm.Equal, t.fault(thread.MsgDivideByZero, asm.None, asm.None))
	// The smallest value divided by -1 overflows. The processor traps on that, and Java wraps around.
	done := t.NewLabel()
	t.Cmp(w, y, asm.Imm(-1))
	t.J(asm.Equal, t.Cold(func() {
		t.Neg(w, quotient)
		t.Xor(b32, remainder, remainder)
		t.Jmp(done)
	}))
	t.Idiv(w, y)
	t.Bind(done)
	t.push(s, result)
}

// divideByConstant multiplies by the reciprocal of a divisor above 1, rounded up to one bit more than x has.
// The product, rounded down, is the quotient if x is not negative, and one less than it otherwise.
func (t *templates) divideByConstant(s tosState, x, divisor, result operand) {
	w, d := width(s), uint64(divisor.Value())
	log := bits.Len64(d - 1)
	if s == itos {
		t.Movsx(b32, rax, x)
		t.MovConstant(rdx, int64(1<<(31+log)/d+1))
		t.Imul(b64, rdx, rax)
		t.Shift(asm.Sar, b64, rdx, asm.Imm(31+log))
	} else {
		// The reciprocal has its top bit set, so a signed multiplication takes x away once, which is added back.
		reciprocal, _ := bits.Div64(1<<(log-1), 0, d)
		t.MovConstant(rax, int64(reciprocal+1))
		t.ImulWide(b64, x)
		t.Add(b64, rdx, x)
		t.Shift(asm.Sar, b64, rdx, asm.Imm(log-1))
		t.Mov(b64, rax, x)
	}
	t.Shift(asm.Sar, b64, rax, asm.Imm(63))
	t.Sub(w, rdx, rax)
	if result == quotient {
		t.push(s, rdx)
		return
	}
	t.Imul(w, rdx, divisor)
	t.Mov(w, rax, x)
	t.Sub(w, rax, rdx)
	t.push(s, rax)
}

// ineg, lneg: ..., x → ..., result
func (t *templates) negate(s tosState) {
	t.transition(s, s)
	x := t.own(t.popOperand(s), s)
	t.Neg(width(s), x)
	t.push(s, x)
}

// ishl, ishr, iushr and their long forms: ..., x, count → ..., result
//
// The processor masks the count just as Java does.
func (t *templates) shift(s tosState, op asm.Shift) {
	t.transition(itos, s)
	if t.features.bmi2 && !t.at(0, itos).constant {
		count, x := t.pop(itos), t.pop(s)
		result := t.reuse(x, s)
		t.ShiftX(op, width(s), result, x, count)
		t.push(s, result)
		return
	}
	t.shiftInPlace(s, op)
}

// shiftInPlace shifts with the instructions that every processor has, which take their count from rcx.
func (t *templates) shiftInPlace(s tosState, op asm.Shift) {
	if !t.at(0, itos).constant {
		t.claim(rcx)
	}
	count := t.popOperand(itos)
	if !count.IsImm() {
		t.Mov(b32, rcx, count)
		count = rcx
	}
	x := t.own(t.popOperand(s), s)
	t.Shift(op, width(s), x, count)
	t.push(s, x)
}

// fadd, fsub, fmul, fdiv and their double forms: ..., x, y → ..., result
func (t *templates) floatALU(s tosState, op asm.Float) {
	t.transition(s, s)
	x, y := t.popBinary(s, op == asm.Fadd || op == asm.Fmul)
	t.Float(op, width(s), x, y)
	t.push(s, x)
}

// frem, drem: ..., x, y → ..., result
func (t *templates) floatRemainder(s tosState) {
	t.transition(s, s)
	t.claim(rax)
	w := width(s)
	y, x := t.pop(s), t.pop(s)
	result := t.reuse(x, s)
	for _, r := range [...]operand{y, x} {
		t.Mov(w, threadResult, r)
		t.Fld(w, threadResult)
	}
	t.Fprem()
	t.Fstp(w, threadResult)
	t.Mov(w, result, threadResult)
	t.push(s, result)
}

// fneg, dneg: ..., x → ..., result
func (t *templates) floatNegate(s tosState) {
	t.transition(s, s)
	x, sign := t.own(t.pop(s), s), t.temp(s)
	if s == ftos {
		t.loadConstant(sign, 1<<31)
	} else {
		t.loadConstant(sign, math.MinInt64)
	}
	t.Xorps(x, sign)
	t.push(s, x)
}
