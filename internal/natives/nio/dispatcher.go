//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// The codes of sun.nio.ch.IOStatus, which natives return in place of a count.
const (
	statusEOF             = -1
	statusUnavailable     = -2
	statusInterrupted     = -3
	statusUnsupported     = -4
	statusUnsupportedCase = -6
)

// direction says whether a call reads, so that a count of 0 means the end of the stream.
type direction bool

const (
	reading direction = true
	writing direction = false
)

// A statusFunc turns the outcome of a system call into a count, an IOStatus or the exception of a kind of channel.
type statusFunc func(n int, err error, d direction) (int64, error)

func fileStatus(n int, err error, d direction) (int64, error) {
	switch {
	case err == unix.EAGAIN:
		return statusUnavailable, nil
	case err == unix.EINTR:
		return statusInterrupted, nil
	case err == nil && n == 0 && d == reading:
		return statusEOF, nil
	}
	return int64(n), posix.IOException(err)
}

// streamNatives are the reads and writes of a NativeDispatcher.
func streamNatives(status statusFunc) []vm.Native {
	return []vm.Native{
		{Method: "read0", Func: moving[int32](unix.SYS_READ, reading, status)},
		{Method: "readv0", Func: moving[int64](unix.SYS_READV, reading, status)},
		{Method: "write0", Func: moving[int32](unix.SYS_WRITE, writing, status)},
		{Method: "writev0", Func: moving[int64](unix.SYS_WRITEV, writing, status)},
	}
}

// moving makes a native of a system call that takes a descriptor, and the address and length of bytes or of iovecs.
func moving[R int32 | int64](trap uintptr, d direction, status statusFunc) vm.Func {
	return vm.Func3(func(t *vm.Thread, descriptor heap.Ref, address int64, length int32) (R, error) {
		fd := int64(posix.FD(t, descriptor))
		var n int
		var err error
		if d == writing && t.Output(int(fd)) != nil {
			n, err = posix.Write(t, int(fd), firstPart(trap, address, length))
		} else {
			n, err = posix.Interruptible(t, func() (int, error) { return posix.Syscall(trap, fd, address, int64(length)) })
		}
		result, err := status(n, err, d)
		return R(result), err
	})
}

// firstPart returns the bytes of a write, or those of its first iovec. The library goes on after a short write.
func firstPart(trap uintptr, address int64, length int32) []byte {
	if trap == unix.SYS_WRITEV {
		iovec := heap.Raw[[2]int64](uintptr(address))
		return heap.RawBytes(iovec[0], int(iovec[1]))
	}
	return heap.RawBytes(address, int(length))
}

// movingAt is moving for a call that takes a position too. Only a file that can seek has one, so it needs no interrupting.
func movingAt(trap uintptr, d direction) vm.Func {
	return vm.Func4(func(t *vm.Thread, descriptor heap.Ref, address int64, length int32, position int64) (int32, error) {
		fd := int64(posix.FD(t, descriptor))
		n, err := posix.Get(t, func() (int, error) { return posix.Syscall(trap, fd, address, int64(length), position) })
		result, err := fileStatus(n, err, d)
		return int32(result), err
	})
}

func closeNatives() []vm.Native {
	return []vm.Native{
		{Method: "init", Func: vm.Nothing()},
		{Method: "close0", Func: vm.Void1(func(t *vm.Thread, descriptor heap.Ref) error {
			return closeNumber(t, int32(posix.FD(t, descriptor)))
		})},
		{Method: "closeIntFD", Func: vm.Void1(closeNumber)},
		{Method: "preClose0", Func: vm.Void1(func(t *vm.Thread, descriptor heap.Ref) error {
			return posix.IOException(posix.PreClose(t, posix.FD(t, descriptor)))
		})},
		{Method: "dup0", Func: vm.Void2(func(t *vm.Thread, source, target heap.Ref) error {
			return posix.IOException(posix.Replace(t, posix.FD(t, target), posix.FD(t, source)))
		})},
	}
}

func closeNumber(t *vm.Thread, fd int32) error { return posix.IOException(posix.Close(t, int(fd))) }

func threadNatives() []vm.Native {
	return append(posix.AlsoWithZero([]vm.Native{
		{Method: "current", Func: vm.Func0(func(t *vm.Thread) (int64, error) { return posix.Token(t), nil })},
		{Method: "signal", Func: vm.Void1(func(t *vm.Thread, token int64) error {
			posix.Interrupt(t, token)
			return nil
		})},
	}), []vm.Native{
		{Method: "init", Func: vm.Nothing()},
		{Method: "supportPendingSignals0", Func: posix.Bool(false)},
	}...)
}
