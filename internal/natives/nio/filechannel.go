//go:build linux

package nio

import (
	"math"
	"os"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// maxTransfer is the most bytes that Linux moves in one system call.
const maxTransfer = 0x7ffff000

var (
	keyDevice = &vm.Field[int64]{Class: "sun/nio/ch/FileKey", Name: "st_dev"}
	keyInode  = &vm.Field[int64]{Class: "sun/nio/ch/FileKey", Name: "st_ino"}
)

func fileChannelNatives() []vm.Native {
	return []vm.Native{
		{Method: "init0", Func: vm.Nothing()},
		{Method: "pread0", Func: movingAt(unix.SYS_PREAD64, reading)},
		{Method: "pwrite0", Func: movingAt(unix.SYS_PWRITE64, writing)},
		{Method: "force0", Func: vm.Func2(force)},
		{Method: "seek0", Func: vm.Func2(seek)},
		{Method: "truncate0", Func: vm.Func2(truncate)},
		{Method: "size0", Func: vm.Func1(size)},
		{Method: "lock0", Func: vm.Func5(lock)},
		{Method: "release0", Func: vm.Void3(release)},
		{Method: "setDirect0", Func: vm.Func1(setDirect)},
		{Method: "canTransferToFromOverlappedMap0", Func: posix.Bool(true)}, // JDK 17
		{Method: "available0", Func: vm.Func1(available)},                   // JDK 25
		{Method: "isOther0", Func: vm.Func1(isOther)},                       // JDK 25
	}
}

// fileChannel17Natives are those that later JDKs have moved to the dispatcher.
func (l *Library) fileChannel17Natives() []vm.Native {
	descriptor := &vm.RefField{Class: "sun/nio/ch/FileChannelImpl", Name: "fd"}
	return append(l.mappings.natives(), []vm.Native{
		{Method: "initIDs", Func: vm.Returns(vm.Long(int64(os.Getpagesize())))},
		{Method: "maxDirectTransferSize0", Func: posix.Int(maxTransfer)},
		{Method: "map0", Func: vm.Func5(func(t *vm.Thread, channel heap.Ref, mode int32, position, length int64, sync bool) (int64, error) {
			return l.mappings.mapFile(t, descriptor.Get(t, channel), mode, position, length, sync)
		})},
		{Method: "transferTo0", Func: vm.Func5(func(t *vm.Thread, _, from heap.Ref, position, count int64, to heap.Ref) (int64, error) {
			return sendFile(t, from, position, count, to)
		})},
	}...)
}

func force(t *vm.Thread, descriptor heap.Ref, metadata bool) (int32, error) {
	fd, sync := posix.FD(t, descriptor), unix.Fdatasync
	if metadata {
		sync = unix.Fsync
	}
	return 0, posix.IOException(posix.Do(t, func() error { return sync(fd) }))
}

// seek only returns the position if it is given a negative one.
func seek(t *vm.Thread, descriptor heap.Ref, position int64) (int64, error) {
	whence := unix.SEEK_SET
	if position < 0 {
		position, whence = 0, unix.SEEK_CUR
	}
	position, err := posix.Seek(t, posix.FD(t, descriptor), position, whence)
	return position, posix.IOException(err)
}

func truncate(t *vm.Thread, descriptor heap.Ref, length int64) (int32, error) {
	fd := posix.FD(t, descriptor)
	return 0, posix.IOException(posix.Do(t, func() error { return unix.Ftruncate(fd, length) }))
}

func size(t *vm.Thread, descriptor heap.Ref) (int64, error) {
	n, err := posix.Size(t, posix.FD(t, descriptor))
	return n, posix.IOException(err)
}

func available(t *vm.Thread, descriptor heap.Ref) (int32, error) {
	n, err := posix.Available(t, posix.FD(t, descriptor))
	return n, posix.IOException(err)
}

func isOther(t *vm.Thread, descriptor heap.Ref) (bool, error) {
	stat, err := posix.Fstat(t, posix.FD(t, descriptor))
	kind := stat.Mode & unix.S_IFMT
	return kind != unix.S_IFREG && kind != unix.S_IFDIR && kind != unix.S_IFLNK, posix.IOException(err)
}

func setLock(t *vm.Thread, descriptor heap.Ref, command int, kind int16, position, length int64) error {
	fd, lock := uintptr(posix.FD(t, descriptor)), unix.Flock_t{Type: kind, Start: position, Len: length}
	if length == math.MaxInt64 {
		lock.Len = 0 // to the end, however far the file grows
	}
	_, err := posix.Interruptible(t, func() (int, error) { return 0, unix.FcntlFlock(fd, command, &lock) })
	return err
}

func lock(t *vm.Thread, descriptor heap.Ref, wait bool, position, length int64, shared bool) (int32, error) {
	const noLock, locked, interrupted = -1, 0, 2 // FileDispatcher's constants
	command, kind := unix.F_SETLK, int16(unix.F_WRLCK)
	if wait {
		command = unix.F_SETLKW
	}
	if shared {
		kind = unix.F_RDLCK
	}
	err := setLock(t, descriptor, command, kind, position, length)
	switch {
	case !wait && (err == unix.EAGAIN || err == unix.EACCES):
		return noLock, nil
	case err == unix.EINTR:
		return interrupted, nil
	}
	return locked, posix.IOException(err)
}

func release(t *vm.Thread, descriptor heap.Ref, position, length int64) error {
	return posix.IOException(setLock(t, descriptor, unix.F_SETLK, unix.F_UNLCK, position, length))
}

// setDirect turns on O_DIRECT, and returns the alignment that it demands.
func setDirect(t *vm.Thread, descriptor heap.Ref) (int32, error) {
	fd := posix.FD(t, descriptor)
	var stat unix.Statfs_t
	flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFL, 0)
	if err == nil {
		_, err = unix.FcntlInt(uintptr(fd), unix.F_SETFL, flags|unix.O_DIRECT)
	}
	if err == nil {
		err = posix.Do(t, func() error { return unix.Fstatfs(fd, &stat) })
	}
	return int32(stat.Frsize), posix.IOException(err)
}

func fileKeyNatives() []vm.Native {
	return []vm.Native{
		{Method: "initIDs", Func: vm.Nothing()},
		{Method: "init(Ljava/io/FileDescriptor;)V", Func: vm.Void2(func(t *vm.Thread, key, descriptor heap.Ref) error {
			return identify(t, descriptor, keyDevice.At(t, key), keyInode.At(t, key))
		})},
		{Method: "init(Ljava/io/FileDescriptor;[J)V", Func: vm.Void2(func(t *vm.Thread, descriptor, array heap.Ref) error {
			pair := heap.Elements[int64](t.Memory, array)
			return identify(t, descriptor, &pair[0], &pair[1])
		})},
	}
}

func identify(t *vm.Thread, descriptor heap.Ref, device, inode *int64) error {
	stat, err := posix.Fstat(t, posix.FD(t, descriptor))
	*device, *inode = int64(stat.Dev), int64(stat.Ino)
	return posix.IOException(err)
}
