// Package amd64 is the template engine: an interpreter that is generated as machine code when the VM starts,
// and a stitcher that joins the same templates into straight code for hot methods.
//
// The files named for a family of instructions (constants.go, arithmetic.go, invoke.go and so on) hold the
// templates, and table.go lists them. The interpreter*.go and stitch*.go files are their two users.
// The package imports vm and what lies below it, and never the zero engine.
package amd64

import (
	"fmt"
	"io"
	"runtime"
	"sync"

	"golang.org/x/sys/cpu"

	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// DefaultThreshold is how many calls and backward branches make a method hot.
const DefaultThreshold = 200

// Options are the engine's switches. None of them can change what a program does.
type Options struct {
	Stitch     bool // stitch hot methods
	Background bool // and do that on another goroutine
	Baseline   bool // use no instruction beyond SSE2
	// PerfMap, if set, gets a line for each piece of code, in the format in which Linux perf reads symbols.
	PerfMap io.Writer
}

// features are the optional instructions that templates may use.
type features struct{ bmi2, popcnt, sse41 bool }

func detectFeatures() features {
	return features{bmi2: cpu.X86.HasBMI2, popcnt: cpu.X86.HasPOPCNT, sse41: cpu.X86.HasSSE41}
}

// Features returns the names of the CPU features that the engine uses on this machine.
func Features() []string {
	names, f := []string{"SSE2"}, detectFeatures()
	if f.sse41 {
		names = append(names, "SSE4.1")
	}
	if f.popcnt {
		names = append(names, "POPCNT")
	}
	if f.bmi2 {
		names = append(names, "BMI2")
	}
	return names
}

// Supported returns why the engine cannot run on this processor, or nil if it can.
func Supported() error {
	if runtime.GOARCH != "amd64" || !cpu.X86.HasSSE2 {
		return fmt.Errorf("the template engine needs an amd64 processor, and this one is %s", runtime.GOARCH)
	}
	return nil
}

// Engine is the template engine of one VM. It is that VM's vm.Code too.
type Engine struct {
	vm            *vm.VM
	features      features
	stitching     bool
	perfMap       io.Writer
	cache         *codeCache
	tables        dispatchTables
	stubs         shared[int]
	generated     sync.Once
	firstStitched int // the offset at which the interpreter ends
	hot           hotMethods
	backlog       *backlog // nil where each thread does its own stitching
}

// New makes the engine for a VM that has no classes yet. It fails where the system refuses executable memory.
func New(v *vm.VM, options Options) (*Engine, error) {
	if err := Supported(); err != nil {
		return nil, err
	}
	tables, err := v.Allocate(nil, uintptr(numTables*tableSize))
	if err != nil {
		return nil, err
	}
	cache, err := newCodeCache(codeCacheSize)
	if err != nil {
		return nil, err
	}
	e := &Engine{vm: v, stitching: options.Stitch && v.Step == nil, perfMap: options.PerfMap, cache: cache, tables: dispatchTables(tables)}
	if options.Background {
		e.backlog = &backlog{}
	}
	if !options.Baseline {
		e.features = detectFeatures()
	}
	v.Code, v.UnpreparedEntry = e, cache.address(0)
	return e, nil
}

func (e *Engine) String() string { return "template" }

// Close frees the generated code. No thread of the VM may be left.
func (e *Engine) Close() error { return e.cache.close() }

// Generate generates the interpreter. That needs the layout of some classes, so it comes after the VM's Genesis.
func (e *Engine) Generate(t *vm.Thread) {
	e.generated.Do(func() {
		if err := e.generateInterpreter(t); err != nil {
			panic(err)
		}
	})
}

// Run runs a thread's top frame.
func (e *Engine) Run(t *vm.Thread) {
	e.Generate(t)
	callStub(e.cache.address(e.stubs.enter), t.Block, t)
}

func (e *Engine) newTemplates(m mode, pool registerSet) *templates {
	return &templates{mode: m, vm: e.vm, features: e.features, table: theTable(), pool: pool}
}

// name tells the perf map, if there is one, what a piece of code is.
func (e *Engine) name(code extent, name fmt.Stringer) {
	if e.perfMap != nil {
		_, _ = fmt.Fprintf(e.perfMap, "%x %x %v\n", e.cache.address(code.start), code.end-code.start, name) // only a diagnostic
	}
}

// Entry returns the code that enters a method that has just been prepared.
func (e *Engine) Entry(m *meta.Method) uintptr {
	if m.Kind == meta.Native && !e.vm.NoIntrinsics && m.Class.Loader == e.vm.BootLoader() {
		for i, l := range leaves() {
			if l.method == m.Name && l.class == m.Class.Name {
				return e.cache.address(e.stubs.leaves[i])
			}
		}
	}
	return e.cache.address(e.stubs.entries[m.Kind])
}

// Stitches reports whether hot methods get code of their own.
func (e *Engine) Stitches() bool { return e.stitching }

// Entries returns the interpreter's entry for each kind of method.
func (e *Engine) Entries(t *vm.Thread) (entries [meta.Native + 1]uintptr) {
	e.Generate(t)
	for kind, offset := range e.stubs.entries {
		entries[kind] = e.cache.address(offset)
	}
	return entries
}

// ReturnEntry returns the code at which any interpreted caller can go on.
func (e *Engine) ReturnEntry() uintptr { return e.cache.address(e.stubs.returnEntry) }
