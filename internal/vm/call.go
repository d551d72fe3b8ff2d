package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
)

// execution is the state of a thread's main loop.
type execution struct {
	// Running is the engine that the thread runs on, or nil for the VM's. It may be changed at any message.
	Running Engine

	returned  bool  // the method called from the top entry frame has ended
	failure   error // and this is what it threw
	nesting   int   // of calls from Go into Java
	messages  int   // since the thread last changed engine, in an Alternation
	making    int   // of exceptions that the VM is constructing
	inReserve bool  // the stack's reserve is open
}

// maxNesting bounds calls from Go into Java, each of which also takes some of the goroutine's stack.
const maxNesting = 20_000

// entryCells is the length of the code that an entry frame runs: a pseudo-invoke, then FastReturnToHost.
const entryCells = 2

// makeEntryMethod makes the method that entry frames run, with code for each state of result.
func (vm *VM) makeEntryMethod() (err error) {
	if vm.entryMethod, err = vm.Allocate(nil, meta.MethodBlockSize); err != nil {
		return err
	}
	if vm.entryCode, err = vm.Allocate(nil, uintptr(bytecode.NumTosStates)*entryCells*bytecode.CellSize); err != nil {
		return err
	}
	for state := range bytecode.NumTosStates {
		cells := heap.SliceAt[bytecode.Cell](vm.Memory, vm.entryBCP(state), entryCells)
		cells[0] = bytecode.MakeCell(bytecode.Nop, uint16(bytecode.MakeCallSite(0, state, 1)))
		cells[1] = bytecode.MakeCell(bytecode.FastReturnToHost, 0)
	}
	return nil
}

func (vm *VM) entryBCP(result bytecode.TosState) heap.Addr {
	return vm.entryCode + heap.Addr(result)*entryCells*bytecode.CellSize
}

// Call runs exactly the method m, whose class must be linked, with one Value for the receiver and for each
// parameter. A reference that it returns or throws is kept as a handle.
func (t *Thread) Call(m *meta.Method, args ...Value) (Value, error) {
	t.sample(t.Message)
	outer, message, result := t.ZeroStack, t.Message, m.Body().Result
	if t.nesting >= maxNesting && !t.inReserve || !t.PushEntry(t.entryMethod, t.entryBCP(result.State()), 2*len(args)) {
		return 0, errStackOverflow
	}
	scope := t.OpenScope()
	t.pushArguments(m, args)
	t.Resume, t.Callee = thread.ResumeCall, m.Addr

	t.nesting++
	for !t.returned {
		t.engine().Run(t)
	}
	t.nesting--

	value, err := Value(*t.SP.Word()), t.failure
	t.ZeroStack, t.Message, t.returned, t.failure = outer, message, false, nil
	t.CloseScope(scope)
	if err != nil {
		if thrown, ok := err.(*Exception); ok {
			t.Keep(thrown.Object)
		}
		return 0, err
	}
	if result == bytecode.TReference {
		t.Keep(value.Ref())
	}
	return value, nil
}

func (t *Thread) engine() Engine {
	if t.Running != nil {
		return t.Running
	}
	return t.Engine
}

func (t *Thread) pushArguments(m *meta.Method, args []Value) {
	if !m.Flags.IsStatic() {
		t.Push(uint64(t.Keep(args[0].Ref())), 1)
		args = args[1:]
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		of := bytecode.TypeOf(parameter)
		if of == bytecode.TReference {
			t.Keep(args[0].Ref())
		}
		t.Push(uint64(args[0]), of.Slots())
		args = args[1:]
	}
}

// Invoke calls m as Java code would: a static method after initialising its class, and an instance method
// by selection on its receiver.
func (t *Thread) Invoke(m *meta.Method, args ...Value) (Value, error) {
	if m.Flags.IsStatic() {
		if err := t.Initialize(m.Class); err != nil {
			return 0, err
		}
		return t.Call(m, args...)
	}
	if args[0].Ref() == heap.Null {
		return 0, ErrNull
	}
	call, err := t.VirtualCall(m.Class, m)
	if err == nil {
		m, err = t.Select(call, t.ClassOf(args[0].Ref()))
	}
	if err != nil {
		return 0, err
	}
	return t.Call(m, args...)
}

// Construct makes an instance with a constructor, and keeps it as a handle.
func (t *Thread) Construct(constructor *meta.Method, args ...Value) (heap.Ref, error) {
	object, err := t.NewObject(constructor.Class)
	if err == nil {
		_, err = t.Call(constructor, append(append(make([]Value, 0, 8), Object(object)), args...)...)
	}
	return object, err
}
