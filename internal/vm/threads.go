package vm

import (
	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/thread"
)

// Thread is a Java thread, and the way in which Go code reaches the VM. Only its own goroutine may use it.
type Thread struct {
	*thread.Thread
	*VM
	execution
}

type threadState struct{}

func reservation(maxHeap int64) uintptr { panic("not written") }

func (vm *VM) startThreads() error { panic("not written") }

// Attach makes a thread for the calling goroutine, with no java.lang.Thread yet. A stackSize of 0 means -Xss.
func (vm *VM) Attach(stackSize int64) (*Thread, error) { panic("not written") }

// tick runs when an engine has used up its budget: it polls for a safepoint and lets other goroutines run.
// An error is thrown in the top frame.
func (t *Thread) tick() error { panic("not written") }

// AdoptMain makes the system and main thread groups, and the java.lang.Thread of the first thread.
func (t *Thread) AdoptMain() error { panic("not written") }

// Adopt makes a java.lang.Thread, in the main group, for a thread from Attach.
func (t *Thread) Adopt(name string, daemon bool) error { panic("not written") }

// Uncaught hands an exception to the thread's handler for uncaught ones.
func (t *Thread) Uncaught(err error) { panic("not written") }

// End ends the thread's java.lang.Thread. The thread may Adopt another.
func (t *Thread) End() { panic("not written") }

// Detach frees a thread from Attach, after End if that is still due.
func (t *Thread) Detach() { panic("not written") }

// AwaitNonDaemons waits until no other thread keeps the VM alive. It fails only with an *Exit.
func (t *Thread) AwaitNonDaemons() error { panic("not written") }

// Halt makes every thread unwind with the *Exit that it returns. The first status stands.
func (vm *VM) Halt(status int) error { panic("not written") }

// Halted returns a channel that is closed by Halt.
func (vm *VM) Halted() <-chan struct{} { panic("not written") }

// Exited returns the *Exit of a VM that has halted, or nil.
func (vm *VM) Exited() error { panic("not written") }

// Close halts the VM, and frees its memory once every thread has detached.
func (vm *VM) Close() error { panic("not written") }

// Cancel throws err in the thread at its next tick or wait. Any goroutine may call it; nil withdraws it.
func (t *Thread) Cancel(err error) { panic("not written") }

// Pin makes an object a root until as many calls of Unpin.
func (vm *VM) Pin(object heap.Ref) { panic("not written") }

// Unpin undoes one Pin.
func (vm *VM) Unpin(object heap.Ref) { panic("not written") }

// HeapStats describes the heap.
func (vm *VM) HeapStats() gc.Stats { panic("not written") }

// Collect runs a full collection.
func (t *Thread) Collect() { panic("not written") }

// AtSafepoint calls f with all threads, while the others are stopped. f must not allocate or call Java.
func (t *Thread) AtSafepoint(f func(threads []*Thread)) { panic("not written") }

// ThreadOf returns the thread that runs a java.lang.Thread, or nil. Any goroutine may call it.
func (vm *VM) ThreadOf(object heap.Ref) *Thread { panic("not written") }

// Describe returns what a thread is doing. The thread is the caller, or is stopped.
func (t *Thread) Describe(other *Thread) ThreadInfo { panic("not written") }

// ThreadCounts returns how many platform threads are alive, are daemons, were ever alive at once, and were started.
func (vm *VM) ThreadCounts() (live, daemons, peak int, started int64) { panic("not written") }

// ResetPeakThreads sets the peak of ThreadCounts to the present count.
func (vm *VM) ResetPeakThreads() { panic("not written") }

// NoteMetadata counts bytes taken by classes that can be unloaded, towards the next full collection.
func (vm *VM) NoteMetadata(bytes int) { panic("not written") }

// ThreadInfo is what a thread was doing at one moment.
type ThreadInfo struct {
	Object    heap.Ref // the java.lang.Thread
	ID        int64
	Name      string
	Priority  int32
	Daemon    bool
	Virtual   bool
	Status    int32      // the value of threadStatus
	Frames    []Position // from the top down, without hidden ones
	Locks     []HeldLock
	BlockedOn heap.Ref // the object that it is entering, waiting on or parked for
	Owner     heap.Ref // the java.lang.Thread that holds BlockedOn

	BlockedCount, WaitedCount int64
}

// HeldLock is a monitor that a thread has entered.
type HeldLock struct {
	Object heap.Ref
	Depth  int // the index in Frames of the frame that entered it, or -1
}
