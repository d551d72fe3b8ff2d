package platform

import (
	"errors"
	"math"
	"os"
	"unsafe"

	"golang.org/x/sys/unix"
)

const (
	anonymous = unix.MAP_PRIVATE | unix.MAP_ANON | unix.MAP_NORESERVE
	readWrite = unix.PROT_READ | unix.PROT_WRITE
)

func mmap(fd, size, protection, flags int) ([]byte, error) {
	start, err := unix.MmapPtr(fd, 0, nil, uintptr(size), protection, flags)
	if err != nil {
		return nil, err
	}
	return unsafe.Slice((*byte)(start), size), nil
}

// Map returns zeroed memory outside Go's heap. The system commits its pages when they are first touched.
func Map(size int) ([]byte, error) { return mmap(-1, size, readWrite, anonymous) }

// Reserve returns addresses that start at a multiple of a power of two, and cannot be touched until Commit.
func Reserve(size, alignment uintptr) ([]byte, error) {
	if area, err := mmap(-1, int(size+alignment), unix.PROT_NONE, anonymous); err == nil {
		before := -uintptr(unsafe.Pointer(&area[0])) % alignment
		return area[before:][:size], errors.Join(Unmap(area[:before]), Unmap(area[before+size:]))
	}
	// Under a limit on addresses there may be none to spare, so ask for places that are likely to be free.
	const firstPlace, places = 1 << 40, 256
	for place := range uintptr(places) {
		wanted := unsafe.Add(nil, firstPlace+place*alignment)
		start, err := unix.MmapPtr(-1, 0, wanted, size, unix.PROT_NONE, anonymous)
		if err != nil {
			return nil, err
		} else if start == wanted {
			return unsafe.Slice((*byte)(start), size), nil
		}
		_ = unix.MunmapPtr(start, size) // at worst the next try fails
	}
	return nil, unix.ENOMEM
}

// AddressLimit returns how many bytes of addresses the process may have, as ulimit -v says.
func AddressLimit() int64 {
	limit := unix.Rlimit{Cur: math.MaxInt64}
	_ = unix.Getrlimit(unix.RLIMIT_AS, &limit) // it fails only for bad arguments
	return int64(min(limit.Cur, math.MaxInt64))
}

// Commit makes reserved pages like those of Map.
func Commit(pages []byte) error { return unix.Mprotect(pages, readWrite) }

// Discard gives pages of Map back to the system. They read as zero afterwards. Those of MapCode and MapFile keep their contents.
func Discard(pages []byte) error { return unix.Madvise(pages, unix.MADV_DONTNEED) }

// AvoidHugePages advises that the pages will be touched sparsely. Not every kernel knows the advice.
func AvoidHugePages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_NOHUGEPAGE) }

// PreferHugePages advises that the pages will be used densely, from the lowest up.
func PreferHugePages(pages []byte) { _ = unix.Madvise(pages, unix.MADV_HUGEPAGE) }

// Populate has pages committed ahead of their use. It changes no contents, and does nothing where it cannot.
func Populate(pages []byte) { _ = unix.Madvise(pages, unix.MADV_POPULATE_WRITE) }

// MapFile maps the start of a file for reading. The mapping outlives the open file.
func MapFile(f *os.File, size int) ([]byte, error) {
	return mmap(int(f.Fd()), size, unix.PROT_READ, unix.MAP_SHARED)
}

// Unmap frees any whole pages of a mapping.
func Unmap(pages []byte) error {
	if len(pages) == 0 {
		return nil
	}
	return unix.MunmapPtr(unsafe.Pointer(&pages[0]), uintptr(len(pages)))
}

// MapCode returns memory for generated code. It fails where the system's policy refuses that.
func MapCode(size int) (c Code, err error) {
	fd, err := unix.MemfdCreate("jvm-code", unix.MFD_CLOEXEC)
	if err != nil {
		return Code{}, err
	}
	if err = unix.Ftruncate(fd, int64(size)); err == nil {
		c.Writable, err = mmap(fd, size, readWrite, unix.MAP_SHARED)
	}
	if err == nil {
		c.Executable, err = mmap(fd, size, unix.PROT_READ|unix.PROT_EXEC, unix.MAP_SHARED)
	}
	if err = errors.Join(err, unix.Close(fd)); err != nil {
		return Code{}, errors.Join(err, Unmap(c.Writable), Unmap(c.Executable))
	}
	return c, nil
}
