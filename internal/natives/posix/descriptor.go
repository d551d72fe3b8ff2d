//go:build linux

package posix

import (
	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Every descriptor is made with close-on-exec set, so that a child process gets only its standard streams.

var descriptorFD = &vm.Field[int32]{Class: "java/io/FileDescriptor", Name: "fd"}

// Closed is what a FileDescriptor holds when it is not open.
const Closed = -1

// FD returns the number in a FileDescriptor, and Closed for null.
func FD(t *vm.Thread, descriptor heap.Ref) int {
	if descriptor == heap.Null {
		return Closed
	}
	return int(descriptorFD.Get(t, descriptor))
}

// SetFD stores the number in a FileDescriptor.
func SetFD(t *vm.Thread, descriptor heap.Ref, fd int) { descriptorFD.Set(t, descriptor, int32(fd)) }

// Open opens a file, relative to a directory's descriptor or to AT_FDCWD.
func Open(t *vm.Thread, dir int, path string, flags int, mode uint32) (int, error) {
	return Get(t, func() (int, error) { return unix.Openat(dir, path, flags|unix.O_CLOEXEC, mode) })
}

// Close closes a descriptor, and does nothing for Closed.
func Close(t *vm.Thread, fd int) error {
	if fd == Closed || IsHosts(t, fd) {
		return nil
	}
	t.Host.Forget(resource(fd))
	return Do(t, func() error { return closeOnce(fd) })
}

// closeOnce hides EINTR, since Linux has freed the descriptor even then.
func closeOnce(fd int) error {
	if err := unix.Close(fd); err != unix.EINTR {
		return err
	}
	return nil
}

// Dup returns another descriptor for the same open file.
func Dup(fd int) (int, error) { return unix.FcntlInt(uintptr(fd), unix.F_DUPFD_CLOEXEC, 0) }

// Replace makes target a descriptor for the open file of source.
func Replace(t *vm.Thread, target, source int) error {
	flags := unix.O_CLOEXEC
	switch {
	case target == source, IsHosts(t, target):
		return nil
	case target <= unix.Stderr:
		flags = 0
	}
	return Do(t, func() error { return unix.Dup3(source, target, flags) })
}

// PreClose lets go of a descriptor's open file but keeps its number, which other threads may be about to use.
// From then on a read finds the end of the stream and a write fails.
func PreClose(t *vm.Thread, fd int) error {
	pair, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		// A process that has run out of descriptors must still be able to close a socket.
		if unix.Shutdown(fd, unix.SHUT_RDWR) == nil {
			return nil
		}
		return err
	}
	_ = unix.Close(pair[1])
	defer func() { _ = unix.Close(pair[0]) }()
	return Replace(t, fd, pair[0])
}

// Fstat returns the status of an open file.
func Fstat(t *vm.Thread, fd int) (stat unix.Stat_t, err error) {
	err = Do(t, func() error { return unix.Fstat(fd, &stat) })
	return stat, err
}

// Size returns the length of an open file or block device.
func Size(t *vm.Thread, fd int) (int64, error) {
	stat, err := Fstat(t, fd)
	if err == nil && stat.Mode&unix.S_IFMT == unix.S_IFBLK {
		size, err := unix.IoctlGetInt(fd, unix.BLKGETSIZE64)
		return int64(size), err
	}
	return stat.Size, err
}

// Seek is lseek(2), which waits while another thread reads or writes the same open file.
func Seek(t *vm.Thread, fd int, offset int64, whence int) (int64, error) {
	return Get(t, func() (int64, error) { return unix.Seek(fd, offset, whence) })
}

// Pending returns the number of bytes that a socket, pipe or terminal holds ready to be read.
func Pending(fd int) (int32, error) {
	n, err := unix.IoctlGetUint32(fd, unix.TIOCINQ)
	return int32(n), err
}

// Available returns the number of bytes that can be read from any kind of file without blocking.
func Available(t *vm.Thread, fd int) (int32, error) {
	var size int64
	if stat, err := Fstat(t, fd); err == nil {
		switch stat.Mode & unix.S_IFMT {
		case unix.S_IFCHR, unix.S_IFIFO, unix.S_IFSOCK:
			if n, err := Pending(fd); err == nil {
				return n, nil
			}
		case unix.S_IFBLK:
			size, _ = Size(t, fd)
		default:
			size = stat.Size
		}
	}
	position, err := Seek(t, fd, 0, unix.SEEK_CUR)
	return int32(min(max(size-position, 0), 1<<31-1)), err
}
