//go:build linux

package io

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// These natives report a failure by returning its errno.
func preferencesNatives() []vm.Native {
	return []vm.Native{
		{Method: "chmod", Func: vm.Func2(chmod)},
		{Method: "lockFile0", Func: vm.Func3(lockFile)},
		{Method: "unlockFile0", Func: vm.Func1(unlockFile)},
	}
}

func chmod(t *vm.Thread, name heap.Ref, mode int32) (int32, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return 0, err
	}
	return int32(posix.Errno(posix.Do(t, func() error { return unix.Chmod(path, uint32(mode)) }))), nil
}

// lockFile returns the descriptor that holds the lock, or 0, and an errno.
func lockFile(t *vm.Thread, name heap.Ref, mode int32, shared bool) (heap.Ref, error) {
	path, err := posix.Encode(t, name)
	if err != nil {
		return heap.Null, err
	}
	flags, lock := unix.O_WRONLY|unix.O_CREAT, unix.Flock_t{Type: unix.F_WRLCK}
	if shared {
		flags, lock = unix.O_RDONLY, unix.Flock_t{Type: unix.F_RDLCK}
	}
	fd, err := posix.Open(t, unix.AT_FDCWD, path, flags, uint32(mode))
	if err == nil {
		if !shared {
			// Undo the umask. That fails only if the file is another user's, who has done so already.
			_ = unix.Fchmod(fd, uint32(mode))
		}
		if err = posix.Do(t, func() error { return unix.FcntlFlock(uintptr(fd), unix.F_SETLK, &lock) }); err != nil {
			_ = unix.Close(fd)
		}
	}
	if err != nil {
		fd = 0
	}
	return vm.NewPrimitives(t, bytecode.TInt, []int32{posix.Give(t, fd, err), int32(posix.Errno(err))})
}

// unlockFile relies on closing a file to release the process's locks on it.
func unlockFile(t *vm.Thread, fd int32) (int32, error) {
	return int32(posix.Errno(posix.Close(t, int(fd)))), nil
}
