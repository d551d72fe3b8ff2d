package amd64

import (
	"cmp"
	"slices"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/thread"
)

// enter starts the code of a block, from the edges that have arrived and from the instruction before.
func (s *stitcher) enter(b *block) {
	if s.pending == b {
		s.pending, s.ended = nil, false
	}
	// A handler that has never run is left to the interpreter, and so is any in an inlined call.
	// One that covers only dead code may not have been verified.
	catches := b.isHandler && s.scope.parent == nil && s.scope.hasRun(b.bci) && s.root.Flow().Reaches(b.bci)
	if b.state == nil && !b.isLoop && !catches {
		return
	}
	s.held = 0
	if s.pending != nil {
		s.Jmp(s.arrive(s.pending))
		s.pending = nil
	}
	if catches {
		if !s.ended {
			s.Jmp(s.arrive(b))
		}
		s.entries = append(s.entries, entryLabel{b.bci, s.Here()})
		s.startClean(1)
	}
	if b.state != nil {
		if !s.ended {
			s.arrive(b)
		}
		s.Bind(b.label)
		s.copyFrom(b.state)
		s.ended = false
	}
	if b.isLoop {
		s.enterLoop(b)
	}
}

// enterLoop fixes the state at a loop's header: all is in memory, and the locals that the loop uses most are
// in registers too. An interpreted frame can be taken over there.
func (s *stitcher) enterLoop(b *block) {
	depth := len(s.slots) - s.scope.stack
	if s.ended { // only a branch from further on leads here
		kinds := s.root.Flow().Kinds(b.bci)
		if kinds == nil {
			return
		}
		depth = len(kinds) - s.root.Body().MaxLocals
		s.startClean(depth)
	}
	s.flush()
	before := s.snapshot()
	s.startClean(depth)
	s.held = 0
	pins := s.busiestLocals(b)
	for _, p := range pins { // a local keeps the register that it has
		if v := &before.slots[p.slot]; v.cached && v.state == p.state && !s.used.has(v.register()) {
			s.cache(&s.slots[p.slot], v.register())
		}
	}
	for _, p := range pins {
		if v := &s.slots[p.slot]; !v.cached {
			s.cache(v, s.temp(p.state))
		}
		s.slots[p.slot].state = p.state
	}
	b.state = s.snapshot()
	s.copyFrom(before)
	s.conform(b.state)
	s.Align(16)
	b.label = s.Here()

	s.entries = append(s.entries, entryLabel{b.bci, s.Cold(func() {
		s.startClean(depth)
		s.conform(b.state)
		s.Jmp(b.label)
	})})
	s.copyFrom(b.state)
	b.tick = s.slowPath(thread.MsgTick, asm.None, asm.None, b.label)
}

// pin is a local that a loop keeps in a register.
type pin struct {
	slot, uses int
	state      tosState
}

// busiestLocals returns the locals that a loop reads most, of those that it reads before it writes them.
func (s *stitcher) busiestLocals(b *block) []pin {
	sc := s.scope
	pins := make([]pin, len(sc.stored))
	general, float := 7, 10
	for bci := b.bci; bci <= b.loopEnd; {
		in := bytecode.Decode(sc.code, bci)
		bci = in.Next()
		state := itos
		switch op := in.Op.General(); {
		case op >= bytecode.Iload && op <= bytecode.Aload:
			state = states[op-bytecode.Iload]
		case op >= bytecode.Istore && op <= bytecode.Astore:
			if p := &pins[in.Index+states[op-bytecode.Istore].Slots()-1]; p.uses == 0 {
				p.uses = -len(sc.code)
			}
			continue
		case in.Op.Info().Flags&bytecode.Invokes != 0 && sc.action(in.BCI).Fallback() == bytecode.Nop && !sc.action(in.BCI).IsSlow():
			general, float = 4, 4 // a call that is not inlined loses them all
			continue
		case op != bytecode.Iinc:
			continue
		}
		slot := in.Index + state.Slots() - 1
		pins[slot] = pin{slot, pins[slot].uses + 1, state}
	}
	pins = slices.DeleteFunc(pins, func(p pin) bool { return p.uses <= 0 })
	slices.SortStableFunc(pins, func(a, b pin) int { return cmp.Compare(b.uses, a.uses) })
	return slices.DeleteFunc(pins, func(p pin) bool {
		left := &general
		if isFloat(p.state) {
			left = &float
		}
		*left--
		return *left < 0
	})
}

func (s *stitcher) branch(c asm.Cond) {
	b := s.scope.blocks[s.scope.in.Target]
	target := s.arrive(b)
	if b.bci > s.scope.in.BCI {
		s.J(c, target)
		return
	}
	s.Unless(c.Not(), func() { s.loopBack(b) })
}

// loopBack goes to a loop's header, in whose state the model is, and ticks on the way if that is due.
func (s *stitcher) loopBack(b *block) {
	s.Sub(b32, rbudget, asm.Imm(1))
	s.J(asm.NoSign, b.label)
	s.Jmp(b.tick)
}

func (s *stitcher) jump() { s.jumpTo(s.scope.blocks[s.scope.in.Target]) }

func (s *stitcher) jumpTo(b *block) {
	s.ended = true
	if b.bci > s.scope.in.BCI {
		s.pending = b
		return
	}
	s.arrive(b)
	s.loopBack(b)
}

func (s *stitcher) nextBranch() (bytecode.Op, bool) {
	sc := s.scope
	next := sc.in.Next()
	if sc.blocks[next] != nil || !isZeroBranch(sc.action(next)) {
		return 0, false
	}
	sc.in = bytecode.Decode(sc.code, next)
	return sc.action(next), true
}

// caseLabels returns a function that gives the label to jump to for a target of the current switch.
func (s *stitcher) caseLabels() func(target int) label {
	s.flush()
	labels := map[int]label{}
	state := s.snapshot()
	return func(target int) label {
		if l, ok := labels[target]; ok {
			return l
		}
		b := s.scope.blocks[target]
		if b.state == nil {
			labels[target] = s.arrive(b)
			return labels[target]
		}
		labels[target] = s.Cold(func() {
			if l := s.arrive(b); target > s.scope.in.BCI {
				s.Jmp(l)
			} else {
				s.loopBack(b)
			}
		})
		s.copyFrom(state)
		return labels[target]
	}
}

func (s *stitcher) tableSwitch(index operand) {
	const entrySize = 4
	cases := bytecode.DecodeSwitch(s.scope.code, s.scope.in.BCI)
	entry := s.scratch()
	labelOf := s.caseLabels()
	for i := range cases.Len() {
		labelOf(cases.Target(i))
	}
	s.Cmp(b32, index, asm.Imm(cases.Len()))
	s.J(asm.AboveEqual, labelOf(cases.Default()))
	s.LeaLabel(entry, s.Cold(func() {
		for i := range cases.Len() {
			s.Distance(labelOf(cases.Target(i)))
		}
	}))
	s.Lea(b64, entry, asm.Indexed(entry, index, 2, entrySize))
	s.Movsx(b32, index, asm.Mem(entry, -entrySize))
	s.Add(b64, entry, index)
	s.JmpTo(entry)
	s.ended = true
}

func (s *stitcher) lookupSwitch(key operand) {
	const linear = 4
	cases := bytecode.DecodeSwitch(s.scope.code, s.scope.in.BCI)
	labelOf := s.caseLabels()
	var search func(low, high int)
	search = func(low, high int) {
		if high-low <= linear {
			for i := low; i < high; i++ {
				s.Cmp(b32, key, asm.Imm(cases.Key(i)))
				s.J(asm.Equal, labelOf(cases.Target(i)))
			}
			s.Jmp(labelOf(cases.Default()))
			return
		}
		middle, upper := (low+high)/2, s.NewLabel()
		s.Cmp(b32, key, asm.Imm(cases.Key(middle)))
		s.J(asm.GreaterEqual, upper)
		search(low, middle)
		s.Bind(upper)
		search(middle, high)
	}
	search(0, cases.Len())
	s.ended = true
}

func (s *stitcher) returnFromSubroutine() { panic("a method with subroutines is being stitched") }

func (s *stitcher) leave(state tosState) {
	sc := s.scope
	if sc.parent == nil {
		s.takeResult(state)
		s.Lea(b64, rlocals, s.home(0))
		s.popFrame()
		return
	}
	var result value
	if state != vtos {
		result = s.take(state)
	}
	s.drop(len(s.slots) - sc.locals)
	if state != vtos {
		s.pushValue(result)
	}
	s.framed = min(s.framed, sc.parent.depth)
	s.jumpTo(sc.exit)
}
