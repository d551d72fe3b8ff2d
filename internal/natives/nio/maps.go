//go:build linux

package nio

import (
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

// spareMappings is how many of the kernel's allowance are left to the VM itself. Go ends the process if it gets none.
const spareMappings = 2000

// mappings counts those that Java code has.
type mappings struct {
	count atomic.Int64
	limit func() int64
}

func mappingLimit() int64 {
	text, _ := os.ReadFile("/proc/sys/vm/max_map_count")
	allowance, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64)
	if err != nil {
		return math.MaxInt64
	}
	return allowance - spareMappings
}

// errMapFailed makes the library collect garbage, which unmaps buffers, and try again.
var errMapFailed = meta.Throw(meta.OutOfMemoryError, "Map failed")

func (m *mappings) natives() []vm.Native {
	return []vm.Native{
		{Method: "allocationGranularity0", Func: vm.Returns(vm.Long(int64(os.Getpagesize())))},
		{Method: "map0(Ljava/io/FileDescriptor;IJJZ)J", Func: vm.Func5(m.mapFile)},
		{Method: "unmap0", Func: vm.Func2(m.unmap)},
	}
}

func mappedMemoryNatives() []vm.Native {
	return []vm.Native{
		{Method: "registerNatives", Func: vm.Nothing()},
		{Method: "isLoaded0", Func: vm.Func3(isLoaded)},
		{Method: "load0", Func: advising(unix.MADV_WILLNEED, "MADV_WILLNEED")},
		{Method: "unload0", Func: advising(unix.MADV_DONTNEED, "MADV_DONTNEED")},
		{Method: "force0", Func: vm.Void3(forceMapping)},
	}
}

func (m *mappings) mapFile(t *vm.Thread, descriptor heap.Ref, mode int32, position, length int64, synchronous bool) (int64, error) {
	if m.count.Load() >= m.limit() {
		return 0, errMapFailed
	}
	const readOnly, private = 0, 2 // FileChannelImpl's constants
	protection, flags := int64(unix.PROT_READ|unix.PROT_WRITE), int64(unix.MAP_SHARED)
	switch mode {
	case readOnly:
		protection = unix.PROT_READ
	case private:
		flags = unix.MAP_PRIVATE
	}
	if synchronous {
		flags = unix.MAP_SHARED_VALIDATE | unix.MAP_SYNC
	}
	fd := int64(posix.FD(t, descriptor))
	address, err := posix.Get(t, func() (int, error) { return posix.Syscall(unix.SYS_MMAP, 0, length, protection, flags, fd, position) })
	if err == unix.ENOMEM {
		return 0, errMapFailed
	}
	if err == nil {
		m.count.Add(1)
		t.Host.Hold(vm.Resource{Kind: vm.Mapping, ID: int64(address)}, func() error { return munmap(int64(address), length) })
	}
	return int64(address), posix.IOException(err)
}

func munmap(address, length int64) error {
	_, err := posix.Syscall(unix.SYS_MUNMAP, address, length)
	return err
}

func (m *mappings) unmap(t *vm.Thread, address, length int64) (int32, error) {
	m.count.Add(-1)
	t.Host.Forget(vm.Resource{Kind: vm.Mapping, ID: address})
	return 0, posix.IOException(posix.Do(t, func() error { return munmap(address, length) }))
}

func isLoaded(_ *vm.Thread, address, length, pages int64) (bool, error) {
	resident := make([]byte, pages+1) // never empty
	if err := posix.Mincore(address, length, resident); err != nil {
		return false, posix.IOException(err)
	}
	return !slices.ContainsFunc(resident[:pages], func(page byte) bool { return page&1 == 0 }), nil
}

func advising(advice int, name string) vm.Func {
	return vm.Void2(func(t *vm.Thread, address, length int64) error {
		err := posix.Do(t, func() error { return unix.Madvise(heap.RawBytes(address, int(length)), advice) })
		return posix.ThrowDetailed(meta.IOException, err, "madvise with advise "+name+" failed")
	})
}

func forceMapping(t *vm.Thread, _ heap.Ref, address, length int64) error {
	err := posix.Do(t, func() error { return unix.Msync(heap.RawBytes(address, int(length)), unix.MS_SYNC) })
	return posix.ThrowDetailed(meta.IOException, err, "msync with parameter MS_SYNC failed")
}
