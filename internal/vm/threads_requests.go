package vm

import (
	"errors"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
)

// requests is what other goroutines have asked of a thread. It looks at them when it ticks, and after each wait.
type requests struct {
	cancelled atomic.Pointer[error]
	stopWith  atomic.Uint32 // a Throwable, which is pinned, to throw once
	suspended atomic.Bool
}

// tick runs when an engine has used up its budget. Being Go code, it also lets Go's scheduler preempt
// the goroutine. An error is thrown in the top frame.
func (t *Thread) tick() error {
	t.Poll()
	return t.Requested()
}

// Requested returns the error that the thread has been asked to throw, if any: the VM has halted, or the thread has
// been cancelled or stopped. Any wait of the thread may end early for that, so it is due after each.
func (t *Thread) Requested() error {
	if t.suspended.Load() {
		t.Await(func() bool { return !t.suspended.Load() })
	}
	if err := t.Exited(); err != nil {
		return err
	}
	if err := t.cancelled.Load(); err != nil {
		return *err
	}
	if t.stopWith.Load() == 0 {
		return nil
	}
	throwable := heap.Ref(t.stopWith.Swap(0))
	defer t.Unpin(throwable)
	return t.Thrown(throwable)
}

// Cancel throws err in the thread at every tick and wait, until nil withdraws it. Any goroutine may call it.
func (t *Thread) Cancel(err error) {
	t.threadsMu.Lock()
	defer t.threadsMu.Unlock()
	if err == nil {
		t.cancelled.Store(nil)
	} else {
		t.cancelled.Store(&err)
	}
	t.SetAborting(err != nil || t.Exited() != nil)
}

// Stop throws an object in a java.lang.Thread, as JDK 17's Thread.stop does, and interrupts it.
func (t *Thread) Stop(object, throwable heap.Ref) error {
	if object == t.Carrier {
		return t.Thrown(throwable)
	}
	t.StopWorld(func() {
		if target := t.ThreadOf(object); target != nil && target.stopWith.Load() == 0 {
			t.Pin(throwable)
			target.stopWith.Store(uint32(throwable))
			threadInterrupted.Set(t, object, true)
			target.Unpark()
			target.Nudge()
		}
	})
	return nil
}

// Suspend stops or resumes the progress of a java.lang.Thread, as JDK 17's Thread.suspend and resume do.
func (t *Thread) Suspend(object heap.Ref, suspended bool) error {
	t.StopWorld(func() {
		if target := t.ThreadOf(object); target != nil {
			target.suspended.Store(suspended)
			target.Wake()
			target.Nudge()
		}
	})
	return t.Requested()
}

// Halt makes every thread unwind with the *Exit that it returns. The first status stands. Any goroutine may call it.
func (vm *VM) Halt(status int) error {
	vm.threadsMu.Lock()
	defer vm.threadsMu.Unlock()
	if vm.exit.CompareAndSwap(nil, &Exit{status}) {
		close(vm.halted)
		vm.threadsEnded.Broadcast()
		for _, t := range vm.allThreads() {
			t.Nudge()
			t.SetAborting(true)
		}
	}
	return vm.exit.Load()
}

// Halted returns a channel that is closed by Halt.
func (vm *VM) Halted() <-chan struct{} { return vm.halted }

// Exited returns the *Exit of a VM that has halted, or nil.
func (vm *VM) Exited() error {
	if exit := vm.exit.Load(); exit != nil {
		return exit
	}
	return nil
}

// closePatience is how long Close waits for threads. One that is in a system call may never come back.
const closePatience = time.Second

// Close halts the VM, and frees its memory once every thread has detached. If some take long, it leaves that to the last.
func (vm *VM) Close() error {
	_ = vm.Halt(0) // the error is only for a thread to unwind with
	vm.threadsMu.Lock()
	again := vm.closing
	if vm.closing = true; !again {
		vm.releaseIfDue()
	}
	vm.threadsMu.Unlock()
	if again {
		return nil
	}
	select {
	case err := <-vm.released:
		return err
	case <-time.After(closePatience):
		return nil
	}
}

// releaseIfDue needs threadsMu.
func (vm *VM) releaseIfDue() {
	if vm.closing && vm.attached == 0 {
		vm.released <- errors.Join(vm.Registry.Close(), vm.world.Close(), vm.Release(reservation(vm.MaxHeap)))
	}
}
