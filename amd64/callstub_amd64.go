package amd64

import (
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// callStub is the Go half of the call stub, and the template engine's main loop: it enters generated code,
// and serves each message that comes back, until Serve says to return.
//
//go:noescape
func callStub(enter uintptr, block *thread.Block, t *vm.Thread)

func serve(t *vm.Thread) bool { return t.Serve() } //nolint:unused // callStub calls it
