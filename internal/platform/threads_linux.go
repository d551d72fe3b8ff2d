package platform

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// wakeSignal is SIGRTMAX - 2, as in HotSpot. Go's runtime catches it and drops it.
const wakeSignal = unix.Signal(62)

// CurrentThread returns the id of the OS thread to which the calling goroutine is locked.
func CurrentThread() int32 { return int32(unix.Gettid()) }

// Interrupt makes the system call that an OS thread is waiting in, if any, fail with EINTR.
func Interrupt(thread int32) {
	stopRestarting()
	_ = unix.Tgkill(unix.Getpid(), int(thread), wakeSignal) // it fails only for a thread that has ended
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
	if action.flags&saRestart != 0 {
		action.flags &^= saRestart
		_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(wakeSignal), uintptr(unsafe.Pointer(&action)), 0, maskSize, 0, 0)
	}
}
