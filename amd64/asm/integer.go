package asm

import "math"

// Mov copies src to dst, either of which may be an XMM register. It leaves the flags alone.
// An XMM register that is loaded from memory or from a general register is zero above the width.
func (a *Assembler) Mov(w Width, dst, src Operand) {
	switch {
	case dst.IsXMM() && src.IsXMM():
		a.encode(L, escape|0x28, dst, src) // movaps
	case dst.IsXMM() && src.IsMemory():
		a.encode(L, scalar(w)|escape|0x10, dst, src)
	case dst.IsXMM():
		a.encode(w, prefix66|escape|0x6e, dst, src) // movd, movq
	case src.IsXMM() && dst.IsMemory():
		a.encode(L, scalar(w)|escape|0x11, src, dst)
	case src.IsXMM():
		a.encode(w, prefix66|escape|0x7e, src, dst)
	case src.IsImm() && dst.IsRegister() && (w == L || w == Q && src.Value() >= 0):
		a.short(L, 0xb8, dst)
		a.int32(src.Value())
	case src.IsImm():
		a.sized(w, 0xc7, 0, dst)
		a.immediate(w, src.Value())
	case src.IsRegister():
		a.sized(w, 0x89, src, dst)
	default:
		a.sized(w, 0x8b, dst, src)
	}
}

// MovConstant loads any 64 bits into a general register. It leaves the flags alone.
func (a *Assembler) MovConstant(dst Operand, v int64) {
	switch {
	case v >= 0 && v <= math.MaxUint32:
		a.Mov(L, dst, Imm(v))
	case v == int64(int32(v)):
		a.Mov(Q, dst, Imm(v))
	default:
		a.short(Q, 0xb8, dst)
		a.int32(int32(v))
		a.int32(int32(v >> 32))
	}
}

// Movzx loads a byte or a word, and extends it with zeros.
func (a *Assembler) Movzx(from Width, dst, src Operand) { a.encode(L, extension(from, 0xb6), dst, src) }

// Movsx loads a byte or a word and extends its sign to 32 bits, or loads 32 bits and extends it to 64.
func (a *Assembler) Movsx(from Width, dst, src Operand) {
	if from == L {
		a.encode(Q, 0x63, dst, src)
	} else {
		a.encode(L, extension(from, 0xbe), dst, src)
	}
}

func extension(from Width, op opcode) opcode {
	if from == B {
		return byteRM | escape | op
	}
	return escape | (op + 1)
}

// Lea loads the address of a place in memory.
func (a *Assembler) Lea(w Width, dst, src Operand) { a.encode(w, 0x8d, dst, src) }

// LeaLabel loads the address of a label.
func (a *Assembler) LeaLabel(dst Operand, l Label) {
	a.bytes(0x48|dst.number()>>3<<2, 0x8d, dst.number()&7<<3|5)
	a.Distance(l)
}

// ALU is an operation of the group that add belongs to.
type ALU uint8

// The operations, numbered as they are encoded.
const (
	Add ALU = 0
	Or  ALU = 1
	And ALU = 4
	Sub ALU = 5
	Xor ALU = 6
	Cmp ALU = 7
)

// ALU computes dst = dst op src.
func (a *Assembler) ALU(op ALU, w Width, dst, src Operand) {
	switch {
	case src.IsImm() && w != B && fitsByte(src.Value()):
		a.encode(w, 0x83, Operand(op), dst)
		a.immediate(B, src.Value())
	case src.IsImm():
		a.sized(w, 0x81, Operand(op), dst)
		a.immediate(w, src.Value())
	case src.IsRegister():
		a.sized(w, opcode(op)<<3|1, src, dst)
	default:
		a.sized(w, opcode(op)<<3|3, dst, src)
	}
}

// Add adds src to dst.
func (a *Assembler) Add(w Width, dst, src Operand) { a.ALU(Add, w, dst, src) }

// Sub subtracts src from dst.
func (a *Assembler) Sub(w Width, dst, src Operand) { a.ALU(Sub, w, dst, src) }

// And clears the bits of dst that are clear in src.
func (a *Assembler) And(w Width, dst, src Operand) { a.ALU(And, w, dst, src) }

// Or sets the bits of dst that are set in src.
func (a *Assembler) Or(w Width, dst, src Operand) { a.ALU(Or, w, dst, src) }

// Xor flips the bits of dst that are set in src.
func (a *Assembler) Xor(w Width, dst, src Operand) { a.ALU(Xor, w, dst, src) }

// Cmp sets the flags as x - y would.
func (a *Assembler) Cmp(w Width, x, y Operand) {
	if x.IsRegister() && y == Imm(0) {
		a.Test(w, x, x)
	} else {
		a.ALU(Cmp, w, x, y)
	}
}

// Test sets the flags as x & y would, where y is a register or an immediate.
func (a *Assembler) Test(w Width, x, y Operand) {
	if y.IsImm() {
		a.sized(w, 0xf7, 0, x)
		a.immediate(w, y.Value())
	} else {
		a.sized(w, 0x85, y, x)
	}
}

// Imul multiplies dst by src.
func (a *Assembler) Imul(w Width, dst, src Operand) {
	if src.IsImm() {
		a.encode(w, 0x69, dst, dst)
		a.int32(src.Value())
	} else {
		a.encode(w, escape|0xaf, dst, src)
	}
}

// Neg negates dst.
func (a *Assembler) Neg(w Width, dst Operand) { a.encode(w, 0xf7, 3, dst) }

// MulWide multiplies rax by src, unsigned, into rdx and rax.
func (a *Assembler) MulWide(w Width, src Operand) { a.encode(w, 0xf7, 4, src) }

// ImulWide multiplies rax by src, signed, into rdx and rax.
func (a *Assembler) ImulWide(w Width, src Operand) { a.encode(w, 0xf7, 5, src) }

// Idiv extends the sign of rax into rdx and divides them by src. The quotient is in rax, the remainder in rdx.
func (a *Assembler) Idiv(w Width, src Operand) {
	if w == Q {
		a.bytes(0x48)
	}
	a.bytes(0x99)
	a.encode(w, 0xf7, 7, src)
}

// Shift is a shift or a rotation.
type Shift uint8

// The shifts, numbered as they are encoded.
const (
	Rol Shift = 0
	Ror Shift = 1
	Shl Shift = 4
	Shr Shift = 5
	Sar Shift = 7
)

// Shift shifts dst by count, which is an immediate or RCX.
func (a *Assembler) Shift(op Shift, w Width, dst, count Operand) {
	if count.IsImm() {
		a.encode(w, 0xc1, Operand(op), dst)
		a.immediate(B, count.Value())
	} else {
		a.encode(w, 0xd3, Operand(op), dst)
	}
}

// ShiftX is BMI2's shlx, shrx or sarx: dst = src shifted by any register.
func (a *Assembler) ShiftX(op Shift, w Width, dst, src, count Operand) {
	last := ^count.number()&15<<3 | [...]byte{Shl: 1, Sar: 2, Shr: 3}[op]
	if w == Q {
		last |= 0x80
	}
	a.bytes(0xc4, ^(dst.number()>>3<<2|src.index()>>3<<1|src.number()>>3)<<5|2, last, 0xf7)
	a.code = modRM(a.code, dst, src)
}

// Popcnt counts the bits that are set in src.
func (a *Assembler) Popcnt(w Width, dst, src Operand) { a.encode(w, prefixF3|escape|0xb8, dst, src) }

// Bsf finds the lowest bit that is set in src, or sets the zero flag.
func (a *Assembler) Bsf(w Width, dst, src Operand) { a.encode(w, escape|0xbc, dst, src) }

// Bsr finds the highest bit that is set in src, or sets the zero flag.
func (a *Assembler) Bsr(w Width, dst, src Operand) { a.encode(w, escape|0xbd, dst, src) }

// Bswap reverses the bytes of a register.
func (a *Assembler) Bswap(w Width, reg Operand) { a.short(w, escape|0xc8, reg) }

// Set sets the low byte of dst to 1 if the condition holds, and to 0 if not.
func (a *Assembler) Set(c Cond, dst Operand) { a.encode(L, byteRM|escape|0x90|opcode(c), 0, dst) }

// Cmov copies src to dst if the condition holds.
func (a *Assembler) Cmov(c Cond, w Width, dst, src Operand) {
	a.encode(w, escape|0x40|opcode(c), dst, src)
}

// Lock makes the next instruction atomic, and a full fence.
func (a *Assembler) Lock() { a.bytes(0xf0) }

// Cmpxchg stores src in dst if that equals rax, and sets the zero flag. Either way rax gets the old value.
func (a *Assembler) Cmpxchg(w Width, dst, src Operand) { a.sized(w, escape|0xb1, src, dst) }

// Push pushes 64 bits.
func (a *Assembler) Push(src Operand) {
	switch {
	case src.IsRegister():
		a.short(L, 0x50, src)
	case src.IsImm():
		a.bytes(0x68)
		a.int32(src.Value())
	default:
		a.encode(L, 0xff, 6, src)
	}
}

// Pop pops 64 bits into a register.
func (a *Assembler) Pop(dst Operand) { a.short(L, 0x58, dst) }

// Bts sets the bit of dst whose number is in a register.
func (a *Assembler) Bts(w Width, dst, bit Operand) { a.encode(w, escape|0xab, bit, dst) }
