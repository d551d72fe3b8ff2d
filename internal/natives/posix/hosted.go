//go:build linux

package posix

import (
	"io"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/vm"
)

func resource(fd int) vm.Resource { return vm.Resource{Kind: vm.Descriptor, ID: int64(fd)} }

// Give is for a new descriptor that a native hands to Java code, and returns it. Unless Close is called
// for it, it is closed with the VM. It does nothing if the call that was to make it has failed with err.
func Give(t *vm.Thread, fd int, err error) int32 {
	if err == nil && t.Host != nil {
		t.Host.Hold(resource(fd), func() error { return closeOnce(fd) })
	}
	return int32(fd)
}

// IsHosts reports whether fd is a standard stream of a process that outlives the VM, so that it must stay as it is.
func IsHosts(t *vm.Thread, fd int) bool {
	return t.Host != nil && fd >= unix.Stdin && fd <= unix.Stderr
}

// Write is write(2), but for a standard stream that the host has redirected.
func Write(t *vm.Thread, fd int, data []byte) (int, error) {
	output := t.Output(fd)
	if output == nil {
		return Get(t, func() (int, error) { return unix.Write(fd, data) })
	}
	var err error
	t.Blocking(func() { _, err = output.Write(data) })
	if err == io.ErrClosedPipe {
		return -1, unix.EPIPE
	} else if err != nil {
		return -1, unix.EIO
	}
	return len(data), nil
}
