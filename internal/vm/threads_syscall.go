package vm

import (
	"context"
	"runtime"
	"time"

	"jvm.example/jvm/internal/platform"
)

// One thread breaks another out of a system call with a signal, as in HotSpot, because no poll can stand in for
// waiting on a file lock or for a long write to a pipe. A goroutine has no fixed OS thread to send that to,
// so it is locked to one for the length of the call.

// Interruptible is Blocking for a system call that InterruptCall can end with EINTR, and that aborting does.
func (t *Thread) Interruptible(call func()) {
	t.BeginBlocking()
	runtime.LockOSThread()
	t.osThread.Store(platform.CurrentThread())
	if t.aborting.Load() {
		go t.keepInterrupting()
	}
	call()
	t.osThread.Store(0)
	runtime.UnlockOSThread()
	t.EndBlocking()
}

// SystemCall is Blocking for any other system call. That has to be interruptible only where the process outlives the VM.
func (t *Thread) SystemCall(call func()) {
	if t.Host == nil {
		t.Blocking(call)
	} else {
		t.Interruptible(call)
	}
}

// InterruptCall ends the Interruptible call that the thread with the given ID is in, if it is in one.
// It is lost if it comes just before the call.
func (vm *VM) InterruptCall(id uint32) {
	if t := vm.byID.Get(id); t != nil {
		t.interruptCall()
	}
}

func (t *Thread) interruptCall() bool {
	id := t.osThread.Load()
	if id != 0 {
		platform.Interrupt(id)
	}
	return id != 0
}

// keepInterrupting goes on for as long as the call does, since any one signal may come too early.
func (t *Thread) keepInterrupting() {
	for pause := 50 * time.Microsecond; t.aborting.Load() && t.interruptCall(); pause = min(2*pause, time.Second) {
		time.Sleep(pause)
	}
}

// Aborting reports whether the thread is to give up all waiting, so that a call that was interrupted is not to be made again.
func (t *Thread) Aborting() bool { return t.aborting.Load() }

// UntilAborting returns a context for a wait in Go's own library, which no signal ends.
func (t *Thread) UntilAborting() (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(context.Background())
	if t.Host != nil {
		go func() {
			defer cancel()
			for ctx.Err() == nil && !t.Aborting() {
				time.Sleep(cancelPeriod)
			}
		}()
	}
	return ctx, cancel
}

// abort says whether the thread is to give up all waiting, which it always is in a VM that has halted. It needs threadsMu.
func (t *Thread) abort(aborting bool) {
	aborting = aborting || t.Exited() != nil
	if t.aborting.Swap(aborting) == aborting {
		return
	}
	t.SetAborting(aborting)
	if aborting && t.osThread.Load() != 0 {
		go t.keepInterrupting()
	}
}
