package zerostack

import (
	"iter"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Activation is a frame of a Java method, as a walk of the stack finds it.
type Activation struct {
	Frame  InterpreterFrame
	Method *meta.Method
	BCI    int  // NativeBCI in a native method
	SP     Slot // the top of its expression stack, without what it has passed to its callee
}

// Walk yields the Java frames from the top down, passing over entry frames.
// The stack's thread must be the caller, or stopped.
func (s *ZeroStack) Walk(space *meta.Space) iter.Seq[Activation] {
	return func(yield func(Activation) bool) {
		m := space.Memory
		for f, sp := s.FP, s.SP; f != 0; f, sp = f.Fixed().Sender, f.SenderSP(m) {
			if !f.IsEntry(m) && !yield(Activation{f, space.MethodAt(f.Fixed().Method), f.BCI(m), sp}) {
				return
			}
		}
	}
}

// VisitRoots visits every reference that the frames hold, null ones too, and the mirror of each method's class.
// The arguments in an entry frame are not among them: the Go code that made the call keeps those alive.
func (s *ZeroStack) VisitRoots(space *meta.Space, visit func(heap.Ref)) {
	for a := range s.Walk(space) {
		visit(a.Method.Class.Mirror)
		locals := a.Frame.Locals(space.Memory)
		if a.BCI == NativeBCI {
			visitArguments(a.Method, locals, visit)
			continue
		}
		maxLocals := a.Method.Body().MaxLocals
		slot := func(i int) Slot {
			if i < maxLocals {
				return locals.Next(i)
			}
			return a.Frame.Bottom().Next(1 + i - maxLocals)
		}
		a.Method.Flow().Roots(a.BCI, func(i int) uint64 { return *slot(i).Word() }, func(i int) {
			if slot(i) >= a.SP {
				visit(slot(i).Ref())
			}
		})
	}
}

func visitArguments(m *meta.Method, slot Slot, visit func(heap.Ref)) {
	if m.Flags&classfile.AccStatic == 0 {
		visit(slot.Ref())
		slot = slot.Next(1)
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		t := bytecode.TypeOf(parameter)
		if t == bytecode.TReference {
			visit(slot.Ref())
		}
		slot = slot.Next(t.Slots())
	}
}
