//go:build linux

package nio

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

func watchNatives() []vm.Native {
	return []vm.Native{
		{Method: "eventSize", Func: posix.Int(unix.SizeofInotifyEvent)},
		{Method: "eventOffsets", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) {
			// An inotify_event is four words (wd, mask, cookie and len), and then the name.
			return vm.NewPrimitives(t, bytecode.TInt, []int32{0, 4, 8, 12, unix.SizeofInotifyEvent})
		})},
		{Method: "inotifyInit", Func: vm.Func0(func(t *vm.Thread) (int32, error) {
			fd, err := unix.InotifyInit1(unix.IN_CLOEXEC)
			return posix.Give(t, fd, err), unixException(t, err)
		})},
		{Method: "inotifyAddWatch", Func: vm.Func3(addWatch)},
		{Method: "inotifyRmWatch", Func: vm.Void2(removeWatch)},
		{Method: "configureBlocking", Func: vm.Void2(func(t *vm.Thread, fd int32, blocking bool) error {
			return unixException(t, unix.SetNonblock(int(fd), !blocking))
		})},
		{Method: "socketpair", Func: vm.Void1(socketPair)},
		{Method: "poll", Func: vm.Func2(awaitEither)},
	}
}

func addWatch(t *vm.Thread, fd int32, path int64, mask int32) (int32, error) {
	return getInt(t, func() (int, error) { return unix.InotifyAddWatch(int(fd), posix.CString(path), uint32(mask)) })
}

func removeWatch(t *vm.Thread, fd, watch int32) error {
	_, err := getInt(t, func() (int, error) { return unix.InotifyRmWatch(int(fd), uint32(watch)) })
	return err
}

func socketPair(t *vm.Thread, into heap.Ref) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	copy(heap.Elements[int32](t.Memory, into), []int32{posix.Give(t, pair[0], err), posix.Give(t, pair[1], err)})
	return unixException(t, err)
}

func awaitEither(t *vm.Thread, first, second int32) (int32, error) {
	fds := []unix.PollFd{{Fd: first, Events: unix.POLLIN}, {Fd: second, Events: unix.POLLIN}}
	return getInt(t, func() (int, error) { return unix.Poll(fds, -1) })
}
