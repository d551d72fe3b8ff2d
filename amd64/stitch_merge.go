package amd64

// Where control flow joins, the first edge to arrive says where the values are, and later edges make that so.
// All forward edges arrive before the code after the join is generated, so what they disagree on can simply be
// forgotten, as long as memory has it. None of this changes the flags.

// arrive brings the model into the state of a block, and returns the block's label.
func (s *stitcher) arrive(b *block) label {
	if b.state == nil {
		if b.edges > 1 {
			s.separate(b)
		}
		b.label, b.state = s.NewLabel(), s.snapshot()
		return b.label
	}
	if b.tick == 0 {
		s.intersect(b.state)
	}
	s.conform(b.state)
	return b.label
}

// separate readies the model to be the state of a join. A value that memory does not have, and that can differ
// on another edge, must not be a constant or share its register.
func (s *stitcher) separate(b *block) {
	sc := s.scope
	for i := sc.locals; i < len(s.slots); i++ {
		v := &s.slots[i]
		invariant := b != sc.exit && i < sc.stack-fixedSlots && !sc.stored[i-sc.locals]
		switch {
		case !v.dirty || invariant || v.cached && s.uses[v.reg] == 1:
		case i == len(s.slots)-1 && (i >= sc.stack || b == sc.exit): // the result of a condition or a call
			s.giveOwnRegister(i)
		default:
			s.spill(i)
		}
	}
}

func (s *stitcher) giveOwnRegister(i int) {
	state := s.slots[i].state
	r := s.fetch(i, state)
	if !s.slots[i].constant {
		r = s.own(r, state)
	}
	s.slots[i].constant = false
	s.cache(&s.slots[i], r)
}

// intersect makes a join forget what does not hold on the present edge.
func (s *stitcher) intersect(join *model) {
	agrees := func(i int) bool {
		want, have := &join.slots[i], &s.slots[i]
		return have.cached && have.reg == want.reg && have.state == want.state
	}
	var overwritten registerSet
	for i := range join.slots {
		if want := &join.slots[i]; want.cached && want.dirty && !agrees(i) {
			overwritten |= 1 << want.reg
		}
	}
	for i := range join.slots {
		want, have := &join.slots[i], &s.slots[i]
		want.constant = want.constant && have.constant && want.bits == have.bits
		want.nonNull = want.nonNull && have.nonNull
		want.filler = want.filler && have.filler
		if want.class != have.class {
			want.class = 0
		}
		if want.cached && !want.dirty && (!agrees(i) || overwritten.has(want.register())) {
			join.uncache(want)
		}
	}
	join.framed = min(join.framed, s.framed)
}

// conform stores and loads what it takes for a state to hold.
func (s *stitcher) conform(target *model) {
	var buffer [16]int
	moves := buffer[:0]
	for i := range target.slots {
		want, have := &target.slots[i], &s.slots[i]
		if !want.dirty || want.cached && have.constant && want.register().IsXMM() {
			s.spill(i)
		}
		if want.cached && (!have.cached || have.reg != want.reg || have.state != want.state && !have.dirty) {
			moves = append(moves, i)
		}
	}
	if len(moves) == 0 {
		return
	}
	s.held |= target.used
	for len(moves) > 0 {
		n := s.freeMove(target, moves)
		i := moves[n]
		moves = append(moves[:n], moves[n+1:]...)
		switch want, have := &target.slots[i], &s.slots[i]; {
		case have.cached && (have.dirty || have.state == want.state):
			s.Mov(b64, want.register(), have.register())
		case have.constant && !want.register().IsXMM():
			s.MovConstant(want.register(), have.bits)
		default:
			s.Mov(width(want.state), want.register(), s.home(i))
		}
	}
	s.copyFrom(target)
}

// freeMove returns the index of a move whose register no other move still has to read.
// Where they form a cycle, it breaks that by sending one value through memory.
func (s *stitcher) freeMove(target *model, moves []int) int {
	for {
		var sources registerSet
		last := 0
		for _, i := range moves {
			if have := &s.slots[i]; have.cached {
				sources, last = sources|1<<have.reg, i
			}
		}
		for n, i := range moves {
			if !sources.has(target.slots[i].register()) {
				return n
			}
		}
		s.spill(last)
		s.uncache(&s.slots[last])
	}
}
