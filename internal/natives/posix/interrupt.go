//go:build linux

package posix

import (
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// The library closes a channel that is in use by breaking its users out of their system calls. An interruption
// that comes just before the call is lost, in HotSpot too. The library allows for that: it first replaces the
// descriptor with one that never blocks, or it interrupts until the thread has left.

// Token returns the number that names a thread while it lives. It is positive.
func Token(t *vm.Thread) int64 { return int64(t.ID()) }

// Interruptible makes a system call that may block for ever. It fails with EINTR if Interrupt, or any signal, ends it.
func Interruptible(t *vm.Thread, call func() (int, error)) (result int, err error) {
	t.Interruptible(func() { result, err = call() })
	return result, err
}

// Interrupt ends the Interruptible call that the thread with the given token is in, if it is in one.
func Interrupt(t *vm.Thread, token int64) {
	if token > 0 && token <= thread.LockOwnerMask>>1 {
		t.InterruptCall(uint32(token))
	}
}
