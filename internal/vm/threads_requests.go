package vm

import (
	"errors"
	"io"
	"sync/atomic"
	"time"

	"jvm.example/jvm/internal/heap"
)

// requests is what other goroutines have asked of a thread. It looks at them when it ticks, and after each wait.
type requests struct {
	cancelled atomic.Pointer[Cancellation]
	stopWith  atomic.Uint32 // a Throwable, which is pinned, to throw once
	suspended atomic.Bool
	aborting  atomic.Bool  // it is to give up all waiting
	osThread  atomic.Int32 // on which it is making an Interruptible call, or 0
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
	if c := t.cancelled.Load(); c != nil {
		if err := c.due(); err != nil {
			return err
		}
	}
	if t.stopWith.Load() == 0 {
		return nil
	}
	throwable := heap.Ref(t.stopWith.Swap(0))
	defer t.Unpin(throwable)
	return t.Thrown(throwable)
}

// Stop throws an object in a java.lang.Thread, as JDK 17's Thread.stop does, and interrupts it.
// One that has not been started will run nothing.
func (t *Thread) Stop(object, throwable heap.Ref) error {
	if object == t.Carrier {
		return t.Thrown(throwable)
	}
	t.StopWorld(func() {
		if target := t.ThreadOf(object); target == nil {
			threadStillborn.Set(t, object, true)
		} else if target.stopWith.Load() == 0 {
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
			t.abort(true)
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

// closePatience is how long Close waits for threads. One that is in the host's own code may never come back.
const closePatience = 5 * time.Second

var errThreadsLeft = errors.New("a thread of the VM is still in a Go function or a system call; the VM will be freed when that returns")

// Close halts the VM, and frees all that it has once every thread has detached. If some take long, it leaves
// that to the last of them, and says so.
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
		return errThreadsLeft
	}
}

// releaseIfDue needs threadsMu.
func (vm *VM) releaseIfDue() {
	if !vm.closing || vm.attached > 0 {
		return
	}
	err := errors.Join(vm.Host.release(), closeIfCloser(vm.Engine))
	for _, library := range vm.Libraries {
		err = errors.Join(err, closeIfCloser(library))
	}
	vm.released <- errors.Join(err, vm.Registry.Close(), vm.world.Close(), vm.Release(reservation(vm.MaxHeap)))
}

// closeIfCloser closes an engine or a library that holds memory outside Go's heap.
func closeIfCloser[T any](part T) error {
	if closer, ok := any(part).(io.Closer); ok {
		return closer.Close()
	}
	return nil
}
