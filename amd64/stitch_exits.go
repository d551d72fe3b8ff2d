package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/zerostack"
)

// How stitched code completes its frames, for a call or a message.

// fp returns where a scope's frame has its fp, from that of the method's own frame.
func (s *stitcher) fp(sc *scope) int { return s.offset(sc.stack-1) - zerostack.FixedOffset }

// writeFrames writes the fixed frames of the inlined calls deeper than written, and points rfp at the innermost.
// Each returns to the interpreter, which happens only if the stitched code has been left for good.
func (s *stitcher) writeFrames(sc *scope, written int) {
	if sc.depth <= written {
		s.moveFP(s.fp(sc))
		return
	}
	s.writeFrames(sc.parent, written)
	frame, returnEntry := asm.Mem(rfp, s.fp(sc)-s.fp(sc.parent)), s.engine.ReturnEntry()
	s.Mov(b32, frameBCP, asm.Imm(sc.parent.bcp()))
	s.Mov(b32, frame.Plus(zerostack.ReturnOffset), asm.Imm(returnEntry))
	s.Mov(b32, frame.Plus(zerostack.ReturnOffset+4), asm.Imm(returnEntry>>32))
	s.Mov(b64, frame, rfp)
	s.Mov(b32, frame.Plus(zerostack.MethodOffset), asm.Imm(sc.method.Addr))
	s.Lea(b64, rfp, frame)
}

func (s *stitcher) moveFP(by int) {
	if by != 0 {
		s.Lea(b64, rfp, asm.Mem(rfp, by))
	}
}

// completeFrames writes all that a message or a callee needs but the slots, and sets rsp some slots under the top.
// Until restoreFP, rfp is the innermost frame's.
func (s *stitcher) completeFrames(room int) {
	s.Lea(b64, rsp, s.home(len(s.slots)-1+room))
	s.writeFrames(s.scope, s.framed)
	s.Mov(b32, frameBCP, asm.Imm(s.scope.bcp()))
}

func (s *stitcher) restoreFP() { s.moveFP(-s.fp(s.scope)) }

// storeDirty writes the slots that memory lacks, on a path that the model does not follow.
func (s *stitcher) storeDirty(below int, onlyReferences bool) {
	for i := int(s.root.LocalsSize) / slotSize; i < below; i++ {
		if v := &s.slots[i]; v.dirty && (!onlyReferences || v.state == atos || v.state == vtos) {
			s.store(s.home(i), v)
		}
	}
}

// fault writes no more than the collector will read, unless an inlined call has a handler: an exception
// pops the inlined frames, and empties the stack of the method's own.
func (s *stitcher) fault(m thread.Message, a, b operand) label {
	sc := s.scope
	if sc.throws[m] == 0 {
		sc.throws[m] = 1 + s.External(s.engine.stubs.send[m])
		if send := sc.throws[m] - 1; sc.parent != nil {
			sc.throws[m] = 1 + s.Cold(func() {
				s.writeFrames(sc, 0)
				s.Jmp(send)
			})
		}
	}
	return s.Cold(func() {
		s.setOperands(a, b)
		s.storeDirty(sc.stack, !sc.catches)
		s.Mov(b32, frameBCP.Plus(s.fp(sc)), asm.Imm(sc.bcp()))
		s.Jmp(sc.throws[m] - 1)
	})
}

// park sends a message, and goes on with the registers as they were.
func (s *stitcher) park(m thread.Message) {
	s.storeDirty(len(s.slots), false)
	s.completeFrames(1)
	s.Call(s.External(s.engine.stubs.park[m]))
	s.restoreFP()
}

func (s *stitcher) slowPath(m thread.Message, a, b operand, resume label) label {
	return s.Cold(func() {
		s.setOperands(a, b)
		s.park(m)
		s.Jmp(resume)
	})
}

func (s *stitcher) execute(slots int, result operand, resume label) label {
	return s.Cold(func() {
		s.park(thread.MsgExecute)
		s.Mov(b32, result, s.home(len(s.slots)-slots))
		s.Jmp(resume)
	})
}

// unresolved leaves the frames to the interpreter, at the current instruction.
func (s *stitcher) unresolved() label {
	return s.Cold(func() {
		s.setOperands(asm.Imm(s.root.Addr), asm.Imm(s.version))
		s.storeDirty(len(s.slots), false)
		s.completeFrames(0)
		s.Jmp(s.External(s.engine.stubs.send[thread.MsgMissed]))
	})
}

func (s *stitcher) fallback() label {
	s.fallbackFrom, s.fallbackAt = s.snapshot(), s.NewLabel()
	return s.fallbackAt
}

// generateFallback generates the call that the instruction just stitched falls back to, and the way back from it.
func (s *stitcher) generateFallback() {
	after, done := s.snapshot(), s.Here()
	s.Cold(func() {
		s.Bind(s.fallbackAt)
		s.copyFrom(s.fallbackFrom)
		s.held = 0
		s.callOutOfLine(s.cell(1), s.site().ArgumentSlots())
		s.conform(after)
		s.Jmp(done)
	})
	s.copyFrom(after)
	s.fallbackFrom = nil
}
