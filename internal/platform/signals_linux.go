package platform

import (
	ossignal "os/signal"
	"unsafe"

	"golang.org/x/sys/unix"
)

// signalAction is the kernel's struct sigaction.
type signalAction struct {
	handler, flags uintptr
	rest           [2]uintptr
}

// sigaction cannot fail with a valid signal. Either pointer may be nil.
func sigaction(signal unix.Signal, action, previous *signalAction) {
	const maskSize = 8
	_, _, _ = unix.RawSyscall6(unix.SYS_RT_SIGACTION, uintptr(signal), uintptr(unsafe.Pointer(action)), uintptr(unsafe.Pointer(previous)), maskSize, 0, 0)
}

// RestoreDefault gives a signal the system's default action. signal.Reset does not: it leaves a signal ignored,
// or with Go's handler, which drops most of them.
func RestoreDefault(signal unix.Signal) {
	const byDefault, ignored = 0, 1 // SIG_DFL and SIG_IGN
	// Only this makes Go give up its handler, and so put it back at the next Notify. Go keeps those that it needs.
	ossignal.Ignore(signal)
	var action signalAction
	if sigaction(signal, nil, &action); action.handler == ignored {
		sigaction(signal, &signalAction{handler: byDefault}, nil)
	}
}

// InterceptFaults puts machine code in the place of Go's handler for the signals of a bad instruction, for good.
// It gets the address of that code from generate, to which it gives that of Go's handler.
func InterceptFaults(generate func(previous uintptr) uintptr) {
	var action signalAction
	sigaction(unix.SIGSEGV, nil, &action) // Go has one action for all of them
	action.handler = generate(action.handler)
	for _, signal := range [...]unix.Signal{unix.SIGSEGV, unix.SIGBUS, unix.SIGILL, unix.SIGFPE, unix.SIGTRAP} {
		sigaction(signal, &action, nil)
	}
}
