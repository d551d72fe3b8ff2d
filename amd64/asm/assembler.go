package asm

import "encoding/binary"

// Assembler collects instructions. Code that seldom runs can be put aside with Cold, and is laid out after the rest.
// The zero value is ready to use.
type Assembler struct {
	code     []byte // the section being written
	section  int
	sections [maxSections][]byte
	starts   [maxSections]int // set by Link
	labels   []position
	fixups   []fixup
}

// maxSections bounds how deeply calls of Cold nest.
const maxSections = 5

// Label names a place in the code.
type Label int32

// position is an offset in a section, or from the origin that Link is given.
type position struct {
	section int8
	offset  int32
}

const (
	unbound  = -1
	external = -2
)

// fixup is a field of 32 bits that is to hold the distance from its own end to a label.
type fixup struct {
	at    position
	label Label
}

// Reset empties the assembler, and keeps its memory.
func (a *Assembler) Reset() {
	a.sections[a.section], a.section = a.code, 0
	for i := range a.sections {
		a.sections[i] = a.sections[i][:0]
	}
	a.code, a.labels, a.fixups = a.sections[0], a.labels[:0], a.fixups[:0]
}

// NewLabel returns a label that is yet to be bound.
func (a *Assembler) NewLabel() Label { return a.label(position{section: unbound}) }

// Here returns a label for the next instruction.
func (a *Assembler) Here() Label { return a.label(a.here()) }

// External returns a label for code that has been linked already, at an offset from the common origin.
func (a *Assembler) External(offset int) Label { return a.label(position{external, int32(offset)}) }

func (a *Assembler) label(p position) Label {
	a.labels = append(a.labels, p)
	return Label(len(a.labels) - 1)
}

// Bind makes l name the next instruction.
func (a *Assembler) Bind(l Label) { a.labels[l] = a.here() }

func (a *Assembler) here() position { return position{int8(a.section), int32(len(a.code))} }

// Cold puts the instructions that emit adds out of line, and returns a label for the first. They must end in a jump.
func (a *Assembler) Cold(emit func()) Label {
	a.switchTo(a.section + 1)
	start := a.Here()
	emit()
	a.switchTo(a.section - 1)
	return start
}

func (a *Assembler) switchTo(section int) {
	a.sections[a.section] = a.code
	a.section, a.code = section, a.sections[section]
}

// Mark is a point to which an assembler can go back.
type Mark struct {
	lengths [maxSections]int
	fixups  int
}

// Mark returns the present point.
func (a *Assembler) Mark() Mark {
	a.switchTo(a.section)
	m := Mark{fixups: len(a.fixups)}
	for i, s := range a.sections {
		m.lengths[i] = len(s)
	}
	return m
}

// Rewind drops all that was added since the mark.
func (a *Assembler) Rewind(m Mark) {
	a.switchTo(a.section)
	for i := range a.sections {
		a.sections[i] = a.sections[i][:m.lengths[i]]
	}
	a.code, a.fixups = a.sections[a.section], a.fixups[:m.fixups]
}

// Size returns the size of all the code so far.
func (a *Assembler) Size() int {
	size := 0
	for _, length := range a.Mark().lengths {
		size += length
	}
	return size
}

// Link copies the code to memory[at:], and fills in its jumps. External labels count from the start of memory.
func (a *Assembler) Link(memory []byte, at int) {
	a.switchTo(a.section)
	for i, s := range a.sections {
		a.starts[i] = at
		at += copy(memory[at:], s)
	}
	for _, f := range a.fixups {
		field := a.offset(f.at)
		binary.LittleEndian.PutUint32(memory[field:], uint32(a.Offset(f.label)-field-4))
	}
}

// Offset returns where in the memory given to Link a label has come to lie.
func (a *Assembler) Offset(l Label) int { return a.offset(a.labels[l]) }

func (a *Assembler) offset(p position) int {
	switch p.section {
	case unbound:
		panic("asm: a label was used and never bound")
	case external:
		return int(p.offset)
	}
	return a.starts[p.section] + int(p.offset)
}

// Distance adds 32 bits of data: the distance from their end to a label.
func (a *Assembler) Distance(l Label) {
	a.fixups = append(a.fixups, fixup{a.here(), l})
	a.int32(0)
}

// Align pads the code with no-ops to a multiple of n bytes from the start of its section.
func (a *Assembler) Align(n int) {
	nops := [...]string{"", "\x90", "\x66\x90", "\x0f\x1f\x00", "\x0f\x1f\x40\x00", "\x0f\x1f\x44\x00\x00",
		"\x66\x0f\x1f\x44\x00\x00", "\x0f\x1f\x80\x00\x00\x00\x00", "\x0f\x1f\x84\x00\x00\x00\x00\x00"}
	for len(a.code)%n != 0 {
		a.code = append(a.code, nops[min(n-len(a.code)%n, len(nops)-1)]...)
	}
}

func (a *Assembler) bytes(b ...byte) { a.code = append(a.code, b...) }

func (a *Assembler) int32(v int32) { a.code = binary.LittleEndian.AppendUint32(a.code, uint32(v)) }

func fitsByte(v int32) bool { return v == int32(int8(v)) }

// opcode is an instruction's mandatory prefix, escape bytes and opcode byte.
type opcode uint32

const (
	escape   opcode = 1 << 8  // 0F
	escape38 opcode = 1 << 9  // 0F 38
	escape3A opcode = 1 << 10 // 0F 3A
	prefix66 opcode = 0x66 << 16
	prefixF2 opcode = 0xf2 << 16
	prefixF3 opcode = 0xf3 << 16
	byteRM   opcode = 1 << 24 // the r/m operand is a byte, whatever the width
)

// encode adds an instruction that has a ModRM byte. Reg is a register, or the number that extends the opcode.
func (a *Assembler) encode(w Width, op opcode, reg, rm Operand) {
	code := a.code
	if w == W {
		code = append(code, 0x66)
	}
	if prefix := byte(op >> 16); prefix != 0 {
		code = append(code, prefix)
	}
	rex := reg.number()>>3<<2 | rm.index()>>3<<1 | rm.number()>>3
	if w == Q {
		rex |= 8
	}
	// Without a REX prefix, the byte registers 4 to 7 are AH to BH.
	if rex != 0 || w == B && reg >= RSP || (w == B || op&byteRM != 0) && rm.IsRegister() && rm >= RSP {
		code = append(code, 0x40|rex)
	}
	if op&escape != 0 {
		code = append(code, 0x0f)
	} else if op&escape38 != 0 {
		code = append(code, 0x0f, 0x38)
	} else if op&escape3A != 0 {
		code = append(code, 0x0f, 0x3a)
	}
	a.code = modRM(append(code, byte(op)), reg, rm)
}

func modRM(code []byte, reg, rm Operand) []byte {
	const noIndex = 4 << 3
	field, base := reg.number()&7<<3, rm.number()&7
	if rm.IsRegister() {
		return append(code, 0xc0|field|base)
	}
	if !rm.IsMemory() {
		panic("asm: the operand is neither a register nor memory")
	}
	offset := rm.Value()
	switch {
	case !fitsByte(offset):
		field |= 0x80
	case offset != 0 || base == byte(RBP):
		field |= 0x40
	}
	switch {
	case rm&hasIndex != 0:
		code = append(code, field|4, byte(rm>>scaleShift)&3<<6|rm.index()&7<<3|base)
	case base == byte(RSP):
		code = append(code, field|4, noIndex|base)
	default:
		code = append(code, field|base)
	}
	switch field & 0xc0 {
	case 0x40:
		return append(code, byte(offset))
	case 0x80:
		return binary.LittleEndian.AppendUint32(code, uint32(offset))
	}
	return code
}

// sized encodes an instruction whose opcode is one less in its byte form.
func (a *Assembler) sized(w Width, op opcode, reg, rm Operand) {
	if w == B {
		op--
	}
	a.encode(w, op, reg, rm)
}

// short encodes an instruction that has its register in the opcode byte.
func (a *Assembler) short(w Width, op opcode, reg Operand) {
	rex := reg.number() >> 3
	if w == Q {
		rex |= 8
	}
	if rex != 0 {
		a.bytes(0x40 | rex)
	}
	if op&escape != 0 {
		a.bytes(0x0f)
	}
	a.bytes(byte(op) | reg.number()&7)
}

func (a *Assembler) immediate(w Width, v int32) {
	switch w {
	case B:
		a.bytes(byte(v))
	case W:
		a.bytes(byte(v), byte(v>>8))
	default:
		a.int32(v)
	}
}
