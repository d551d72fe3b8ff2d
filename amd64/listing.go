package amd64

import (
	_ "embed" // for CallStubSource
	"fmt"

	"jvm.example/jvm/amd64/asm"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// The listing*.go files show the teaching tools what the engine generates. They run its generators once more,
// into plain memory, so they work on any processor. They leave out the optional instructions, which x86asm lacks.

// CallStubSource is the half of the call stub that is written by hand.
//
//go:embed callstub_amd64.s
var CallStubSource string

// Listing is some generated code, disassembled.
type Listing struct {
	Hot, Cold []Line // in line, and out of line
}

// Line is an instruction.
type Line struct {
	Notes    []string // say what the code from here on is for
	Labels   []string
	Mnemonic string
	Operands string
}

// Template describes the code of one form.
type Template struct {
	In, Out    bytecode.TosState
	Dispatches bool // by itself, so that Out means nothing
	Flags      []string
	Size       int // in bytes, in line
	ColdSize   int
}

// Stub is a piece of the interpreter that is no template.
type Stub uint8

// The stubs that can be listed.
const (
	MethodEntry Stub = iota
	SynchronizedEntry
	NativeEntry
	Enter
	Exit
	BackwardBranch
)

// InterpreterCode is a copy of the template interpreter, to be read and not run.
type InterpreterCode struct {
	disassembler
	assembler *asm.Assembler
	forms     []formCode
	stubs     [BackwardBranch + 1]piece
}

type formCode struct {
	Template
	piece
}

// piece is a stretch of what an assembler has been given.
type piece struct {
	from, to asm.Mark
	labels   []namedLabel
	notes    []namedLabel
	isEntry  bool // it starts with a method in rmethod
}

type namedLabel struct {
	label label
	name  string
}

// observed returns a copy of the template table that calls before and after around each template.
func observed(before, after func()) *templateTable {
	table := *theTable()
	for action, row := range table {
		table[action].generate = func(t *templates) {
			before()
			row.generate(t)
			after()
		}
	}
	return &table
}

// ListInterpreter generates the interpreter for a VM that is past its Genesis, whichever engine that has.
func ListInterpreter(t *vm.Thread) (*InterpreterCode, error) {
	if _, err := t.ArrayOf(t.Primitive(bytecode.TBoolean)); err != nil {
		return nil, err
	}
	e := &Engine{vm: t.VM, tables: heap.MetadataStart}
	g := &interpreter{tables: e.tables, counted: true}
	g.templates = e.newTemplates(g, scratchRegisters)
	c := &InterpreterCode{assembler: &g.Assembler}
	g.generateStubs()
	g.generateMethodEntries()
	for op := range bytecode.Op(bytecode.Forms().Len()) {
		c.forms = append(c.forms, g.listForm(op))
	}
	for _, l := range g.stubs.fallback {
		g.Bind(l)
	}
	g.Ret() // the listing only names where these lead
	stubs := g.stubs
	c.stubs = g.listStubs()

	c.disassembler = newDisassembler(&g.Assembler, 0, interpreterSymbols(t.VM, e.tables))
	c.nameShared(stubs.offsets(&g.Assembler))
	for m, l := range stubs.sendAtBCP {
		c.shared[g.Offset(l)] = fmt.Sprintf("send(%v)", thread.Message(m))
	}
	c.shared[g.Offset(stubs.backwardBranch)], c.shared[g.Offset(stubs.exit)] = "backward_branch", "exit"
	c.shared[g.Offset(stubs.fallback[0])] = "real_call"
	return c, nil
}

func (g *interpreter) listForm(op bytecode.Op) (f formCode) {
	steps := bytecode.Forms().Steps(op)
	if len(steps) == 1 && steps[0].Length == 0 {
		return formCode{Template{Dispatches: true}, piece{from: g.Mark(), to: g.Mark()}} // never in a cell
	}
	table, last := g.table, label(0)
	g.table = observed(func() {
		if len(g.steps) == len(steps) {
			f.notes = nil // the generator may start a form anew
		}
		if len(steps) > 1 {
			f.notes = append(f.notes, namedLabel{g.Here(), g.action.String()})
		}
	}, func() { last = g.Here() })
	f.from = g.Mark()
	entries := g.generateForm(op)
	f.to, g.table = g.Mark(), table

	for s, entry := range entries {
		if entry != g.stubs.spill[s] {
			f.labels = append(f.labels, namedLabel{entry, tosState(s).String()})
		}
	}
	// A form may choose to start with a value cached where its first step does not. It then has no entry for the others.
	if f.In = g.table[steps[0].Action].in; f.In == vtos && len(f.labels) < len(entries) {
		for f.In = itos; entries[f.In] == g.stubs.spill[f.In]; {
			f.In++
		}
	}
	if f.Dispatches = g.ended; !g.ended {
		f.notes = append(f.notes, namedLabel{last, "dispatch"})
		if len(g.slots) > 0 {
			f.Out = g.slots[len(g.slots)-1].state
		}
	}
	var flags templateFlags
	for _, step := range steps {
		flags |= g.table[step.Action].flags
	}
	f.Flags = flags.names()
	return f
}

func (f templateFlags) names() (names []string) {
	for _, row := range [...]struct {
		flag templateFlags
		name string
	}{{usesBCP, "usesBCP"}, {dispatches, "dispatches"}, {branches, "branches"}, {callsVM, "callsVM"}} {
		if f&row.flag != 0 {
			names = append(names, row.name)
		}
	}
	return names
}

// listStubs generates each stub once more, between marks.
func (g *interpreter) listStubs() (pieces [BackwardBranch + 1]piece) {
	for stub, generate := range [...]func(){
		MethodEntry:       func() { g.normalEntry(meta.Plain) },
		SynchronizedEntry: func() { g.normalEntry(meta.Synchronized) },
		NativeEntry:       g.nativeEntry,
		Enter:             g.generateEnter,
		Exit:              g.leaveForHost,
		BackwardBranch:    g.generateBackwardBranch,
	} {
		pieces[stub] = piece{from: g.Mark(), isEntry: Stub(stub) <= NativeEntry}
		generate()
		pieces[stub].to = g.Mark()
	}
	return pieces
}

// Template describes a form's code.
func (c *InterpreterCode) Template(op bytecode.Op) Template {
	f := c.forms[op]
	hot, cold := c.assembler.Between(f.from, f.to)
	f.Size = hot.End - hot.Start
	for _, span := range cold {
		f.ColdSize += span.End - span.Start
	}
	return f.Template
}

// Form lists a form's code. Its entries have the names of their states.
func (c *InterpreterCode) Form(op bytecode.Op) Listing { return c.list(c.assembler, c.forms[op].piece) }

// Stub lists a stub.
func (c *InterpreterCode) Stub(s Stub) Listing { return c.list(c.assembler, c.stubs[s]) }

// ListStitched stitches a prepared method as the engine would now, and lists the result. Notes come from describe,
// which is told each instruction, with the depth to which it is inlined. It reports false for a method that is never stitched.
func (e *Engine) ListStitched(t *vm.Thread, m *meta.Method, describe func(m *meta.Method, bci, depth int) string) (Listing, bool) {
	e.hot.mu.Lock()
	defer e.hot.mu.Unlock()
	var number uint32
	if v := e.hot.current(m); v != nil {
		number = v.number
	}
	s, methods := newStitcher(e), map[*meta.Method]bool{m: true}
	var p piece
	s.features, s.table = features{}, observed(func() {
		methods[s.scope.method] = true
		p.notes = append(p.notes, namedLabel{s.Here(), describe(s.scope.method, s.scope.in.BCI, s.scope.depth)})
	}, func() {})
	if !s.stitchMethod(t, m, number) {
		return Listing{}, false
	}
	p.to = s.Mark()
	for _, entry := range s.entries {
		p.labels = append(p.labels, namedLabel{entry.label, fmt.Sprint("from_interpreter_", entry.bci)})
	}
	// The stubs keep their offsets in the code cache, so the copy goes after the last of them.
	at := e.stubs.leaves[len(e.stubs.leaves)-1] + 1<<20
	d := newDisassembler(&s.Assembler, at, stitchedSymbols(e, m, methods))
	d.nameShared(e.stubs)
	return d.list(&s.Assembler, p), true
}

// IsStitched reports whether the engine has put stitched code for a method to use.
func (e *Engine) IsStitched(m *meta.Method) bool { return e.hot.current(m) != nil }

func (d *disassembler) nameShared(stubs shared[int]) {
	for m := range thread.NumMessages {
		d.shared[stubs.send[m]], d.shared[stubs.park[m]] = fmt.Sprintf("send(%v)", m), fmt.Sprintf("park(%v)", m)
	}
}
