package platform

import (
	"math"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// Supported returns why no VM can run on this operating system, or nil if one can.
func Supported() error { return nil }

// Name returns the name and the release of the operating system.
func Name() (name, release string, err error) {
	var system unix.Utsname
	err = unix.Uname(&system)
	return unix.ByteSliceToString(system.Sysname[:]), unix.ByteSliceToString(system.Release[:]), err
}

// WorkingDirectory returns that of the process, without the symbolic links that os.Getwd may take from $PWD.
func WorkingDirectory() (string, error) { return unix.Getwd() }

// IsTerminal reports whether a file descriptor is that of a terminal.
func IsTerminal(fd int) bool {
	_, err := unix.IoctlGetTermios(fd, unix.TCGETS)
	return err == nil
}

// Machine returns the resources of the whole machine, whatever a container allows.
func Machine() (Resources, error) {
	var info unix.Sysinfo_t
	err := unix.Sysinfo(&info)
	unit := int64(info.Unit)
	r := Resources{
		Memory: int64(info.Totalram) * unit, FreeMemory: int64(info.Freeram) * unit,
		Swap: int64(info.Totalswap) * unit, FreeSwap: int64(info.Freeswap) * unit,
	}
	for i, load := range info.Loads {
		r.Load[i] = float64(load) / (1 << unix.SI_LOAD_SHIFT)
	}
	return r, err
}

// MaxOpenFiles returns how many file descriptors the process may have.
func MaxOpenFiles() (int64, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	return int64(limit.Cur), err
}

// MaxTasks returns how many threads and processes the user may have. Root may have any number.
func MaxTasks() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_NPROC, &limit) != nil || unix.Getuid() == 0 {
		return math.MaxInt64
	}
	return int64(min(limit.Cur, math.MaxInt64))
}

// ProcessTime returns the CPU time that the process has used, in its own code and in the system's.
func ProcessTime() (user, system time.Duration) {
	var usage unix.Rusage
	_ = unix.Getrusage(unix.RUSAGE_SELF, &usage) // it fails only for a bad argument
	return time.Duration(usage.Utime.Nano()), time.Duration(usage.Stime.Nano())
}

// SignalNamed returns the signal with a name such as "TERM", or 0.
func SignalNamed(name string) syscall.Signal {
	switch name { // the second names, which Go's table leaves out
	case "CLD":
		return unix.SIGCHLD
	case "POLL":
		return unix.SIGIO
	}
	return unix.SignalNum("SIG" + name)
}

// IsReserved reports whether a signal belongs to the system or to Go's runtime, so that no program may handle it.
func IsReserved(signal syscall.Signal) bool {
	switch signal {
	case unix.SIGKILL, unix.SIGSTOP, unix.SIGSEGV, unix.SIGBUS, unix.SIGFPE, unix.SIGILL, unix.SIGURG:
		return true
	}
	return false
}

// Raise sends a signal to this process.
func Raise(signal syscall.Signal) error { return unix.Kill(os.Getpid(), signal) }
