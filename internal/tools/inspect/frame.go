// Package inspect reads a running thread's frames, and puts what they hold into words. Nothing that it says
// depends on an address, so two runs that do the same are described the same. It imports vm and what lies below.
package inspect

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/bytecode/flow"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// Frame is what a frame held just before an instruction.
type Frame struct {
	Method      string  `json:"method"`
	BCI         int     `json:"bci"`            // zerostack.NativeBCI in a native method
	Line        int     `json:"line,omitempty"` // 0 if the class does not say
	Instruction string  `json:"instruction"`
	Locals      []Value `json:"locals"`
	Stack       []Value `json:"stack"` // from the bottom up
}

// Top returns the top frame of a thread, which must be the caller's.
func Top(t *vm.Thread) zerostack.Activation {
	return zerostack.Activation{Frame: t.FP, Method: t.MethodAt(t.FP.Fixed().Method), BCI: t.FP.BCI(t.Memory), SP: t.SP}
}

// Frame describes a frame of the calling thread. A caller's stack leaves out the arguments that it has passed.
// The VM must have a Step hook: only where nothing is stitched does every local of a reference type keep its object.
func (o *Objects) Frame(t *vm.Thread, a zerostack.Activation) Frame {
	f := Frame{Method: MethodName(a.Method), BCI: a.BCI, Locals: []Value{}, Stack: []Value{}}
	if a.BCI == zerostack.NativeBCI {
		return f
	}
	file, code := a.Method.Class.File, a.Method.Body().Code
	f.Line = max(0, file.Line(code, a.BCI))
	f.Instruction = Instruction(a.Method, bytecode.Decode(code.Bytecode, a.BCI))

	locals := a.Frame.Locals(t.Memory)
	slot := func(i int) zerostack.Slot {
		if i < code.MaxLocals {
			return locals.Next(i)
		}
		return a.Frame.Bottom().Next(1 + i - code.MaxLocals)
	}
	kinds := a.Method.Flow().Kinds(a.BCI)

	for i := 0; i < len(kinds) && slot(i) >= a.SP; i++ {
		first, kind := i, kinds[i]
		if kind == flow.Long || kind == flow.Double {
			i++ // it lies whole in the second of its slots
		}
		value := o.value(t, kind, vm.Value(*slot(i).Word()))
		if first >= code.MaxLocals {
			value.Slot = first - code.MaxLocals
			f.Stack = append(f.Stack, value)
		} else {
			value.Slot, value.Name = first, Symbol(file.LocalName(code, first, a.BCI))
			f.Locals = append(f.Locals, value)
		}
	}
	return f
}
