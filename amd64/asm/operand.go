// Package asm encodes the amd64 instructions that the template engine uses. Operands come in Intel's order,
// the destination first. It knows nothing of Java, and imports only the standard library.
package asm

// Operand is a register, a place in memory or a 32-bit immediate, packed into one word.
type Operand uint64

// The registers, which are also small indexes.
const (
	RAX Operand = iota
	RCX
	RDX
	RBX
	RSP
	RBP
	RSI
	RDI
	R8
	R9
	R10
	R11
	R12
	R13
	R14
	R15
	XMM0
	XMM1
	XMM2
	XMM3

	// NumRegisters counts the general registers and the sixteen XMM registers after them.
	NumRegisters = 32
	// None is no operand at all.
	None Operand = 0xff
)

const (
	indexShift = 8
	scaleShift = 16
	hasIndex   = 1 << 20
	isMemory   = 1 << 21
	isImm      = 1 << 22
	valueShift = 32
)

// Imm returns an immediate. An instruction on 64 bits extends its sign.
func Imm[T ~int | ~int32 | ~uint32 | ~int64 | ~uintptr](v T) Operand {
	return isImm | Operand(uint32(v))<<valueShift
}

// Mem returns the memory at base+offset.
func Mem(base Operand, offset int) Operand {
	return isMemory | base | Operand(uint32(offset))<<valueShift
}

// Indexed returns the memory at base + index<<shift + offset.
func Indexed(base, index Operand, shift uint8, offset int) Operand {
	return Mem(base, offset) | hasIndex | index<<indexShift | Operand(shift)<<scaleShift
}

// Plus returns the memory that lies offset bytes after o.
func (o Operand) Plus(offset int) Operand { return o + Operand(uint32(offset))<<valueShift }

// IsRegister reports whether o is a register of either kind.
func (o Operand) IsRegister() bool { return o < NumRegisters }

// IsXMM reports whether o is an XMM register.
func (o Operand) IsXMM() bool { return o >= XMM0 && o < NumRegisters }

// IsMemory reports whether o is a place in memory.
func (o Operand) IsMemory() bool { return o&isMemory != 0 }

// IsImm reports whether o is an immediate.
func (o Operand) IsImm() bool { return o&isImm != 0 }

// Value returns the value of an immediate, or the offset of a place in memory.
func (o Operand) Value() int32 { return int32(o >> valueShift) }

func (o Operand) number() byte { return byte(o) & 15 }

func (o Operand) index() byte { return byte(o>>indexShift) & 15 }

// Width is the size of an instruction's operands, as the binary logarithm of their bytes.
type Width uint8

// The widths. For floating point, L is single precision and Q is double.
const (
	B Width = iota
	W
	L
	Q
)

// Cond is a condition on the flags.
type Cond uint8

// The conditions. Below and Above are the unsigned Less and Greater.
const (
	Overflow Cond = iota
	NoOverflow
	Below
	AboveEqual
	Equal
	NotEqual
	BelowEqual
	Above
	Sign
	NoSign
	Parity
	NoParity
	Less
	GreaterEqual
	LessEqual
	Greater
)

// Not returns the opposite condition.
func (c Cond) Not() Cond { return c ^ 1 }
