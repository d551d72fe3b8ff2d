//go:build linux

package nio

import (
	"encoding/binary"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/net"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// readinessNatives are those with which Net waits for one socket.
func readinessNatives() []vm.Native {
	return []vm.Native{
		{Method: "pollinValue", Func: posix.Int(unix.POLLIN)},
		{Method: "polloutValue", Func: posix.Int(unix.POLLOUT)},
		{Method: "pollerrValue", Func: posix.Int(unix.POLLERR)},
		{Method: "pollhupValue", Func: posix.Int(unix.POLLHUP)},
		{Method: "pollnvalValue", Func: posix.Int(unix.POLLNVAL)},
		{Method: "pollconnValue", Func: posix.Int(unix.POLLOUT)},
		{Method: "poll", Func: vm.Func3(poll)},
		{Method: "pollConnect", Func: vm.Func2(pollConnect)},
	}
}

// poll returns the events that have happened, which are none after a time-out or an interruption.
func poll(t *vm.Thread, descriptor heap.Ref, events int32, millis int64) (int32, error) {
	fd := posix.FD(t, descriptor)
	happened, err := posix.Interruptible(t, func() (int, error) { return posix.Poll(fd, int16(events), millis) })
	if err == unix.EINTR {
		return 0, nil
	}
	return int32(happened), net.Exception(err)
}

// pollConnect reports whether a connection has been made, and throws if it has failed.
func pollConnect(t *vm.Thread, descriptor heap.Ref, millis int64) (bool, error) {
	happened, err := poll(t, descriptor, unix.POLLOUT, millis)
	if happened == 0 {
		return false, err
	}
	err = net.ConnectError(posix.FD(t, descriptor))
	if err == nil && happened&unix.POLLHUP != 0 {
		err = unix.ENOTCONN
	}
	return err == nil, net.Exception(err)
}

func epollNatives() []vm.Native {
	return []vm.Native{
		{Method: "eventSize", Func: posix.Int(posix.EpollEventSize)},
		{Method: "eventsOffset", Func: posix.Int(0)},
		{Method: "dataOffset", Func: posix.Int(posix.EpollDataOffset)},
		{Method: "create", Func: vm.Func0(func(t *vm.Thread) (int32, error) {
			fd, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
			return posix.Give(t, fd, err), posix.IOException(err)
		})},
		{Method: "ctl", Func: vm.Func4(func(_ *vm.Thread, epoll, operation, fd, events int32) (int32, error) {
			return int32(posix.Errno(unix.EpollCtl(int(epoll), int(operation), int(fd), &unix.EpollEvent{Events: uint32(events), Fd: fd}))), nil
		})},
		{Method: "wait", Func: vm.Func4(epollWait)},
	}
}

// await waits for a selector, which wakes it through a descriptor, and itself works out the time left after a signal.
func await(t *vm.Thread, wait func() (int, error)) (int32, error) {
	var n int
	var err error
	t.SystemCall(func() { n, err = wait() })
	status, err := fileStatus(n, err, writing)
	return int32(status), err
}

func epollWait(t *vm.Thread, epoll int32, events int64, capacity, millis int32) (int32, error) {
	return await(t, func() (int, error) {
		return posix.Syscall(unix.SYS_EPOLL_PWAIT, int64(epoll), events, int64(capacity), int64(millis))
	})
}

func pollArray(t *vm.Thread, fds int64, count, millis int32) (int32, error) {
	return await(t, func() (int, error) { return posix.PollAt(fds, count, millis) })
}

func eventNatives() []vm.Native {
	return []vm.Native{
		{Method: "eventfd0", Func: vm.Func0(func(t *vm.Thread) (int32, error) {
			fd, err := unix.Eventfd(0, unix.EFD_CLOEXEC)
			return posix.Give(t, fd, err), posix.IOException(err)
		})},
		{Method: "set0", Func: vm.Func1(func(_ *vm.Thread, fd int32) (int32, error) {
			var one [8]byte
			binary.NativeEndian.PutUint64(one[:], 1)
			n, err := unix.Write(int(fd), one[:]) // it would block only after 2^64 wake-ups
			return int32(n), posix.IOException(err)
		})},
	}
}
