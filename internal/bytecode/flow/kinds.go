package flow

import (
	"slices"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
)

// Kind is what a slot holds. The letters are those of the opcode table.
type Kind byte

// The kinds. A Long or Double is in the first of its two slots, and the second is Top.
const (
	Top           Kind = '-' // nothing usable
	Int           Kind = 'I'
	Long          Kind = 'J'
	Float         Kind = 'F'
	Double        Kind = 'D'
	Reference     Kind = 'A' // initialised or not
	ReturnAddress Kind = 'R'
	void          Kind = 0
)

func (k Kind) size() int {
	switch k {
	case void:
		return 0
	case Long, Double:
		return 2
	}
	return 1
}

func kindOf(descriptor string) Kind {
	switch descriptor[0] {
	case 'L', '[':
		return Reference
	case 'J', 'F', 'D':
		return Kind(descriptor[0])
	case 'V':
		return void
	}
	return Int
}

// effect returns how many slots an instruction pops and what it then pushes. It does not apply to shuffles.
func effect(pool *classfile.Pool, in bytecode.Instruction) (pops int, pushes Kind) {
	switch index := uint16(in.Index); in.Op {
	case bytecode.Ldc, bytecode.LdcW, bytecode.Ldc2W:
		return 0, constantKind(pool, index)
	case bytecode.Getstatic:
		return 0, kindOf(pool.Descriptor(index))
	case bytecode.Getfield:
		return 1, kindOf(pool.Descriptor(index))
	case bytecode.Putstatic:
		return classfile.Slots(pool.Descriptor(index)), void
	case bytecode.Putfield:
		return 1 + classfile.Slots(pool.Descriptor(index)), void
	case bytecode.Invokevirtual, bytecode.Invokespecial, bytecode.Invokeinterface:
		pops = 1
		fallthrough
	case bytecode.Invokestatic, bytecode.Invokedynamic:
		descriptor := pool.Descriptor(index)
		return pops + classfile.ParameterSlots(descriptor), kindOf(classfile.ReturnType(descriptor))
	case bytecode.Multianewarray:
		return int(in.Value), Reference
	}
	info := in.Op.Info()
	for i := range len(info.Pops) {
		pops += Kind(info.Pops[i]).size()
	}
	if info.Pushes != "" {
		pushes = Kind(info.Pushes[0])
	}
	return pops, pushes
}

func constantKind(pool *classfile.Pool, index uint16) Kind {
	switch pool.Tag(index) {
	case classfile.TagInteger:
		return Int
	case classfile.TagFloat:
		return Float
	case classfile.TagLong:
		return Long
	case classfile.TagDouble:
		return Double
	case classfile.TagDynamic:
		return kindOf(pool.Descriptor(index))
	}
	return Reference
}

func isStore(op bytecode.Op) bool { return op >= bytecode.Istore && op <= bytecode.Astore3 }

// storeSize returns how many locals a store writes.
func storeSize(op bytecode.Op) int { return Kind(op.Info().Pops[0]).size() }

// A cell is a Kind, or a return address together with the entry of its subroutine.
type cell uint32

func returnAddress(entry int) cell { return cell(ReturnAddress) | cell(entry)<<8 }

func (c cell) kind() Kind { return Kind(c) }

func (c cell) entry() int { return int(c >> 8) }

type state struct {
	slots       []cell
	subroutines Subroutines
}

func (s *state) set(other state) {
	s.slots, s.subroutines = append(s.slots[:0], other.slots...), other.subroutines.Clone()
}

func (s *state) push(k Kind) {
	if k != void {
		s.slots = append(s.slots, cell(k))
	}
	if k.size() == 2 {
		s.slots = append(s.slots, cell(Top))
	}
}

// step applies any instruction but jsr and ret.
func (s *state) step(pool *classfile.Pool, in bytecode.Instruction) {
	if in.Op.IsShuffle() {
		s.slots = bytecode.ApplyShuffle(in.Op, s.slots)
		return
	}
	pops, pushes := effect(pool, in)
	depth := len(s.slots) - pops
	if isStore(in.Op) {
		if in.Index > 0 && s.slots[in.Index-1].kind().size() == 2 {
			s.slots[in.Index-1] = cell(Top)
		}
		copy(s.slots[in.Index:], s.slots[depth:])
		s.subroutines.Touch(in.Index, pops)
	}
	s.slots = s.slots[:depth]
	s.push(pushes)
}

// inferKinds runs the blocks until their entry states stop changing.
func (a *Analysis) inferKinds(method *classfile.Member) {
	s := state{slots: make([]cell, 0, a.code.MaxLocals+a.code.MaxStack)}
	if !method.Flags.IsStatic() {
		s.push(Reference)
	}
	for parameter := range classfile.Parameters(method.Descriptor) {
		s.push(kindOf(parameter))
	}
	for len(s.slots) < a.code.MaxLocals {
		s.push(Top)
	}
	a.blocks[0].merge(s)
	for again := true; again; {
		again = false
		for i := range a.blocks {
			if b := &a.blocks[i]; b.dirty {
				b.dirty, again = false, true
				s.set(b.entry)
				a.run(i, &s)
			}
		}
	}
}

func (b *block) merge(s state) {
	if !b.reached {
		b.reached, b.dirty = true, true
		b.entry = state{make([]cell, 0, len(s.slots)), nil}
		b.entry.set(s)
		return
	}
	for i, c := range b.entry.slots {
		if c != s.slots[i] && c != cell(Top) {
			b.entry.slots[i], b.dirty = cell(Top), true
		}
	}
	if b.entry.subroutines.Merge(s.subroutines) {
		b.dirty = true
	}
}

// run takes s through block i, and merges it into every successor.
func (a *Analysis) run(i int, s *state) {
	code, end := a.code.Bytecode, a.end(i)
	localsChanged := true
	for bci := a.blocks[i].start; bci < end; {
		if localsChanged {
			a.mergeIntoHandlers(bci, s)
		}
		in := bytecode.Decode(code, bci)
		switch in.Op.General() {
		case bytecode.Jsr:
			a.call(in, s)
			return
		case bytecode.Ret:
			a.resumeCallers(s.slots[in.Index].entry(), s)
			return
		}
		s.step(a.pool, in)
		for target := range in.Targets(code) {
			a.blockAt(target).merge(*s)
		}
		if in.Op.Info().Flags&bytecode.NoFallThrough != 0 {
			return
		}
		bci, localsChanged = in.Next(), isStore(in.Op)
	}
	a.blocks[i+1].merge(*s)
}

func (a *Analysis) mergeIntoHandlers(bci int, s *state) {
	var caught state
	for _, h := range a.code.Handlers {
		if h.Covers(bci) {
			if caught.slots == nil {
				caught = state{append(slices.Clip(s.slots[:a.code.MaxLocals]), cell(Reference)), s.subroutines}
			}
			a.blockAt(int(h.Target)).merge(caught)
		}
	}
}

func (a *Analysis) call(jsr bytecode.Instruction, s *state) {
	s.slots = append(s.slots, returnAddress(jsr.Target))
	s.subroutines = s.subroutines.Enter(jsr.Target, a.code.MaxLocals)
	a.blockAt(jsr.Target).merge(*s)
	// What a ret brings back to this caller may change even if the subroutine's entry did not.
	for _, i := range a.rets {
		a.blocks[i].dirty = a.blocks[i].reached
	}
}

// resumeCallers merges the state at a ret into the instruction after each jsr to entry.
func (a *Analysis) resumeCallers(entry int, s *state) {
	depth := s.subroutines.Index(entry)
	if depth < 0 {
		return
	}
	finished := s.subroutines[depth]
	for _, i := range a.jsrs {
		caller := &a.blocks[i]
		if !caller.reached || bytecode.Decode(a.code.Bytecode, caller.start).Target != entry {
			continue
		}
		after := state{slices.Clone(s.slots), s.subroutines.Leave(depth, caller.entry.subroutines)}
		for local, c := range caller.entry.slots[:a.code.MaxLocals] {
			if !finished.Touched.Has(local) {
				after.slots[local] = c
			}
		}
		a.blocks[i+1].merge(after)
	}
}
