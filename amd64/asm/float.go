package asm

// scalar returns the prefix that selects single or double precision.
func scalar(w Width) opcode {
	if w == Q {
		return prefixF2
	}
	return prefixF3
}

// Float is a scalar floating-point operation.
type Float uint8

// The operations, numbered as they are encoded.
const (
	Fsqrt Float = 0x51
	Fadd  Float = 0x58
	Fmul  Float = 0x59
	// Fconvert converts from the given precision to the other.
	Fconvert Float = 0x5a
	Fsub     Float = 0x5c
	Fdiv     Float = 0x5e
)

// Float computes dst = dst op src, or op src. It leaves the rest of the register alone.
func (a *Assembler) Float(op Float, w Width, dst, src Operand) {
	a.encode(L, scalar(w)|escape|opcode(op), dst, src)
}

// Ucomis compares as unsigned integers are compared. A NaN sets the zero, parity and carry flags.
func (a *Assembler) Ucomis(w Width, x, y Operand) {
	if w == Q {
		a.encode(L, prefix66|escape|0x2e, x, y)
	} else {
		a.encode(L, escape|0x2e, x, y)
	}
}

// IntToFloat converts a signed integer.
func (a *Assembler) IntToFloat(from, to Width, dst, src Operand) {
	a.encode(from, scalar(to)|escape|0x2a, dst, src)
}

// FloatToInt truncates. A NaN, or a value out of range, gives the smallest integer.
func (a *Assembler) FloatToInt(from, to Width, dst, src Operand) {
	a.encode(to, scalar(from)|escape|0x2c, dst, src)
}

// Xorps flips the bits of an XMM register that are set in another.
func (a *Assembler) Xorps(dst, src Operand) { a.encode(L, escape|0x57, dst, src) }

// Movups copies 16 bytes, which need not be aligned, to or from an XMM register.
func (a *Assembler) Movups(dst, src Operand) {
	if dst.IsXMM() {
		a.encode(L, escape|0x10, dst, src)
	} else {
		a.encode(L, escape|0x11, src, dst)
	}
}

// Pcmpeqb sets each byte of dst to -1 if it equals that of src, and to 0 if not.
func (a *Assembler) Pcmpeqb(dst, src Operand) { a.encode(L, prefix66|escape|0x74, dst, src) }

// Pmovmskb gathers the top bit of each byte of an XMM register.
func (a *Assembler) Pmovmskb(dst, src Operand) { a.encode(L, prefix66|escape|0xd7, dst, src) }

// Pshufd fills each quarter of dst with the quarter of src that two bits of order name.
func (a *Assembler) Pshufd(dst, src Operand, order byte) {
	a.encode(L, prefix66|escape|0x70, dst, src)
	a.bytes(order)
}

// Rounding says which integer Roundsd takes.
type Rounding byte

// The directions, numbered as they are encoded.
const (
	Nearest Rounding = iota // or the even one of two
	Down
	Up
)

// Roundsd rounds a double to an integer, which stays a double. It needs SSE4.1.
func (a *Assembler) Roundsd(dst, src Operand, direction Rounding) {
	a.encode(L, prefix66|escape3A|0x0b, dst, src)
	a.bytes(byte(direction))
}

// Fld pushes a float from memory on the x87 stack.
func (a *Assembler) Fld(w Width, src Operand) { a.encode(L, x87(w), 0, src) }

// Fstp pops the x87 stack into memory.
func (a *Assembler) Fstp(w Width, dst Operand) { a.encode(L, x87(w), 3, dst) }

func x87(w Width) opcode {
	if w == Q {
		return 0xdd
	}
	return 0xd9
}

// Fprem replaces the top two entries of the x87 stack with the exact remainder of the first by the second.
// It loops until the reduction is complete, and changes rax.
func (a *Assembler) Fprem() {
	const incomplete = 1 << 10
	again := a.Here()
	a.bytes(0xd9, 0xf8, 0xdf, 0xe0) // fprem; fnstsw ax
	a.Test(L, RAX, Imm(incomplete))
	a.J(NotEqual, again)
	a.bytes(0xdd, 0xd9) // fstp st1
}
