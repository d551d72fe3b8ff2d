package amd64

import (
	"slices"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// The limits of inlining, in bytes of bytecode and in nested calls. What the JDK marks as glue, such as
// the pieces of method handles, is exempt from the ones on size and depth.
const (
	maxTrivialSize  = 8
	maxInlineSize   = 40
	maxLoopInline   = 100 // for a call inside a loop
	maxInlineDepth  = 5
	maxInlinedBytes = 800
	maxGlueBytes    = 4000
	maxTrivialBytes = 16 << 10 // a trivial method has room for two calls, so a chain of them can double at each step
)

func (s *stitcher) site() bytecode.CallSite { return bytecode.CallSite(s.half().Value()) }

func (s *stitcher) receiver() operand { return s.peekObjectOperand(s.site().ArgumentSlots() - 1) }

// receiverClass knows the class where the model does. Where the call site has seen only one, and that leads to
// a method worth inlining, it checks for that class, and misses on any other.
func (s *stitcher) receiverClass() operand {
	depth := s.site().ArgumentSlots() - 1
	if class := s.at(depth, atos).class; class != 0 {
		return asm.Imm(class)
	}
	if class := s.profiledClass(); class != nil {
		receiver := s.peekObject(depth)
		s.Cmp(b32, inObject(receiver, heap.ClassOffset), asm.Imm(class.Addr))
		s.J(asm.NotEqual, s.unresolved())
		s.learn(receiver, class.Addr)
		return asm.Imm(class.Addr)
	}
	receiver, class := s.peekObject(depth), s.scratch()
	s.Mov(b32, class, inObject(receiver, heap.ClassOffset))
	return class
}

func (s *stitcher) profiledClass() *meta.Class {
	profile := heap.Addr(s.cell(2).Value())
	virtual := s.action == bytecode.FastInvokevirtual
	if profile <= bytecode.Megamorphic || s.version >= cautiousVersion || !virtual && s.action != bytecode.FastInvokeinterface {
		return nil
	}
	// The class may have been unloaded, and another may have its address.
	class := s.vm.LiveClassAt(profile)
	if class == nil || !class.IsSubtypeOf(s.resolved().Class) || class.State() < meta.Initializing {
		return nil
	}
	var method heap.Addr
	if virtual {
		method = heap.Addr(s.vtableEntry(asm.Imm(profile), s.cell(1)).Value())
	} else if found, ok := class.Find(s.vm.Memory, heap.Addr(s.cell(1).Value())); ok {
		method = heap.Addr(found)
	}
	if method == 0 || !s.worthInlining(s.vm.MethodAt(method)) || !s.outlives(class) {
		return nil
	}
	return class
}

// resolved returns what the current instruction's constant-pool entry has resolved to.
func (s *stitcher) resolved() *meta.Resolved {
	return s.scope.method.Class.Resolved(uint16(s.scope.in.Index))
}

// outlives reports whether a class is sure to live as long as the code, and makes it so where that can leak nothing.
func (s *stitcher) outlives(c *meta.Class) bool {
	if c.Unloadable && (c.Loader != s.root.Class.Loader || !s.root.Class.Unloadable) {
		return false
	}
	if c.Unloadable {
		s.keep(c.Mirror)
	}
	return true
}

func (s *stitcher) call(method operand, extra int) {
	slots := s.site().ArgumentSlots() + extra
	if method.IsImm() {
		callee := s.vm.MethodAt(heap.Addr(method.Value()))
		if s.expand(callee) || s.worthInlining(callee) && s.inline(callee, slots) {
			return
		}
	} else if s.action == bytecode.FastInvokevirtual && s.version < cautiousVersion {
		// Receivers of many classes may yet all inherit one method.
		if callee := s.resolved().Method; !callee.Overridden.Load() && s.worthInlining(callee) {
			s.Cmp(b32, method, asm.Imm(callee.Addr))
			s.J(asm.NotEqual, s.unresolved())
			if s.inline(callee, slots) {
				return
			}
		}
	}
	s.callOutOfLine(method, slots)
}

func (s *stitcher) callOutOfLine(method operand, slots int) {
	s.flush()
	s.completeFrames(0)
	s.callEntry(method)
	s.restoreFP()
	s.framed = s.scope.depth
	s.drop(slots)
	s.forgetRegisters()
	s.held = 0
	if result := s.site().Result(); result != vtos {
		s.push(result, s.hold(tosRegister(result)))
	}
}

// worthInlining reports whether a method is simple and small enough for its body to replace the current call.
func (s *stitcher) worthInlining(m *meta.Method) bool {
	if m.Kind != meta.Plain || s.hasCaught(m) {
		return false
	}
	size := len(m.Body().Bytecode)
	if s.offset(0)-s.offset(len(s.slots))+int(m.FrameSize) > int(s.root.LocalsSize+s.root.FrameSize-s.root.ExtraSize)+maxInlinedSize {
		return false
	}
	if isGlue(m) {
		return s.inlined+size <= maxGlueBytes
	}
	depth, limit := 0, maxInlineSize
	for sc := s.scope; sc != nil; sc = sc.parent {
		if sc.method == m && sc.parent != nil {
			return false
		}
		if !isGlue(sc.method) {
			depth++
		}
		if sc.parent == nil && sc.inLoop() {
			limit = maxLoopInline
		}
	}
	if size <= maxTrivialSize {
		return s.inlined+size <= maxTrivialBytes
	}
	return size <= limit && depth <= maxInlineDepth && s.inlined+size <= maxInlinedBytes
}

func isGlue(m *meta.Method) bool { return m.Has(meta.ForceInline) }

// hasCaught reports whether any handler of a method has run. To catch in an inlined frame leaves the stitched code.
func (s *stitcher) hasCaught(m *meta.Method) bool {
	sc := scope{cells: s.vm.Cells(m)}
	return slices.ContainsFunc(m.Body().Handlers, func(h classfile.Handler) bool { return sc.hasRun(int(h.Target)) })
}

// inLoop reports whether the scope's current instruction lies in a loop.
func (sc *scope) inLoop() bool {
	for _, loop := range sc.loops {
		if loop.bci <= sc.in.BCI && sc.in.BCI <= loop.loopEnd {
			return true
		}
	}
	return false
}

// inline stitches a method's body in place of a call, unless it has a loop. Its arguments become its locals where
// they are, in registers or as constants, and its frame is written only on the paths that need it.
func (s *stitcher) inline(m *meta.Method, slots int) bool {
	sc := s.newScope(m, len(s.slots)-slots)
	if len(sc.loops) > 0 || sc.hasSubroutines {
		return false
	}
	s.inlined += len(sc.code)
	sc.exit = &block{bci: len(sc.code), edges: sc.returns}
	for len(s.slots) < sc.stack {
		s.add(value{filler: true})
	}
	s.scope = sc
	s.stitchScope()
	s.enter(sc.exit)
	s.scope = sc.parent
	return true
}
