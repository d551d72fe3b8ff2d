package vm

import (
	"errors"
	"io"
	"sync"

	"jvm.example/jvm/internal/heap"
)

// Host is a Go program that embeds a VM and outlives it. Such a VM has to give back whatever it takes from the
// operating system, and must leave the process's standard streams as they are. A VM that is the whole process has none.
type Host struct {
	// Redirected has a bit for each standard stream that is not the process's own. What is written
	// to such a stream goes to the VM's Stdout or Stderr.
	Redirected uint8
	// Caller is the mirror that a caller-sensitive method sees when Go has called it.
	Caller heap.Ref
	// Reclaim is called, in the blocking state, when the heap is full. It reports whether it has unpinned anything.
	Reclaim func() bool

	mu   sync.Mutex // guards held; never held across anything that blocks
	held map[Resource]func() error
}

// Resource names something of the operating system's that Java code is responsible for.
type Resource struct {
	Kind ResourceKind
	ID   int64
}

// ResourceKind says what a Resource's ID is.
type ResourceKind uint8

// The kinds of resource.
const (
	Descriptor ResourceKind = iota
	Mapping
	ChildProcess
)

// Hold notes how to release a resource, should Java code not have done so when the VM is closed. h may be nil.
func (h *Host) Hold(r Resource, release func() error) {
	if h == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.held == nil {
		h.held = map[Resource]func() error{}
	}
	h.held[r] = release
}

// Forget undoes Hold. It must come before the release, after which the ID may be given to anyone. h may be nil.
func (h *Host) Forget(r Resource) {
	if h == nil {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	delete(h.held, r)
}

// release is called when no thread is left.
func (h *Host) release() (err error) {
	if h == nil {
		return nil
	}
	for _, release := range h.held {
		err = errors.Join(err, release())
	}
	h.held = nil
	return err
}

// Redirects reports whether fd is the number of a standard stream that is not the process's own. h may be nil.
func (h *Host) Redirects(fd int) bool { return h != nil && h.Redirected>>uint(fd)&1 != 0 }

// Output returns the writer that stands in for a file descriptor, or nil.
func (vm *VM) Output(fd int) io.Writer {
	if !vm.Host.Redirects(fd) {
		return nil
	}
	return [...]io.Writer{nil, vm.Stdout, vm.Stderr}[fd]
}
