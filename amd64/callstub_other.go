//go:build !amd64

package amd64

import (
	"jvm.example/jvm/internal/thread"
	"jvm.example/jvm/internal/vm"
)

// callStub is never reached here, since New fails.
func callStub(uintptr, *thread.Block, *vm.Thread) { panic(Supported()) }
