package verify

import (
	"fmt"
	"sort"

	"jvm.example/jvm/internal/bytecode"
)

// typeCheck verifies the method in one pass, against its stack map frames (JVMS §4.10.1).
func (v *verifier) typeCheck() {
	v.checkLocalVariableTable()
	v.readStackMaps()
	code, maps, fallsThrough := v.code.Bytecode, v.maps, true
	for bci := 0; bci < len(code) && v.err == nil; bci = v.in.Next() {
		v.in = bytecode.Decode(code, bci)
		if len(maps) > 0 && maps[0].bci == bci {
			if fallsThrough {
				if reason := v.difference(&v.frame, &maps[0].frame); reason != "" {
					v.failBecause("Instruction type does not match stack map", reason)
				}
			}
			v.set(&maps[0].frame)
			maps, v.localsChanged = maps[1:], true
		} else if !fallsThrough {
			v.failBecause("Expecting a stack map frame", "Expected stackmap frame at this location.")
		}
		v.typeCheckInstruction()
		fallsThrough = v.in.Op.Info().Flags&bytecode.NoFallThrough == 0
	}
	if fallsThrough {
		v.fail("Control flow falls through code end")
	}
}

func (v *verifier) typeCheckInstruction() {
	if op := v.in.Op; op == bytecode.Jsr || op == bytecode.JsrW || op == bytecode.Ret {
		v.fail("Bad instruction: subroutines cannot be type checked")
	}
	if v.checkOperands(); v.err != nil {
		return
	}
	v.step(func(target int, caught *frame) {
		v.matchAt(caught, target, "Stack map does not match the one at exception handler %d")
	})
	for target := range v.in.Targets(v.code.Bytecode) {
		if v.err != nil {
			return
		}
		v.matchAt(&v.frame, target, "Inconsistent stackmap frames at branch target %d")
	}
}

// step executes the current instruction, and shows the handlers that cover it each frame that they have yet to see.
func (v *verifier) step(catch func(target int, caught *frame)) {
	if len(v.code.Handlers) == 0 {
		v.execute()
		return
	}
	wasUninitialized := v.thisUninitialized
	v.showHandlers(catch, wasUninitialized)
	v.execute()
	// A constructor may throw after it has initialised its receiver.
	if v.in.Op == bytecode.Invokespecial {
		v.showHandlers(catch, wasUninitialized)
	}
}

func (v *verifier) showHandlers(catch func(target int, caught *frame), thisUninitialized bool) {
	if !v.localsChanged && v.marks[v.in.BCI]&tryStart == 0 {
		return
	}
	v.localsChanged = false
	v.spend(len(v.code.Handlers))
	for _, h := range v.code.Handlers {
		if h.Covers(v.in.BCI) && v.err == nil {
			v.thrown = frame{v.locals, append(v.thrown.stack[:0], v.caught(h)), thisUninitialized, v.subroutines}
			if v.code.MaxStack == 0 {
				v.failBecause("Operand stack overflow", "Exceeded max stack size.")
			}
			catch(int(h.Target), &v.thrown)
		}
	}
}

// matchAt checks that control may pass with frame f to target. Format takes the target.
func (v *verifier) matchAt(f *frame, target int, format string) {
	i := sort.Search(len(v.maps), func(i int) bool { return v.maps[i].bci >= target })
	if i == len(v.maps) || v.maps[i].bci != target {
		v.failBecause(fmt.Sprintf("Expecting a stackmap frame at branch target %d", target), "Expected stackmap frame at this location.")
		return
	}
	if reason := v.difference(f, &v.maps[i].frame); reason != "" {
		v.failBecause(fmt.Sprintf(format, target), reason)
	}
}

// difference says why one frame is not assignable to another (JVMS §4.10.1.4), or returns "".
func (v *verifier) difference(from, to *frame) string {
	const format = "Type %s (current frame, %s[%d]) is not assignable to %s (stack map, %[2]s[%[3]d])"
	if len(from.stack) != len(to.stack) {
		return "Current frame's stack size doesn't match stackmap."
	}
	v.spend(len(to.locals) + len(to.stack))
	for i, want := range to.locals {
		if t := from.local(i); !v.assignable(t, want) {
			return fmt.Sprintf(format, v.spell(t), "locals", i, v.spell(want))
		}
	}
	for i, want := range to.stack {
		if t := from.stack[i]; !v.assignable(t, want) {
			return fmt.Sprintf(format, v.spell(t), "stack", i, v.spell(want))
		}
	}
	if from.thisUninitialized && !to.thisUninitialized {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}

func (v *verifier) checkLocalVariableTable() {
	for local := range v.file.LocalVariables(&v.code) {
		if v.marks[local.Start] == 0 {
			v.malformed("Illegal local variable table start_pc %d", local.Start)
		} else if v.marks[local.Start+local.Length] == 0 {
			v.malformed("Illegal local variable table length %d", local.Length)
		}
	}
}
