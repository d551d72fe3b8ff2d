package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
)

// rewrite answers a slow instruction: it resolves it and writes its fast form. While it is here it also rewrites
// the instructions that follow, as far as that has no side effects, and fuses what it can.
func (t *Thread) rewrite() (resumption, error) {
	m, bci := t.top()
	in := bytecode.Decode(m.Body().Bytecode, bci)
	fast, err := t.fastForm(m, in)
	if err != nil {
		return resumption{}, err
	}

	t.rewriting.Lock()
	defer t.rewriting.Unlock()
	r := rewriter{t, m, t.Cells(m)}
	if fast.waits {
		// This thread is initialising the class. The instruction stays slow, so that other threads wait for that.
		r.writeOperands(in, fast)
		storeCell(&r.cells[bci], bytecode.MakeCell(r.cells[bci].Op(), fast.half))
		return resumption{how: thread.ResumeExecute, op: r.opcode(in, fast)}, nil
	}
	if r.cells[bci].Op().IsSlow() {
		r.rewriteRun(in, fast)
	}
	return t.retry(), nil
}

// retry runs the top frame's instruction again, which is not a new step to a tool that is watching.
func (t *Thread) retry() resumption {
	if t.Step == nil {
		return resumption{}
	}
	return resumption{how: thread.ResumeExecute, op: t.cell().Op()}
}

// RewriteAhead rewrites the slow instruction at bci, and those after it, where that has no side effects.
func (t *Thread) RewriteAhead(m *meta.Method, bci int) {
	t.rewriting.Lock()
	defer t.rewriting.Unlock()
	r := rewriter{t, m, t.Cells(m)}
	if in := bytecode.Decode(m.Body().Bytecode, bci); r.cells[bci].Op().IsSlow() {
		if fast, ok := t.readyForm(m, in); ok {
			r.rewriteRun(in, fast)
		}
	}
}

// rewriter writes the cells of one method. Its thread holds the rewriting lock.
type rewriter struct {
	t     *Thread
	m     *meta.Method
	cells []bytecode.Cell
}

// A slow cell at which a run has stopped notes in its operand how far back the instructions start that may yet
// fuse with it. Anything from maxLookBack up is a CallSite instead.
const maxLookBack = 1 << 8

// rewriteRun writes the fast form of one instruction, and goes on down the straight line after it.
func (r rewriter) rewriteRun(in bytecode.Instruction, fast fastForm) {
	code := r.m.Body().Bytecode
	starts := make([]int, 0, 64)
	if back := int(r.cells[in.BCI].Half()); back < maxLookBack {
		for bci := in.BCI - back; bci < in.BCI; bci += bytecode.Length(code, bci) {
			starts = append(starts, bci)
		}
	}
	r.write(in, fast)
	starts = append(starts, in.BCI)
	for in.Op.Info().Flags&bytecode.NoFallThrough == 0 && in.Next() < len(code) {
		in = bytecode.Decode(code, in.Next())
		cell := r.cells[in.BCI]
		if cell.Op() >= bytecode.NumStandard {
			break
		}
		if cell.Op().IsSlow() {
			fast, ok := r.t.readyForm(r.m, in)
			if !ok {
				if cell.Half() == 0 {
					back := in.BCI - starts[max(0, len(starts)-(bytecode.MaxSteps-1))]
					storeCell(&r.cells[in.BCI], bytecode.MakeCell(cell.Op(), uint16(back)))
				}
				break
			}
			r.write(in, fast)
		}
		starts = append(starts, in.BCI)
	}
	if r.t.Step == nil {
		r.fuse(starts)
	}
}

func (r rewriter) write(in bytecode.Instruction, fast fastForm) {
	r.writeOperands(in, fast)
	storeCell(&r.cells[in.BCI], bytecode.MakeCell(r.opcode(in, fast), fast.half))
}

func (r rewriter) writeOperands(in bytecode.Instruction, fast fastForm) {
	cells := r.cells[in.BCI+1 : in.Next()]
	if in.Op != bytecode.Tableswitch && in.Op != bytecode.Lookupswitch {
		copy(cells, fast.operands[:])
		return
	}
	s := bytecode.DecodeSwitch(r.m.Body().Bytecode, in.BCI)
	cells = append(cells[:0], distance(in, s.Default()), bytecode.Cell(s.Len()))
	for i := range s.Len() {
		if i == 0 || in.Op == bytecode.Lookupswitch {
			cells = append(cells, bytecode.Cell(s.Key(i)))
		}
		cells = append(cells, distance(in, s.Target(i)))
	}
}

func distance(from bytecode.Instruction, target int) bytecode.Cell {
	return bytecode.Cell((target - from.BCI) * bytecode.CellSize)
}

// opcode returns the form of the action that has the instruction's length.
func (r rewriter) opcode(in bytecode.Instruction, fast fastForm) bytecode.Op {
	forms := r.t.forms
	switch {
	case in.Op == bytecode.Tableswitch || in.Op == bytecode.Lookupswitch:
		return fast.action
	case in.Op.Info().Flags&bytecode.Returns == 0:
		return forms.Single(bytecode.Step{Action: fast.action, Length: uint8(in.Length)})
	case r.m.Kind == meta.Synchronized:
		return forms.Fuse([]bytecode.Op{bytecode.FastUnlockMethod, fast.action})
	case r.m.Kind == meta.Monitors:
		return forms.Fuse([]bytecode.Op{bytecode.FastCheckLocks, fast.action})
	}
	return fast.action
}

// fuse gives each of some consecutive instructions the longest fused form that starts there.
func (r rewriter) fuse(starts []int) {
	forms := r.t.forms
	singles := make([]bytecode.Op, 0, 64) // up to the first that can be part of no fused form
	for i, at := 0, starts[0]; i < len(starts); i++ {
		if len(singles) == 0 {
			at = starts[i]
		}
		for len(singles) < bytecode.MaxSteps && at < len(r.cells) {
			step := forms.Steps(r.cells[at].Op())[0]
			if step.Length == 0 || step.Action.IsSlow() {
				break
			}
			singles, at = append(singles, forms.Single(step)), at+int(step.Length)
			if step.Action == bytecode.FastTableswitch || step.Action == bytecode.FastLookupswitch {
				at = len(r.cells)
			}
		}
		if len(singles) > 1 {
			cell := &r.cells[starts[i]]
			storeCell(cell, bytecode.MakeCell(forms.Fuse(singles), cell.Half()))
		}
		singles = singles[min(1, len(singles)):]
	}
}
