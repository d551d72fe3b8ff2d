package amd64

import (
	"math/bits"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/heap"
)

// Templates do not name the registers of their operands. They pop and push values in a model of the stack that
// exists only while code is generated, and the model adds the loads and stores that turn out to be needed.
//
// In the interpreter the model is the few slots above rsp: at first just the cached top of stack. In stitched
// code it is the whole frame, locals too, and it lasts from one instruction to the next.

// value is what the generator knows of one slot.
type value struct {
	bits     int64     // of a constant, as the slot would hold them
	class    heap.Addr // the exact class of an object, where that is known
	state    tosState  // vtos where the type is not known
	reg      uint8     // the register that holds it, if cached
	cached   bool
	constant bool
	dirty    bool // the slot itself does not hold the value yet
	nonNull  bool
	filler   bool // the unused half of a long or a double, or a word that holds no value
}

func (v *value) register() operand { return operand(v.reg) }

// registerSet has a bit for each register.
type registerSet uint32

const (
	floatRegisters   registerSet = 0xffff << asm.XMM0
	scratchRegisters             = floatRegisters | 1<<rax | 1<<rcx | 1<<rdx | 1<<rsi | 1<<rdi | 1<<asm.R8 | 1<<asm.R9 | 1<<asm.R10
	stitchRegisters              = scratchRegisters | 1<<rmethod | 1<<rbcp | 1<<rlocals
)

func (s registerSet) has(r operand) bool { return s>>r&1 != 0 }

func (s registerSet) first() operand { return operand(bits.TrailingZeros32(uint32(s))) }

// model is the state of the slots at one point in the code.
type model struct {
	slots []value
	uses  [asm.NumRegisters]uint16 // how many slots each register holds
	used  registerSet
	// framed counts the inlined calls, from the outermost on, whose fixed frames have been written.
	framed int
}

// copyFrom makes m an independent copy of another model, in the memory that it has.
func (m *model) copyFrom(other *model) {
	slots := append(m.slots[:0], other.slots...)
	*m = *other
	m.slots = slots
}

// cache notes that a register holds the value of a slot.
func (m *model) cache(v *value, r operand) {
	m.uncache(v)
	v.reg, v.cached = uint8(r), true
	m.uses[r]++
	m.used |= 1 << r
}

func (m *model) uncache(v *value) {
	if v.cached {
		v.cached = false
		if m.uses[v.reg]--; m.uses[v.reg] == 0 {
			m.used &^= 1 << v.reg
		}
	}
}

// set replaces what slot i holds.
func (m *model) set(i int, v value) {
	cached := v.cached
	v.cached = false
	m.uncache(&m.slots[i])
	m.slots[i] = v
	if cached {
		m.cache(&m.slots[i], v.register())
	}
}

// add puts one more slot on top.
func (m *model) add(v value) {
	m.slots = append(m.slots, value{})
	m.set(len(m.slots)-1, v)
}

// drop removes slots from the top.
func (m *model) drop(n int) {
	for i := len(m.slots) - n; i < len(m.slots); i++ {
		m.uncache(&m.slots[i])
	}
	m.slots = m.slots[:len(m.slots)-n]
}

// forgetRegisters notes that a call has changed every register. No slot may be dirty.
func (m *model) forgetRegisters() {
	for i := 0; m.used != 0; i++ {
		m.uncache(&m.slots[i])
	}
}

// registers returns the registers that can hold a value in the state.
func (t *templates) registers(s tosState) registerSet {
	if isFloat(s) {
		return t.pool & floatRegisters
	}
	return t.pool &^ floatRegisters
}

// hold keeps a register from being handed out again before the template ends.
func (t *templates) hold(r operand) operand {
	t.held |= 1 << r
	t.clock++
	t.lastUse[r] = t.clock
	return r
}

// temp returns a register for a value in the state, which is the template's own. It may store a value to make room,
// so a template asks for all its registers before its first jump.
func (t *templates) temp(s tosState) operand {
	candidates := t.registers(s) &^ t.held
	if free := candidates &^ t.used; free != 0 {
		return t.hold(free.first())
	}
	oldest := candidates.first()
	for rest := candidates; rest != 0; rest &= rest - 1 {
		if t.lastUse[rest.first()] < t.lastUse[oldest] {
			oldest = rest.first()
		}
	}
	t.evict(oldest)
	return t.hold(oldest)
}

// scratch returns a general register that is the template's own.
func (t *templates) scratch() operand { return t.temp(ltos) }

func (t *templates) evict(r operand) {
	for i := 0; t.used.has(r); i++ {
		if v := &t.slots[i]; v.cached && v.register() == r {
			t.spill(i)
			t.uncache(v)
		}
	}
}

// claim makes particular registers the template's own, for instructions that use no others.
// It comes before the template takes its operands.
func (t *templates) claim(registers ...operand) {
	for _, r := range registers {
		t.hold(r)
	}
	for _, r := range registers {
		free := t.registers(ltos) &^ t.held &^ t.used
		if !t.used.has(r) || free == 0 {
			t.evict(r)
			continue
		}
		t.Mov(b64, free.first(), r)
		t.lastUse[free.first()] = t.clock
		for i := range t.slots {
			if v := &t.slots[i]; v.cached && v.register() == r {
				t.cache(v, free.first())
			}
		}
	}
}

// reuse returns a register for a result: r itself, if that is of the right kind and no slot needs it.
func (t *templates) reuse(r operand, s tosState) operand {
	if r.IsRegister() && t.registers(s).has(r) && !t.used.has(r) {
		return r
	}
	return t.temp(s)
}

// own returns a register that holds the same as x, and that the template may change.
func (t *templates) own(x operand, s tosState) operand {
	r := t.reuse(x, s)
	if r != x {
		t.Mov(width(s), r, x)
	}
	return r
}

// inRegister returns x if it is a register, and otherwise a register that its 32 bits have been loaded into.
func (t *templates) inRegister(x operand) operand {
	if x.IsRegister() {
		return x
	}
	return t.own(x, itos)
}

// notMemory returns x if it is a register or an immediate, and otherwise loads it.
func (t *templates) notMemory(x operand) operand {
	if x.IsImm() {
		return x
	}
	return t.inRegister(x)
}

// release gives back registers that the template has no more use for.
func (t *templates) release(registers ...operand) {
	for _, r := range registers {
		t.held &^= 1 << r
	}
}
