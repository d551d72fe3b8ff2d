package platform

import "golang.org/x/sys/unix"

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
	const saRestart = 0x10000000
	var action signalAction
	if sigaction(wakeSignal, nil, &action); action.flags&saRestart != 0 {
		action.flags &^= saRestart
		sigaction(wakeSignal, &action, nil)
	}
}
