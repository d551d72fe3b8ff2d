//go:build linux

package posix

import (
	"math"
	"unsafe"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Get makes system calls that may block, and makes them again if a signal interrupts them, unless the thread is aborting.
// As in Thread.Blocking, call must not touch references.
func Get[T any](t *vm.Thread, call func() (T, error)) (result T, err error) {
	t.SystemCall(func() {
		for {
			if result, err = call(); err != unix.EINTR || t.Aborting() {
				return
			}
		}
	})
	return result, err
}

// Do is Get for calls that have no result.
func Do(t *vm.Thread, call func() error) error {
	_, err := Get(t, func() (struct{}, error) { return struct{}{}, call() })
	return err
}

// Syscall makes a system call whose arguments are numbers, or addresses outside Go's heap.
func Syscall(trap uintptr, args ...int64) (int, error) {
	var a [6]uintptr
	for i, arg := range args {
		a[i] = uintptr(arg)
	}
	return outcome(unix.Syscall6(trap, a[0], a[1], a[2], a[3], a[4], a[5]))
}

func outcome(result, _ uintptr, errno unix.Errno) (int, error) {
	if errno != 0 {
		return -1, errno
	}
	return int(result), nil
}

// Utimensat is utimensat(2) with the path as the address of a C string, or 0 to set the times of dir itself.
func Utimensat(dir int, path int64, times *[2]unix.Timespec, flags int) error {
	_, err := outcome(unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(dir), uintptr(path), uintptr(unsafe.Pointer(times)), uintptr(flags), 0, 0))
	return err
}

// Mincore is mincore(2). Resident must have a byte for each page.
func Mincore(address, length int64, resident []byte) error {
	_, err := outcome(unix.Syscall(unix.SYS_MINCORE, uintptr(address), uintptr(length), uintptr(unsafe.Pointer(&resident[0]))))
	return err
}

// PollAt is poll(2) on an array outside Go's heap.
func PollAt(address int64, count, millis int32) (int, error) {
	return unix.Poll(unsafe.Slice(heap.Raw[unix.PollFd](uintptr(address)), count), int(millis))
}

// Poll waits for events on one descriptor, for ever if millis is negative, and returns those that have happened.
func Poll(fd int, events int16, millis int64) (int, error) {
	fds := [1]unix.PollFd{{Fd: int32(fd), Events: events}}
	_, err := unix.Poll(fds[:], int(min(max(millis, -1), math.MaxInt32)))
	return int(fds[0].Revents), err
}

// The layout of an epoll_event, which is packed only on amd64.
const (
	EpollEventSize  = int32(unsafe.Sizeof(unix.EpollEvent{}))
	EpollDataOffset = int32(unsafe.Offsetof(unix.EpollEvent{}.Fd))
)

// AwaitExit is waitid(2) for a child to end. It returns the exit status, or else the signal that ended it.
func AwaitExit(pid int, options int) (status int32, signalled bool, err error) {
	const exited = 1 // CLD_EXITED
	var info unix.Siginfo
	err = unix.Waitid(unix.P_PID, pid, &info, unix.WEXITED|options, nil)
	child := (*struct {
		header           [4]int32
		pid, uid, status int32
	})(unsafe.Pointer(&info))
	return child.status, info.Code != exited, err
}
