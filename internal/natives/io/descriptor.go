//go:build linux

package io

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

func descriptorNatives() []vm.Native {
	return []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "getHandle", Func: vm.Returns(vm.Long(-1))}, // only Windows has handles
		{Method: "getAppend", Func: vm.Func1(isAppending)},
		{Method: "close0", Func: vm.Void1(closeDescriptor)},
		{Method: "sync", Func: vm.Void1(syncDescriptor)},  // JDK 17
		{Method: "sync0", Func: vm.Void1(syncDescriptor)}, // JDK 21 and 25
	}
}

func isAppending(_ *vm.Thread, fd int32) (bool, error) {
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	return err == nil && flags&unix.O_APPEND != 0, nil
}

// closeDescriptor points a standard stream at /dev/null, so that the next file to be opened does not take its place.
func closeDescriptor(t *vm.Thread, descriptor heap.Ref) error {
	fd := posix.FD(t, descriptor)
	posix.SetFD(t, descriptor, posix.Closed)
	if fd == posix.Closed || fd > unix.Stderr || posix.IsHosts(t, fd) {
		return posix.IOException(posix.Close(t, fd))
	}
	null, err := posix.Open(t, unix.AT_FDCWD, "/dev/null", unix.O_WRONLY, 0)
	if err != nil {
		posix.SetFD(t, descriptor, fd)
		return posix.IOException(err)
	}
	defer func() { _ = unix.Close(null) }()
	return posix.IOException(posix.Replace(t, fd, null))
}

func syncDescriptor(t *vm.Thread, descriptor heap.Ref) error {
	fd := posix.FD(t, descriptor)
	if posix.Do(t, func() error { return unix.Fsync(fd) }) != nil {
		return meta.Throw("java/io/SyncFailedException", "sync failed")
	}
	return nil
}

func cleanupClose(t *vm.Thread, fd int32, _ int64) error {
	return posix.IOException(posix.Close(t, int(fd)))
}
