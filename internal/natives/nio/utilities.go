//go:build linux

package nio

import (
	"math"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

func utilityNatives() []vm.Native {
	const iovMax = 1024
	return []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "iovMax", Func: posix.Int(iovMax)},
		{Method: "writevMax", Func: vm.Returns(vm.Long(math.MaxInt32))},
		{Method: "fdLimit", Func: vm.Func0(descriptorLimit)},
		{Method: "fdVal", Func: vm.Func1(func(t *vm.Thread, descriptor heap.Ref) (int32, error) {
			return int32(posix.FD(t, descriptor)), nil
		})},
		{Method: "setfdVal", Func: vm.Void2(func(t *vm.Thread, descriptor heap.Ref, fd int32) error {
			posix.SetFD(t, descriptor, int(fd))
			return nil
		})},
		{Method: "configureBlocking", Func: vm.Void2(func(t *vm.Thread, descriptor heap.Ref, blocking bool) error {
			return posix.IOException(unix.SetNonblock(posix.FD(t, descriptor), !blocking))
		})},
		{Method: "randomBytes", Func: vm.Func1(func(t *vm.Thread, into heap.Ref) (bool, error) {
			n, err := unix.Getrandom(t.Bytes(into), unix.GRND_NONBLOCK)
			return err == nil && n == len(t.Bytes(into)), nil
		})},
		{Method: "makePipe", Func: vm.Func1(makePipe)},
		{Method: "write1", Func: vm.Func2(writeOne)},
		{Method: "drain", Func: vm.Func1(drain)},
		{Method: "drain1", Func: vm.Func1(drainOne)},
	}
}

func descriptorLimit(*vm.Thread) (int32, error) {
	var limit unix.Rlimit
	err := unix.Getrlimit(unix.RLIMIT_NOFILE, &limit)
	return int32(min(limit.Max, math.MaxInt32)), posix.IOException(err)
}

// makePipe returns the end for reading in the high half, and the end for writing in the low.
func makePipe(t *vm.Thread, blocking bool) (int64, error) {
	flags := unix.O_CLOEXEC
	if !blocking {
		flags |= unix.O_NONBLOCK
	}
	var ends [2]int
	err := unix.Pipe2(ends[:], flags)
	return int64(posix.Give(t, ends[0], err))<<32 | int64(posix.Give(t, ends[1], err)), posix.IOException(err)
}

func writeOne(t *vm.Thread, fd int32, b int8) (int32, error) {
	n, err := posix.Get(t, func() (int, error) { return unix.Write(int(fd), []byte{byte(b)}) })
	status, err := fileStatus(n, err, writing)
	return int32(status), err
}

// discard reads what a descriptor that does not block has ready, up to the length of the buffer.
func discard(fd int32, buffer []byte) (int, error) {
	n, err := unix.Read(int(fd), buffer)
	if err == unix.EAGAIN {
		return 0, nil
	}
	return n, posix.IOException(err)
}

// drain reports whether there was anything to discard.
func drain(_ *vm.Thread, fd int32) (bool, error) {
	var buffer [16]byte
	for found := false; ; found = true {
		if n, err := discard(fd, buffer[:]); n < len(buffer) {
			return found || n > 0, err
		}
	}
}

func drainOne(_ *vm.Thread, fd int32) (int32, error) {
	n, err := discard(fd, make([]byte, 1))
	return int32(n), err
}
