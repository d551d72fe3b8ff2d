package vm

import (
	"context"
	"runtime/debug"
	"sync"
	"sync/atomic"

	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/thread"
)

// Thread is a Java thread, and the way in which Go code reaches the VM. Only its own goroutine may use it.
type Thread struct {
	*thread.Thread
	*VM
	execution
	requests

	// Context is that of the call from the Host that the thread is making, or nil.
	Context context.Context

	role role // guarded by VM.threadsMu
}

// threadState is the part of a VM that knows its threads.
type threadState struct {
	// Host is the program that embeds the VM, or nil. It is set before the first thread runs.
	Host *Host

	world *thread.World
	byID  thread.Table[Thread]
	pins  pins

	mainGroup heap.Ref
	mainID    int64 // of the first java.lang.Thread

	exit     atomic.Pointer[Exit]
	halted   chan struct{}
	released chan error // receives the outcome of freeing the VM's memory

	threadsMu    sync.Mutex // guards the rest, and changes to byID; never held across anything that blocks
	threadsEnded sync.Cond  // the last threads that keep the VM alive are ending, or it has halted
	attached     int
	closing      bool
	census
}

func reservation(maxHeap int64) uintptr { return gc.Reservation(maxHeap) }

func (vm *VM) startThreads() (err error) {
	vm.halted, vm.released, vm.threadsEnded.L = make(chan struct{}), make(chan error, 1), &vm.threadsMu
	vm.world = thread.NewWorld(vm.Space)
	if vm.world.Heap, err = gc.New(vm.Space, roots{vm}, vm.MaxHeap, vm.GCStress); err == nil {
		vm.world.Heap.SetLog(vm.GCLog)
	}
	return err
}

// Attach makes a thread for the calling goroutine, with no java.lang.Thread yet. A stackSize of 0 means -Xss.
// While the goroutine does anything else that may take long, the thread must be blocking.
func (vm *VM) Attach(stackSize int64) (*Thread, error) {
	t, err := vm.newThread(stackSize)
	if err == nil {
		t.enter()
	}
	return t, err
}

// minStackSize is what a smaller request for a stack is raised to.
const minStackSize = 64 << 10

var errNoThread = meta.Throw(meta.OutOfMemoryError,
	"unable to create native thread: possibly out of memory or process/resource limits reached")

// newThread makes a thread that is blocking.
func (vm *VM) newThread(stackSize int64) (*Thread, error) {
	const maxStackSize = 1 << 40
	if stackSize <= 0 {
		stackSize = vm.StackSize
	}
	vm.threadsMu.Lock()
	defer vm.threadsMu.Unlock()
	if err := vm.Exited(); err != nil {
		return nil, err
	}
	inner, err := vm.world.Add(min(max(stackSize, minStackSize), maxStackSize))
	if err != nil {
		return nil, errNoThread
	}
	t := &Thread{Thread: inner, VM: vm}
	t.Budget = TickBudget
	vm.byID.Set(t.ID(), t)
	vm.attached++
	return t, nil
}

// enter gives a new thread to the calling goroutine.
func (t *Thread) enter() {
	debug.SetPanicOnFault(true)
	t.EndBlocking()
}

// Detach frees a thread from Attach, after End if that is still due.
func (t *Thread) Detach() {
	t.End()
	t.threadsMu.Lock()
	defer t.threadsMu.Unlock()
	t.byID.Set(t.ID(), nil)
	t.Leave()
	t.ended = t.ended.Plus(t.Usage())
	t.attached--
	t.releaseIfDue()
}

// run runs body on a new goroutine, as the whole life of a thread from newThread.
func (t *Thread) run(body func(t *Thread) error) {
	go func() {
		defer t.ReportCrash()
		t.enter()
		if err := body(t); err != nil {
			t.Uncaught(err)
		}
		t.CloseScope(0)
		t.Detach()
	}()
}

// Spawn runs body on a new daemon thread of the system thread group.
func (t *Thread) Spawn(name string, body func(t *Thread) error) error {
	child, err := t.newThread(0)
	if err != nil {
		return err
	}
	child.run(func(t *Thread) error {
		if err := t.adopt(groupParent.Get(t, t.mainGroup), name, true); err != nil {
			return err
		}
		return body(t)
	})
	return nil
}

// AtSafepoint calls f with all threads, while the others are stopped. f must not allocate or call Java.
func (t *Thread) AtSafepoint(f func(threads []*Thread)) {
	t.StopWorld(func() {
		t.threadsMu.Lock()
		threads := t.allThreads()
		t.threadsMu.Unlock()
		f(threads)
	})
}

// allThreads needs threadsMu.
func (vm *VM) allThreads() []*Thread {
	inner := vm.world.Threads(nil)
	threads := make([]*Thread, len(inner))
	for i, t := range inner {
		threads[i] = vm.byID.Get(t.ID())
	}
	return threads
}
