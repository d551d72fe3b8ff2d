package amd64

import (
	"sync/atomic"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// stitcher is the mode that joins templates into straight code for one method, in one pass over its cells.
//
// The frame stays an InterpreterFrame. Its slots are the model's, numbered from local 0 down through the fixed
// frame and the expression stack, and on through the frames of inlined calls, which lie where real ones would.
// A store to one of the method's own locals goes to memory at once; all else is written only when it must be.
type stitcher struct {
	*templates
	engine *Engine
	thread *vm.Thread

	root    *meta.Method
	version uint32
	scope   *scope
	entries []entryLabel
	inlined int // bytes of bytecode

	stableArrays map[heap.Ref]bool // constants whose elements are constant too, once they are set

	pending      *block // the target of a jump that has not been generated, since its target may come next
	fallbackFrom *model // the state in which the current instruction falls back, if it does
	fallbackAt   label
	spare        []*model
	models       int // how many of spare are in use

	scopes  arena[scope]
	blocks  arena[block]
	targets arena[*block]
	flags   arena[bool]
}

type entryLabel struct {
	bci   int
	label label
}

// The limits of what is stitched. The work for each instruction grows with the size of the frame.
const (
	maxStitchedCode  = 32 << 10
	maxStitchedSlots = 1 << 10
	// maxUncheckedFrame and maxInlinedSize are how far below the stack's limit code may reach, within its Slack.
	maxUncheckedFrame = 1 << 10
	maxInlinedSize    = zerostack.Slack - maxUncheckedFrame - 2*parkedSize
)

// The versions from which the stitcher no longer leaves out code that has not run, and no longer guesses receivers.
const (
	thoroughVersion = 2
	cautiousVersion = 8
)

func newStitcher(e *Engine) *stitcher {
	s := &stitcher{engine: e, stableArrays: map[heap.Ref]bool{}}
	s.templates = e.newTemplates(s, stitchRegisters)
	return s
}

// stitchMethod generates the code of a method, or reports that it is not one to stitch.
func (s *stitcher) stitchMethod(t *vm.Thread, m *meta.Method, version uint32) bool {
	body := m.Body()
	if len(body.Bytecode) > maxStitchedCode || body.MaxLocals+body.MaxStack > maxStitchedSlots {
		return false
	}
	s.Reset()
	clear(s.stableArrays)
	s.thread, s.root, s.version, s.scope = t, m, version, nil
	s.entries, s.inlined, s.models, s.ended = s.entries[:0], 0, 0, false
	defer s.finish()
	s.scope = s.newScope(m, 0)
	if s.scope.hasSubroutines {
		return false
	}
	s.prologue()
	s.stitchScope()
	return true
}

// finish lets go of the method, whose class may be unloaded.
func (s *stitcher) finish() {
	s.thread, s.root, s.scope = nil, nil, nil
	s.scopes.reset()
	s.blocks.reset()
	s.targets.reset()
	s.flags.reset()
}

// prologue does what the interpreter's method entry does, with the sizes known. The collector looks only
// at locals that are live, so the others need not be zeroed.
func (s *stitcher) prologue() {
	m, sc := s.root, s.scope
	s.action, s.held = bytecode.Monitorenter, 0
	reach := rsp
	if m.FrameSize > maxUncheckedFrame {
		reach = rax
		s.Lea(b64, reach, asm.Mem(rsp, -int(m.FrameSize)))
	}
	s.Cmp(b64, reach, threadLimit)
	s.J(asm.Below, s.External(s.engine.stubs.send[thread.MsgStackOverflow]))
	if m.ExtraSize != 0 {
		s.Mov(b64, rax, asm.Mem(rsp, 0))
		s.Sub(b64, rsp, asm.Imm(m.ExtraSize))
		s.Mov(b64, asm.Mem(rsp, 0), rax)
	}
	s.Push(rfp)
	s.Mov(b64, rfp, rsp)
	s.Mov(b32, frameMethod, asm.Imm(m.Addr))
	s.startClean(0)

	if m.Kind != meta.Plain {
		s.noteLockBase()
	}
	if m.Kind == meta.Synchronized {
		s.claim(rax)
		object := s.home(0)
		if m.Flags.IsStatic() {
			object = asm.Imm(m.StaticLock)
		}
		s.lock(s.own(object, atos), thread.MsgLockMethod)
	}
	if sc.hasCalls { // without calls, only a loop can go on for long
		done := s.NewLabel()
		s.Sub(b32, rbudget, asm.Imm(1))
		s.J(asm.Sign, s.slowPath(thread.MsgTick, asm.None, asm.None, done))
		s.Bind(done)
	}
	s.entries = append(s.entries, entryLabel{0, s.Here()})
}

// startClean makes the model that of the method's own frame, complete in memory, with some slots on its stack.
func (s *stitcher) startClean(depth int) {
	s.drop(len(s.slots))
	s.framed, s.ended = 0, false
	for range s.scope.stack + depth {
		s.add(value{})
	}
	if !s.root.Flags.IsStatic() && !s.scope.stored[0] {
		s.slots[0].nonNull = true
	}
}

// stitchScope generates the instructions of the current scope that can be reached, in order.
func (s *stitcher) stitchScope() {
	sc := s.scope
	for bci := 0; bci < len(sc.code); bci = sc.in.Next() {
		sc.in = bytecode.Decode(sc.code, bci)
		if b := sc.blocks[bci]; b != nil {
			s.enter(b)
		}
		if !s.ended {
			s.instruction()
		}
	}
}

func (s *stitcher) instruction() {
	bci := s.scope.in.BCI
	action := s.scope.action(bci)
	if action.IsSlow() && (s.version >= thoroughVersion || s.vm.StitchThreshold == 0) {
		s.thread.RewriteAhead(s.scope.method, bci)
		action = s.scope.action(bci)
	}
	s.generate(action)
	if action == bytecode.FastUnlockMethod || action == bytecode.FastCheckLocks {
		s.generate(bytecode.Forms().Steps(s.scope.cell(bci).Op())[1].Action)
	}
	if s.fallbackFrom != nil {
		s.generateFallback()
	}
}

// cell returns a cell that another thread may be rewriting.
func (sc *scope) cell(bci int) bytecode.Cell {
	return bytecode.Cell(atomic.LoadUint32((*uint32)(&sc.cells[bci])))
}

// action returns what the instruction at bci does, apart from any that it is fused with.
func (sc *scope) action(bci int) bytecode.Op {
	return bytecode.Forms().Steps(sc.cell(bci).Op())[0].Action
}

// hasRun reports whether the instruction at bci may have run: it has been rewritten, or is of a kind that never is.
func (sc *scope) hasRun(bci int) bool { return !sc.action(bci).IsSlow() }

func (s *stitcher) cell(n int) operand { return asm.Imm(s.scope.cell(s.scope.in.BCI + n)) }

func (s *stitcher) half() operand { return asm.Imm(int32(int16(s.scope.cell(s.scope.in.BCI).Half()))) }

func (s *stitcher) reach(tosState) { panic("the stack of stitched code has underflowed") }

// offset returns where a slot lies, from the fp of the method's own frame.
func (s *stitcher) offset(slot int) int {
	return zerostack.ReturnOffset + int(s.root.LocalsSize) - slot*slotSize
}

func (s *stitcher) home(i int) operand { return asm.Mem(rfp, s.offset(i)) }

func (s *stitcher) spill(i int) {
	if v := &s.slots[i]; v.dirty {
		s.store(s.home(i), v)
		v.dirty = false
	}
}

// flush makes memory hold every slot.
func (s *stitcher) flush() {
	for i := int(s.root.LocalsSize) / slotSize; i < len(s.slots); i++ {
		s.spill(i)
	}
}

// local returns the slot of the local that the instruction names. A long or a double lies in the second of its two.
func (s *stitcher) local(state tosState) int {
	return s.scope.locals + s.scope.in.Index + state.Slots() - 1
}

func (s *stitcher) loadLocal(state tosState) {
	i := s.local(state)
	v := &s.slots[i]
	if v.cached && !v.dirty && v.state != state { // a loop has preloaded it as another type
		s.uncache(v)
	}
	if !v.constant {
		s.fetch(i, state)
	}
	loaded := s.slots[i]
	loaded.state, loaded.filler = state, false
	s.pushValue(loaded)
}

func (s *stitcher) storeLocal(state tosState) {
	i := s.local(state)
	s.set(i, s.take(state))
	if state.Slots() == 2 {
		s.set(i-1, value{filler: true})
	}
	if s.scope.parent == nil {
		s.spill(i)
	}
}

// take pops the top value, as a dirty one that can be put in another slot.
func (s *stitcher) take(state tosState) value {
	if !s.at(0, state).constant {
		s.peek(0, state)
	}
	v := *s.at(0, state)
	s.drop(state.Slots())
	v.state, v.dirty, v.filler = state, true, false
	return v
}

func (s *stitcher) incrementLocal(by operand) {
	s.loadLocal(itos)
	s.set(s.local(itos), value{}) // so that the sum can have the local's register
	sum := s.own(s.popOperand(itos), itos)
	s.Add(b32, sum, by)
	s.push(itos, sum)
	s.storeLocal(itos)
}

// snapshot returns a copy of the model, which lasts until the next method is stitched.
func (s *stitcher) snapshot() *model {
	if s.models == len(s.spare) {
		s.spare = append(s.spare, new(model))
	}
	m := s.spare[s.models]
	s.models++
	m.copyFrom(&s.model)
	return m
}
