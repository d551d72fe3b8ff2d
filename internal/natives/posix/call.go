package posix

import (
	"unsafe"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/vm"
)

// Get makes system calls that may block, and makes them again if a signal interrupts them.
// As in Thread.Blocking, call must not touch references.
func Get[T any](t *vm.Thread, call func() (T, error)) (result T, err error) {
	t.Blocking(func() {
		for {
			if result, err = call(); err != unix.EINTR {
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
	result, _, errno := unix.Syscall6(trap, a[0], a[1], a[2], a[3], a[4], a[5])
	if errno != 0 {
		return -1, errno
	}
	return int(result), nil
}

// Utimensat is utimensat(2) with the path as the address of a C string, or 0 to set the times of dir itself.
func Utimensat(dir int, path int64, times *[2]unix.Timespec, flags int) error {
	_, _, errno := unix.Syscall6(unix.SYS_UTIMENSAT, uintptr(dir), uintptr(path), uintptr(unsafe.Pointer(times)), uintptr(flags), 0, 0)
	if errno != 0 {
		return errno
	}
	return nil
}

// Mincore is mincore(2). Resident must have a byte for each page.
func Mincore(address, length int64, resident []byte) error {
	_, _, errno := unix.Syscall(unix.SYS_MINCORE, uintptr(address), uintptr(length), uintptr(unsafe.Pointer(&resident[0])))
	if errno != 0 {
		return errno
	}
	return nil
}
