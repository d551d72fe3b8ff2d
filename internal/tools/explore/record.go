// Package explore records the start of a run, and writes it as one HTML page on which a reader can step
// forwards and backwards. It is a client of the Step hook, and has package explain supply the engines' code.
package explore

import (
	"maps"
	"sync"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// The limits of a recording. A browser has to hold all of it.
const (
	DefaultLimit = 10_000
	MaxLimit     = 100_000
	maxWords     = 4 << 20 // in all frames together
)

// Options say what to record.
type Options struct {
	Title      string
	Methods    []string // patterns, as inspect.NewFilter takes them
	Limit      int      // of steps, at which the program is ended
	SourcePath []string // folders
}

// Recorder records one VM's run.
type Recorder struct {
	options Options
	filter  *inspect.Filter
	objects inspect.Objects

	mu      sync.Mutex // guards the rest. Whoever holds it waits for no other thread.
	run     Run
	closed  bool
	words   int
	methods map[*meta.Method]*recorded
	slow    map[cell]bool // those that have run, and had not been rewritten when last seen
	latest  map[zerostack.InterpreterFrame]int

	sourceIndex interner[sourceName]
	wordIndex   interner[Word]
	threadIndex interner[string]
	frameIndex  interner[string]
}

// recorded is what is known of a method beside its Method.
type recorded struct {
	*Method
	index int
	at    map[int]int // the index of each instruction, by bci
}

type cell struct {
	method *meta.Method
	bci    int
}

// interner numbers values in the order in which they first come.
type interner[T comparable] struct {
	values []T
	index  map[T]int
}

func (in *interner[T]) add(value T) (index int, fresh bool) {
	if index, known := in.index[value]; known {
		return index, false
	}
	if in.index == nil {
		in.index = map[T]int{}
	}
	in.index[value], in.values = len(in.values), append(in.values, value)
	return len(in.values) - 1, true
}

// New returns a recorder.
func New(options Options) *Recorder {
	return &Recorder{
		options: options, filter: inspect.NewFilter(options.Methods...), run: Run{Title: options.Title},
		methods: map[*meta.Method]*recorded{}, slow: map[cell]bool{}, latest: map[zerostack.InterpreterFrame]int{},
	}
}

// Watch returns what the VM has to be given.
func (r *Recorder) Watch() vm.Watch { return vm.Watch{Step: r.step, Swept: r.objects.Swept} }

func (r *Recorder) step(t *vm.Thread) error {
	if top := inspect.Top(t); !r.filter.Selects(top.Method) || r.record(t, top) {
		return nil
	}
	return t.Halt(0)
}

// record reports whether the program is to go on.
func (r *Recorder) record(t *vm.Thread, top zerostack.Activation) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.closed {
		return false
	}
	if len(r.run.Steps) == r.options.Limit || r.words > maxWords {
		r.run.Cut, r.closed = true, true
		return false
	}
	var step Step
	if r.run.Engine = "zero"; t.Code != nil {
		r.run.Engine = "template"
		if t.Running == nil { // and not moved to the other engine
			step.State = bytecode.TosState(t.A).String()
		}
	}
	r.noteRewriting(t, top)
	step.Thread, _ = r.threadIndex.add(inspect.ThreadName(t))
	step.Frame = r.javaFrame(t, top)
	r.latest[top.Frame], r.run.Steps = step.Frame, append(r.run.Steps, step)
	return true
}

func (r *Recorder) method(t *vm.Thread, m *meta.Method) *recorded {
	if known := r.methods[m]; known != nil {
		return known
	}
	t.Pin(m.Class.Mirror) // its cells are read again later
	file, code := m.Class.File, m.Body().Code
	rec := &recorded{index: len(r.run.Methods), at: map[int]int{}, Method: &Method{
		Name: inspect.SimpleName(m.Class.Name) + "." + inspect.Symbol(m.Name), Descriptor: inspect.Symbol(m.Descriptor),
		Arguments: m.ArgumentSlots(), MaxStack: code.MaxStack,
	}}
	rec.Source, _ = r.sourceIndex.add(sourceName{meta.PackageName(m.Class.Name), file.SourceFile()})
	for bci := 0; bci < len(code.Bytecode); bci += bytecode.Length(code.Bytecode, bci) {
		in := bytecode.Decode(code.Bytecode, bci)
		rec.at[bci] = len(rec.Instructions)
		rec.Instructions = append(rec.Instructions, Instruction{
			BCI: bci, Line: file.Line(code, bci), Text: inspect.Instruction(m, in), Op: int(in.Op), Form: int(t.Cells(m)[bci].Op()),
		})
	}
	r.methods[m], r.run.Methods = rec, append(r.run.Methods, rec.Method)
	return rec
}

// noteRewriting looks for the cells that have changed since the last step. Only a slow one that has run changes any.
func (r *Recorder) noteRewriting(t *vm.Thread, top zerostack.Activation) {
	maps.DeleteFunc(r.slow, func(c cell, _ bool) bool {
		cells, instructions := t.Cells(c.method), r.methods[c.method].Instructions
		if cells[c.bci].Op().IsSlow() {
			return false
		}
		for i := range instructions {
			if in := &instructions[i]; in.Form != int(cells[in.BCI].Op()) {
				in.Form, in.Rewritten = int(cells[in.BCI].Op()), len(r.run.Steps)
			}
		}
		return true
	})
	if r.method(t, top.Method); t.Cells(top.Method)[top.BCI].Op().IsSlow() {
		r.slow[cell{top.Method, top.BCI}] = true
	}
}
