//go:build linux

package nio

import (
	"sync/atomic"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// A copy is given the address of an int that another thread sets to cancel it, or 0.

func copyNatives() []vm.Native {
	return []vm.Native{
		{Method: "transfer", Func: vm.Void3(copyFile)},          // JDK 17
		{Method: "directCopy0", Func: vm.Func3(directCopy)},     // JDK 21 and 25
		{Method: "bufferedCopy0", Func: vm.Void5(bufferedCopy)}, // JDK 21 and 25
		{Method: "posix_fadvise", Func: vm.Func4(func(t *vm.Thread, fd int32, offset, length int64, advice int32) (int32, error) {
			return int32(posix.Errno(posix.Do(t, func() error { return unix.Fadvise(int(fd), offset, length, int(advice)) }))), nil
		})},
	}
}

// pump repeats a step until it moves no bytes.
func pump(t *vm.Thread, cancel int64, step func() (int, error)) error {
	for {
		n, err := posix.Get(t, step)
		switch {
		case err != nil:
			return err
		case cancel != 0 && heap.Raw[atomic.Int32](uintptr(cancel)).Load() != 0:
			return unix.ECANCELED
		case n == 0:
			return nil
		}
	}
}

// directCopy copies within the kernel, or says that it cannot for these files.
func directCopy(t *vm.Thread, to, from int32, cancel int64) (int32, error) {
	count := maxTransfer
	if cancel != 0 {
		count = 1 << 20
	}
	// copy_file_range can share blocks, but refuses some pairs of files and finds some of /proc's empty.
	// Whatever it leaves, sendfile copies or reports.
	err := pump(t, cancel, func() (int, error) { return unix.CopyFileRange(int(from), nil, int(to), nil, count, 0) })
	if err != unix.ECANCELED {
		err = pump(t, cancel, func() (int, error) { return unix.Sendfile(int(to), int(from), nil, count) })
	}
	switch err {
	case unix.EAGAIN:
		return statusUnavailable, nil
	case unix.EINVAL, unix.ENOSYS:
		return statusUnsupportedCase, nil
	}
	return 0, unixException(t, err)
}

func bufferedCopy(t *vm.Thread, to, from int32, buffer int64, size int32, cancel int64) error {
	return copyThrough(t, to, from, heap.RawBytes(buffer, int(size)), cancel)
}

func copyThrough(t *vm.Thread, to, from int32, buffer []byte, cancel int64) error {
	var unwritten []byte
	return unixException(t, pump(t, cancel, func() (int, error) {
		if len(unwritten) == 0 {
			n, err := unix.Read(int(from), buffer)
			if n <= 0 {
				return 0, err
			}
			unwritten = buffer[:n]
		}
		n, err := unix.Write(int(to), unwritten)
		unwritten = unwritten[max(n, 0):]
		return n, err
	}))
}

func copyFile(t *vm.Thread, to, from int32, cancel int64) error {
	if status, err := directCopy(t, to, from, cancel); status == 0 {
		return err
	}
	return copyThrough(t, to, from, make([]byte, 16<<10), cancel)
}
