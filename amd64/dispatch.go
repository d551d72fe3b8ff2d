package amd64

import (
	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// dispatchTables is where in the metadata the dispatch tables lie. There is one for each state, with the address
// of each form's entry. While a tool watches, those lead to MsgStep instead, so one more table, direct, always
// has the real entries for vtos.
type dispatchTables heap.Addr

const (
	tableShift = 10
	tableSize  = 8 << tableShift // bytes
	direct     = bytecode.NumTosStates
	numTables  = int(direct) + 1
)

// There is an entry for each form.
var _ [1 << tableShift]struct{} = [bytecode.MaxForms]struct{}{}

// entry returns the entry of a table for the opcode in a register.
func (d dispatchTables) entry(s tosState, opcode operand) operand {
	return asm.Indexed(rbase, opcode, 3, int(d)+int(s)*tableSize)
}

func (d dispatchTables) table(m heap.Memory, s tosState) []uintptr {
	return heap.SliceAt[uintptr](m, heap.Addr(int(d)+int(s)*tableSize), bytecode.MaxForms)
}

// generateInterpreter generates the stubs, the method entries and every form, and fills in the dispatch tables.
func (e *Engine) generateInterpreter(t *vm.Thread) error {
	// The template of bastore compares with this class.
	if _, err := t.ArrayOf(t.Primitive(bytecode.TBoolean)); err != nil {
		return err
	}
	g := &interpreter{tables: e.tables, counted: e.stitching}
	g.templates = e.newTemplates(g, scratchRegisters)
	g.generateStubs()
	g.generateMethodEntries()

	forms := bytecode.Forms()
	entries := make([]entryPoints, forms.Len())
	for op := range bytecode.Op(forms.Len()) {
		switch steps := forms.Steps(op); {
		case op > bytecode.IconstM1 && op.IsSlow() && op != bytecode.Checkcast && op != bytecode.Instanceof:
			entries[op] = entries[bytecode.IconstM1] // the slow instructions all do the same
		case len(steps) == 1 && steps[0].Length == 0:
			entries[op] = entries[bytecode.IconstM1] // never in a cell
		default:
			entries[op] = g.generateForm(op)
		}
	}
	for i, l := range g.stubs.fallback {
		g.Bind(l)
		g.Jmp(entries[bytecode.FastInvokestatic+bytecode.Op(i)][vtos])
	}

	code, ok := e.cache.install(&g.Assembler)
	if !ok {
		panic("the interpreter does not fit in the code cache")
	}
	e.name(code, g)
	e.stubs, e.firstStitched = g.stubs.offsets(&g.Assembler), code.end
	for op, points := range entries {
		e.tables.table(t.Memory, direct)[op] = e.cache.address(g.Offset(points[vtos]))
		if t.Step != nil && bytecode.Op(op) != bytecode.FastReturnToHost {
			points = g.stubs.step
		}
		for s, entry := range points {
			e.tables.table(t.Memory, tosState(s))[op] = e.cache.address(g.Offset(entry))
		}
	}
	return nil
}
