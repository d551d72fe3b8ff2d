// Package vm is the runtime that both engines share: the main loop, and all that it serves, which is
// rewriting, resolution, initialisation, exceptions and calls between Go and Java.
//
// It imports the packages below it (thread, gc, classload, zerostack, meta, heap), and neither the engines
// nor the natives, for which it declares Engine and Library.
package vm

import (
	"fmt"
	"io"
	"sync"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/meta"
)

// Config is what a VM is made from.
type Config struct {
	JDK       *jdk.JDK
	MaxHeap   int64 // -Xmx, in bytes
	StackSize int64 // -Xss, in bytes
	GCStress  int   // collect at every n-th allocation; 0 for never

	BootClassPath   []string            // -Xbootclasspath/a
	PatchModules    map[string][]string // --patch-module: folders and jars, by module
	EnablePreview   bool
	NoVerify        bool
	NoIntrinsics    bool      // run the library's own code wherever it has any
	NoExplicitGC    bool      // System.gc does nothing
	NoFinalization  bool      // finalize methods are never called
	ClassLog        io.Writer // -verbose:class, or nil
	GCLog           io.Writer // -verbose:gc, or nil
	Stdout, Stderr  io.Writer // for what the VM itself prints
	StitchThreshold int32     // what a method's Counter starts at

	// Room is asked once a VM has more than a few threads.
	Room func() Room

	// Transient, in a VM that is to be saved, reports whether the image will hold a class uninitialised.
	Transient func(*meta.Class) bool

	launch.Tuning

	// Libraries supply the native methods.
	Libraries []Library
	Watch
}

// Watch is how a tool follows a VM. Each function may be nil.
type Watch struct {
	// Step is called before each bytecode, with the thread's frames complete.
	Step func(t *Thread) error
	// Swept is called in each collection, with the world stopped, once it is known which objects have died.
	Swept func(isLive func(heap.Ref) bool)
	// Sampler makes the engines poll for the time that Charge gives to threads. It is set before any Java code runs.
	Sampler Sampler
}

// VM is one Java virtual machine.
type VM struct {
	*meta.Space
	Config
	Offsets Offsets

	// Engine runs new threads.
	Engine Engine
	// Alternate, if it has an engine, makes threads change between that one and Engine.
	Alternate Alternation
	// Code is the VM's machine code, or nil where only the zero engine runs.
	Code Code

	classState
	threadState

	forms       *bytecode.FormTable
	entryMethod heap.Addr
	entryCode   heap.Addr
	rewriting   sync.Mutex // guards stores to cells; never held across anything that blocks
	natives     nativeTable
	names       nameCache
	throwables  throwables
	image       saved // zero unless the VM has started from one
}

// Offsets locates the fields of the library's classes that engines and the runtime read. They are set once
// the classes that the VM needs from the start are loaded, before any Java code runs.
type Offsets struct {
	MirrorClass uint32 // Class.vmclass, injected: the Addr of the class that a mirror stands for
	Referent    uint32 // Reference.referent
	StringValue uint32 // String.value
	StringCoder uint32 // String.coder
	Form        uint32 // MethodHandle.form
	VMEntry     uint32 // LambdaForm.vmentry
	VMTarget    uint32 // MemberName.vmtarget, injected: the Addr of the method
	VMIndex     uint32 // MemberName.vmindex, injected: the offset of a field or of a vtable entry, or a selector
}

// New makes a VM with no classes and no threads. Give it an Engine, then call Attach and Genesis.
func New(config Config) (*VM, error) {
	memory, err := heap.Reserve(reservation(config.MaxHeap))
	if err != nil {
		return nil, err
	}
	vm := &VM{Space: meta.NewSpace(memory), Config: config, forms: bytecode.Forms()}
	for _, step := range []func() error{vm.makeEntryMethod, vm.startClasses, vm.startThreads} {
		if err := step(); err != nil {
			_ = memory.Release(reservation(config.MaxHeap))
			return nil, fmt.Errorf("could not create the Java Virtual Machine: %w", err)
		}
	}
	return vm, nil
}
