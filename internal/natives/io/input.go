//go:build linux

package io

import (
	"io"
	"os"

	"golang.org/x/sys/unix"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/natives/posix"
	"jvm.example/jvm/internal/vm"
)

var standardInput = &vm.RefField{Class: "java/io/FileDescriptor", Name: "in"}

// RedirectInput makes the standard input of a VM that has booted a pipe, which a goroutine fills from r. A real
// descriptor serves every way in which the library reads, and lets a thread that is reading be interrupted.
func RedirectInput(t *vm.Thread, r io.Reader) error {
	var ends [2]int
	if err := unix.Pipe2(ends[:], unix.O_CLOEXEC); err != nil {
		return err
	}
	posix.SetFD(t, standardInput.Get(t, heap.Null), int(posix.Give(t, ends[0], nil)))
	// Only the writing end is left to Go's poller, so that closing it ends a write that is waiting.
	err := unix.SetNonblock(ends[1], true)
	pipe := os.NewFile(uintptr(ends[1]), "Java's standard input")
	// Whichever closes the pipe second gets an error that means nothing. Java sees any failure of r as the end.
	t.Host.Hold(vm.Resource{Kind: vm.Descriptor, ID: int64(unix.Stdin)}, func() error { _ = pipe.Close(); return nil })
	go func() {
		_, _ = io.Copy(struct{ io.Writer }{pipe}, r)
		_ = pipe.Close()
	}()
	return err
}
