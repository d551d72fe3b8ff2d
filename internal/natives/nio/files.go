//go:build linux

package nio

import (
	"os"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// The natives of sun.nio.fs are system calls one for one. They take a path as the address of a C string,
// and throw a UnixException that holds the errno.

var unixExceptionInit = &vm.MethodName{Class: "sun/nio/fs/UnixException", Name: "<init>", Descriptor: "(I)V"}

// unixException returns nil for nil.
func unixException(t *vm.Thread, err error) error {
	if err == nil {
		return nil
	}
	return t.ThrowNew(unixExceptionInit, vm.Int(int32(posix.Errno(err))))
}

// do makes a system call, and throws if it fails.
func do(t *vm.Thread, call func() error) error { return unixException(t, posix.Do(t, call)) }

// getInt is do for a call that returns a count or a descriptor.
func getInt(t *vm.Thread, call func() (int, error)) (int32, error) {
	n, err := posix.Get(t, call)
	return int32(n), unixException(t, err)
}

// getBytes is do for a call that returns a name, which becomes a byte[].
func getBytes(t *vm.Thread, call func() (string, error)) (heap.Ref, error) {
	name, err := posix.Get(t, call)
	if err != nil {
		return heap.Null, unixException(t, err)
	}
	return t.NewBytes([]byte(name))
}

// onPath makes a native of a system call that takes a path.
func onPath(call func(path string) error) vm.Func {
	return vm.Void1(func(t *vm.Thread, path int64) error {
		return do(t, func() error { return call(posix.CString(path)) })
	})
}

// onPaths makes a native of a system call that takes two paths.
func onPaths(call func(from, to string) error) vm.Func {
	return vm.Void2(func(t *vm.Thread, from, to int64) error {
		return do(t, func() error { return call(posix.CString(from), posix.CString(to)) })
	})
}

// onPathAndMode makes a native of a system call that takes a path and a mode.
func onPathAndMode(call func(path string, mode uint32) error) vm.Func {
	return vm.Void2(func(t *vm.Thread, path int64, mode int32) error {
		return do(t, func() error { return call(posix.CString(path), uint32(mode)) })
	})
}

// onBuffer makes a native of a system call that reads or writes.
func onBuffer(call func(fd int, buffer []byte) (int, error)) vm.Func {
	return vm.Func3(func(t *vm.Thread, fd int32, address int64, length int32) (int32, error) {
		return getInt(t, func() (int, error) { return call(int(fd), heap.RawBytes(address, int(length))) })
	})
}

// resolving makes a native of a function from one path to another.
func resolving(resolve func(path string) (string, error)) vm.Func {
	return vm.Func1(func(t *vm.Thread, path int64) (heap.Ref, error) {
		return getBytes(t, func() (string, error) { return resolve(posix.CString(path)) })
	})
}

// allCapabilities claims openat, the calls that set times, extended attributes and birth times.
// JDK 25 has dropped the bits for setting times, and moved that of extended attributes to one of them.
const allCapabilities = 0b111110 | 1<<16

func fileNatives() []vm.Native {
	return append(posix.AlsoWithZero([]vm.Native{
		{Method: "read", Func: onBuffer(unix.Read)},
		{Method: "write", Func: onBuffer(unix.Write)},
	}), []vm.Native{
		{Method: "init", Func: posix.Int(allCapabilities)},
		{Method: "getcwd", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return getBytes(t, unix.Getwd) })},
		{Method: "strerror", Func: vm.Func1(strerror)},
		{Method: "dup", Func: vm.Func1(dup)},
		{Method: "open0", Func: vm.Func3(func(t *vm.Thread, path int64, flags, mode int32) (int32, error) {
			return open(t, path, openFlags(flags), mode)
		})},
		{Method: "openat0", Func: vm.Func4(func(t *vm.Thread, dir int32, path int64, flags, mode int32) (int32, error) {
			return openAt(t, dir, path, openFlags(flags), mode)
		})},
		{Method: "close0", Func: vm.Void1(closeFile)},
		{Method: "link0", Func: onPaths(unix.Link)},
		{Method: "symlink0", Func: onPaths(unix.Symlink)},
		{Method: "rename0", Func: onPaths(unix.Rename)},
		{Method: "renameat0", Func: vm.Void4(renameAt)},
		{Method: "unlink0", Func: onPath(unix.Unlink)},
		{Method: "unlinkat0", Func: vm.Void3(unlinkAt)},
		{Method: "mknod0", Func: vm.Void3(mknod)},
		{Method: "mkdir0", Func: onPathAndMode(unix.Mkdir)},
		{Method: "rmdir0", Func: onPath(unix.Rmdir)},
		{Method: "readlink0", Func: resolving(os.Readlink)},
		{Method: "realpath0", Func: resolving(posix.Realpath)},
		{Method: "access0", Func: onPathAndMode(unix.Access)}, // JDK 17
		{Method: "exists0", Func: vm.Func1(exists)},           // JDK 17
		{Method: "access0", Func: vm.Func2(accessErrno)},      // JDK 21 and 25
	}...)
}

func strerror(t *vm.Thread, errno int32) (heap.Ref, error) {
	return t.NewBytes([]byte(posix.Strerror(unix.Errno(errno))))
}

func dup(t *vm.Thread, fd int32) (int32, error) {
	copied, err := posix.Dup(int(fd))
	return posix.Give(t, copied, err), unixException(t, err)
}

// openFlags translates the two flags whose values depend on the processor for which the JDK was built.
// That need not be this one, since its classes are all that runs.
func openFlags(flags int32) int32 {
	const noFollow, direct = 0o400000 | 0o100000, 0o40000 | 0o200000 // on most processors, and on arm64
	translated := flags &^ (noFollow | direct)
	if flags&noFollow != 0 {
		translated |= unix.O_NOFOLLOW
	}
	if flags&direct != 0 {
		translated |= unix.O_DIRECT
	}
	return translated
}

func open(t *vm.Thread, path int64, flags, mode int32) (int32, error) {
	return openAt(t, unix.AT_FDCWD, path, flags, mode)
}

func openAt(t *vm.Thread, dir int32, path int64, flags, mode int32) (int32, error) {
	fd, err := posix.Open(t, int(dir), posix.CString(path), int(flags), uint32(mode))
	return posix.Give(t, fd, err), unixException(t, err)
}

func closeFile(t *vm.Thread, fd int32) error { return unixException(t, posix.Close(t, int(fd))) }

func renameAt(t *vm.Thread, fromDir int32, from int64, toDir int32, to int64) error {
	return do(t, func() error { return unix.Renameat(int(fromDir), posix.CString(from), int(toDir), posix.CString(to)) })
}

func unlinkAt(t *vm.Thread, dir int32, path int64, flags int32) error {
	return do(t, func() error { return unix.Unlinkat(int(dir), posix.CString(path), int(flags)) })
}

func mknod(t *vm.Thread, path int64, mode int32, device int64) error {
	return do(t, func() error { return unix.Mknod(posix.CString(path), uint32(mode), int(device)) })
}

func accessErrno(t *vm.Thread, path int64, mode int32) (int32, error) {
	return int32(posix.Errno(posix.Do(t, func() error { return unix.Access(posix.CString(path), uint32(mode)) }))), nil
}

func exists(t *vm.Thread, path int64) (bool, error) {
	errno, err := accessErrno(t, path, unix.F_OK)
	return errno == 0, err
}
