package asm

// Jmp jumps to a label.
func (a *Assembler) Jmp(l Label) {
	if !a.shortJump(0xeb, l) {
		a.bytes(0xe9)
		a.Distance(l)
	}
}

// J jumps to a label if the condition holds.
func (a *Assembler) J(c Cond, l Label) {
	if !a.shortJump(0x70|byte(c), l) {
		a.bytes(0x0f, 0x80|byte(c))
		a.Distance(l)
	}
}

// shortJump adds the two-byte form of a jump, if the label is bound and near enough.
func (a *Assembler) shortJump(op byte, l Label) bool {
	target := a.labels[l]
	distance := target.offset - int32(len(a.code)+2)
	if int(target.section) != a.section || !fitsByte(distance) {
		return false
	}
	a.bytes(op, byte(distance))
	return true
}

// Unless adds the few instructions that emit does, with a jump over them that is taken if the condition holds.
func (a *Assembler) Unless(c Cond, emit func()) {
	a.bytes(0x70|byte(c), 0)
	start := len(a.code)
	emit()
	if !fitsByte(int32(len(a.code) - start)) {
		panic("asm: too much code for a short jump")
	}
	a.code[start-1] = byte(len(a.code) - start)
}

// JmpTo jumps to the address in a register or in memory.
func (a *Assembler) JmpTo(target Operand) { a.encode(L, 0xff, 4, target) }

// Call calls a label.
func (a *Assembler) Call(l Label) {
	a.bytes(0xe8)
	a.Distance(l)
}

// CallTo calls the address in a register or in memory.
func (a *Assembler) CallTo(target Operand) { a.encode(L, 0xff, 2, target) }

// Ret returns.
func (a *Assembler) Ret() { a.bytes(0xc3) }
