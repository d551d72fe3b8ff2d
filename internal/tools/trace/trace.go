// Package trace watches a program's bytecodes, as HotSpot's TraceBytecodes, CountBytecodes, PrintBytecodeHistogram,
// PrintBytecodePairHistogram and StopInterpreterAt do. It is a client of the Step hook, so it serves both engines.
package trace

import (
	"fmt"
	"io"
	"strings"
	"sync"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/tools/inspect"
	"jvm.example/jvm/internal/tools/style"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// Options say what to watch and what to print. Bytecodes are numbered from 1, among those of the selected methods.
type Options struct {
	Methods []string // patterns, as inspect.NewFilter takes them
	Limit   int64    // print no more than this many bytecodes; negative for all
	StopAt  int64    // end the program before this bytecode, and print its frames; 0 for never

	Count, Histogram, Pairs bool // what Close prints

	JSON  bool
	Style style.Style
}

// Step is a bytecode that is about to run.
type Step struct {
	N      int64  `json:"n"`
	Thread string `json:"thread"`
	Depth  int    `json:"depth"` // how many frames of selected methods the thread has
	inspect.Frame
}

// Tracer watches one VM.
type Tracer struct {
	options Options
	filter  *inspect.Filter
	objects inspect.Objects

	mu      sync.Mutex // guards the rest. Whoever holds it waits for no other thread.
	out     printer
	done    bool
	counts  counts
	threads []threadState // by ID, which a thread that ends passes on
}

type threadState struct {
	thread   *vm.Thread
	previous bytecode.Op
	depths   map[zerostack.InterpreterFrame]int
}

// New returns a tracer that prints to w, with one write for each bytecode.
func New(w io.Writer, options Options) *Tracer {
	return &Tracer{options: options, filter: inspect.NewFilter(options.Methods...), out: printer{w: w, Options: options}}
}

// Watch returns what the VM has to be given.
func (tr *Tracer) Watch() vm.Watch { return vm.Watch{Step: tr.step, Swept: tr.objects.Swept} }

func (tr *Tracer) step(t *vm.Thread) error {
	top := inspect.Top(t)
	if !tr.filter.Selects(top.Method) {
		return nil
	}
	if tr.record(t, top) {
		return nil
	}
	return t.Halt(0)
}

// record reports whether the program is to go on.
func (tr *Tracer) record(t *vm.Thread, top zerostack.Activation) bool {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	if tr.done {
		return false
	}
	n := tr.counts.total + 1
	if tr.done = n == tr.options.StopAt; tr.done {
		stop := Stop{N: n, Thread: inspect.ThreadName(t)}
		for a := range t.Walk(t.Space) {
			stop.Frames = append(stop.Frames, tr.objects.Frame(t, a))
		}
		tr.out.stop(stop)
		return false
	}
	state, op := tr.stateOf(t), bytecode.Decode(top.Method.Body().Bytecode, top.BCI).Op
	tr.counts.add(state.previous, op)
	state.previous = op
	if tr.options.Limit < 0 || n <= tr.options.Limit {
		tr.out.step(Step{n, inspect.ThreadName(t), tr.depth(t, state), tr.objects.Frame(t, top)})
	}
	return tr.out.err == nil
}

func (tr *Tracer) stateOf(t *vm.Thread) *threadState {
	for len(tr.threads) <= int(t.ID()) {
		tr.threads = append(tr.threads, threadState{})
	}
	state := &tr.threads[t.ID()]
	if state.thread != t {
		*state = threadState{t, noOpcode, map[zerostack.InterpreterFrame]int{}}
	}
	return state
}

// depth counts the selected frames. It need only find the nearest caller among them, whose own step has noted its depth.
func (tr *Tracer) depth(t *vm.Thread, state *threadState) int {
	depth := 1
	for a := range t.Walk(t.Space) {
		if a.Frame != t.FP && a.BCI != zerostack.NativeBCI && tr.filter.Selects(a.Method) {
			depth += state.depths[a.Frame]
			break
		}
	}
	state.depths[t.FP] = depth
	return depth
}

// Close prints the counts that were asked for, once the VM has ended. It returns the first error in writing,
// or else one for options that asked for what never happened.
func (tr *Tracer) Close() error {
	tr.mu.Lock()
	defer tr.mu.Unlock()
	stopped := tr.done
	tr.done = true
	tr.out.summary(&tr.counts)
	switch {
	case tr.out.err != nil || stopped:
		return tr.out.err
	case tr.counts.total == 0 && len(tr.options.Methods) > 0:
		return fmt.Errorf("no method that matches %s has run", strings.Join(tr.options.Methods, " or "))
	case tr.options.StopAt > 0:
		return fmt.Errorf("there is no bytecode %d to stop at: the program ended after %d", tr.options.StopAt, tr.counts.total)
	}
	return nil
}
