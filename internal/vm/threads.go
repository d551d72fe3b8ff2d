package vm

import "jvm.example/jvm/internal/thread"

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
