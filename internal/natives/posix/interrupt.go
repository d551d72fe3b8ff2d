//go:build linux

package posix

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// Interrupter lets one thread break another out of a system call, which is how the library closes a channel
// that is in use. As in HotSpot it sends a signal, because no poll can stand in for waiting on a file lock or
// for a long write to a pipe. A goroutine has no fixed OS thread, so a Java thread is named by a token, and is
// pinned to an OS thread only for the length of the call.
//
// A signal that comes just before the call is lost, in HotSpot too. The library allows for that: it first
// replaces the descriptor with one that never blocks, or it signals until the thread has left.
type Interrupter struct {
	prepare sync.Once
	pages   [(thread.LockOwnerMask + 1) / pageLength]atomic.Pointer[page]
}

// page holds, for each token, the id of the OS thread on which it is making a call, or 0.
type page [pageLength]atomic.Int32

const (
	pageLength = 1 << 13
	wakeSignal = unix.Signal(62) // SIGRTMAX - 2, which Go's runtime catches and drops
)

// Token returns the number that names a thread while it lives. It is positive.
func Token(t *vm.Thread) int64 { return int64(t.Owner) + 1 }

func (in *Interrupter) slot(token int64) *atomic.Int32 {
	p := &in.pages[token/pageLength]
	if p.Load() == nil {
		p.CompareAndSwap(nil, new(page))
	}
	return &p.Load()[token%pageLength]
}

// Call makes a system call that may block for ever. It fails with EINTR if Interrupt, or any other signal, ends it.
func (in *Interrupter) Call(t *vm.Thread, call func() (int, error)) (result int, err error) {
	token := Token(t)
	t.Blocking(func() { result, err = in.pinned(token, call) })
	return result, err
}

func (in *Interrupter) pinned(token int64, call func() (int, error)) (int, error) {
	slot := in.slot(token)
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	slot.Store(int32(unix.Gettid()))
	defer slot.Store(0)
	return call()
}

// Interrupt ends the Call that the thread with the given token is in, if it is in one.
func (in *Interrupter) Interrupt(token int64) error {
	if token <= 0 || token > thread.LockOwnerMask {
		return unix.ESRCH
	}
	tid := in.slot(token).Load()
	if tid == 0 {
		return nil
	}
	in.prepare.Do(stopRestarting)
	if err := unix.Tgkill(unix.Getpid(), int(tid), wakeSignal); err != unix.ESRCH {
		return err
	}
	return nil
}

// stopRestarting is siginterrupt(3) for wakeSignal: Go's handler stays, but the kernel no longer restarts the call.
func stopRestarting() {
	const saRestart, maskSize = 0x10000000, 8
	var action struct {
		handler, flags uintptr
		rest           [2]uintptr
	}
	// Neither call can fail: the signal and the addresses are valid.
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(wakeSignal), 0, uintptr(unsafe.Pointer(&action)), maskSize, 0, 0)
	action.flags &^= saRestart
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(wakeSignal), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
}
