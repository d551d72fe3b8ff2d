package amd64

import (
	"fmt"
	"slices"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// interpreter is the mode that generates the template interpreter: for each form, the templates of its steps
// and then the dispatch on the next opcode.
type interpreter struct {
	*templates
	stubs   stubLabels
	tables  dispatchTables
	counted bool // methods count their calls and loops, so that hot ones can be stitched

	steps  []bytecode.Step // the current step, and those of its form that follow
	offset int             // of the current step from rbcp, in bytes

	// firstPopped is the state of the first value that the form took from the real stack, if it has pushed none.
	firstPopped   tosState
	popped, moved bool
}

// entryPoints has a form's entry for each state of the top of the stack.
type entryPoints [bytecode.NumTosStates]label

// generateForm generates the code of one form.
func (g *interpreter) generateForm(op bytecode.Op) entryPoints {
	steps := bytecode.Forms().Steps(op)
	in := g.table[steps[0].Action].in
	mark := g.Mark()
	entries := g.generateSteps(steps, in, in)
	if in == vtos && g.popped {
		// The form reaches under what its first step pushes, so it does better to start with that value cached.
		// A value of unknown type is an int or a reference more often than not.
		g.Rewind(mark)
		return g.generateSteps(steps, max(g.firstPopped, itos), g.firstPopped)
	}
	return entries
}

// generateSteps generates a form that starts in a state, with a value of the given type in that state's register.
func (g *interpreter) generateSteps(steps []bytecode.Step, in, typed tosState) entryPoints {
	entries := g.generateEntries(in)
	g.start()
	if in != vtos {
		g.push(typed, tosRegister(in))
	}
	for g.steps = steps; len(g.steps) > 0 && !g.ended; g.advance() {
		g.generate(g.steps[0].Action)
	}
	if g.ended {
		return entries
	}
	out := g.cacheTop()
	if want := g.table[g.action].out; len(steps) == 1 && want != vtos && out != want {
		panic(fmt.Sprintf("the template of %v leaves %v, and the table says %v", g.action, out, want))
	}
	g.dispatch(out, g.offset)
	return entries
}

// start begins a piece of code with nothing cached.
func (g *interpreter) start() {
	g.drop(len(g.slots))
	g.held, g.offset, g.ended, g.popped, g.moved = 0, 0, false, false, false
}

func (g *interpreter) advance() {
	g.offset += int(g.steps[0].Length) * bytecode.CellSize
	g.steps = g.steps[1:]
}

// generateEntries generates the ways into a template from each state. The one that it expects falls into its code.
func (g *interpreter) generateEntries(in tosState) (entries entryPoints) {
	if in == vtos {
		entries[vtos] = g.NewLabel()
		for _, s := range [...]tosState{ftos, dtos, ltos} {
			entries[s] = g.Cold(func() {
				g.pushTop(s)
				g.Jmp(entries[vtos])
			})
		}
		entries[itos] = g.Here()
		entries[atos] = entries[itos]
		g.pushTop(itos)
		g.Bind(entries[vtos])
		return entries
	}
	entries = g.stubs.spill
	entries[vtos] = g.Here()
	g.popReal(in, tosRegister(in))
	entries[in] = g.Here()
	if in == itos || in == atos { // both are 32 bits in rax
		entries[itos], entries[atos] = entries[in], entries[in]
	}
	return entries
}

// cacheTop pushes all of the model but its top value, which it moves to the register for its state.
func (g *interpreter) cacheTop() tosState {
	if len(g.slots) == 0 {
		return vtos
	}
	top := &g.slots[len(g.slots)-1]
	g.pushReal(g.slots[:len(g.slots)-top.state.Slots()])
	if top.state != vtos {
		g.moveTo(tosRegister(top.state), top)
	}
	return top.state
}

// dispatch moves rbcp on by some bytes, and jumps to the template of the opcode there.
func (g *interpreter) dispatch(s tosState, step int) {
	if s == atos {
		s = itos // the two tables are equal, and one is less to keep in the cache
	}
	g.Movzx(b16, rmethod, asm.Mem(rbcp, step))
	g.moveBCP(step)
	g.JmpTo(g.tables.entry(s, rmethod))
}

func (g *interpreter) moveBCP(step int) {
	if step != 0 {
		g.Add(b64, rbcp, asm.Imm(step))
	}
}

func (g *interpreter) pushTop(s tosState) {
	slots := [...]value{{filler: true}, {cached: true, reg: uint8(tosRegister(s))}}
	g.pushReal(slots[2-s.Slots():])
}

// pushReal pushes slots of the model on the real stack. It leaves the flags alone.
func (g *interpreter) pushReal(slots []value) {
	for i := range slots {
		switch v := &slots[i]; {
		case v.filler && slots[i+1].cached && slots[i+1].register().IsXMM():
		case v.filler:
			g.Push(rax)
		case v.constant:
			g.MovConstant(rmethod, v.bits)
			g.Push(rmethod)
		case !v.register().IsXMM():
			g.Push(v.register())
		case i > 0 && slots[i-1].filler:
			g.Lea(b64, rsp, asm.Mem(rsp, -2*slotSize))
			g.Mov(b64, asm.Mem(rsp, 0), v.register())
		default:
			g.Lea(b64, rsp, asm.Mem(rsp, -slotSize))
			g.Mov(b64, asm.Mem(rsp, 0), v.register())
		}
	}
}

func (g *interpreter) popReal(s tosState, r operand) {
	if isFloat(s) {
		g.Mov(width(s), r, asm.Mem(rsp, 0))
		g.Lea(b64, rsp, asm.Mem(rsp, s.Slots()*slotSize))
		return
	}
	g.Pop(r)
	if s == ltos {
		g.Pop(rmethod)
	}
}

// flush empties the model onto the real stack.
func (g *interpreter) flush() {
	g.pushReal(g.slots)
	g.drop(len(g.slots))
	g.moved = true
}

func (g *interpreter) reach(s tosState) {
	if !g.moved {
		g.firstPopped, g.popped, g.moved = s, true, true
	}
	r := g.temp(s)
	g.popReal(s, r)
	g.slots = slices.Insert(g.slots, 0, value{state: s, dirty: true})
	g.cache(&g.slots[0], r)
	if s.Slots() == 2 {
		g.slots = slices.Insert(g.slots, 0, value{filler: true})
	}
}

// A form has too few steps to run out of registers, so every slot of the interpreter's model stays in one.

func (g *interpreter) home(int) operand { panic("a value of the interpreter is in no register") }

func (g *interpreter) spill(int) { panic("the interpreter has run out of registers") }

func (g *interpreter) cell(n int) operand {
	g.expect(usesBCP)
	return g.inCells(n * bytecode.CellSize)
}

// inCells returns the memory at an offset from the start of the current instruction.
func (g *interpreter) inCells(offset int) operand { return asm.Mem(rbcp, g.offset+offset) }

// halfOffset is where the operand lies in an instruction's first cell.
const halfOffset = 2

func (g *interpreter) half() operand {
	r := g.temp(itos)
	g.Movsx(b16, r, g.cell(0).Plus(halfOffset))
	return r
}

// local returns the local that the instruction names. A long or a double lies in the second of its two.
func (g *interpreter) local(s tosState) operand {
	g.Movzx(b16, rmethod, g.cell(0).Plus(halfOffset))
	return asm.Indexed(rlocals, rmethod, 3, -(bytecode.LocalBias+s.Slots()-1)*slotSize)
}

func (g *interpreter) loadLocal(s tosState) {
	r := g.temp(s)
	g.Mov(width(s), r, g.local(s))
	g.push(s, r)
}

func (g *interpreter) storeLocal(s tosState) {
	x := g.pop(s)
	g.Mov(b64, g.local(s), x)
}

func (g *interpreter) incrementLocal(by operand) {
	sum, local := g.own(by, itos), g.local(itos)
	g.Add(b32, sum, local)
	g.Mov(b64, local, sum)
}

func (g *interpreter) leave(s tosState) {
	g.takeResult(s)
	g.popFrame()
}

func (g *interpreter) fault(m thread.Message, a, b operand) label {
	g.expect(callsVM)
	if g.offset == 0 && a == asm.None {
		return g.stubs.sendAtBCP[m]
	}
	return g.Cold(func() {
		g.setOperands(a, b)
		g.moveBCP(g.offset)
		g.Jmp(g.stubs.sendAtBCP[m])
	})
}

func (g *interpreter) slowPath(m thread.Message, a, b operand, _ label) label {
	g.expect(callsVM)
	return g.outOfLine(a, b, g.stubs.sendAtBCP[m])
}

// outOfLine returns a label that jumps to another, with the stack complete and rbcp at the current step.
func (g *interpreter) outOfLine(a, b operand, to label) label {
	if len(g.slots) == 0 && g.offset == 0 && a == asm.None {
		return to
	}
	return g.Cold(func() {
		g.setOperands(a, b)
		g.pushReal(g.slots)
		g.moveBCP(g.offset)
		g.Jmp(to)
	})
}

func (g *interpreter) execute(_ int, _ operand, resume label) label {
	return g.slowPath(thread.MsgExecute, asm.None, asm.None, resume)
}

func (g *interpreter) unresolved() label { return g.slowPath(thread.MsgRewrite, asm.None, asm.None, 0) }

func (g *interpreter) fallback() label {
	return g.outOfLine(asm.None, asm.None, g.stubs.fallback[g.action.Fallback()-bytecode.FastInvokestatic])
}

// The interpreter knows no object, so it has no constants to fold or to keep.

func (g *interpreter) constantField(operand) (vm.Value, bool) { return 0, false }

func (g *interpreter) constantElement(bytecode.BasicType) (vm.Value, bool) { return 0, false }

func (g *interpreter) keep(heap.Ref) {}

func (g *interpreter) String() string { return "Interpreter" }
