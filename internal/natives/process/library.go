//go:build linux

// Package process supplies the natives that start, watch and describe processes, and that tell this one's
// environment and user. It imports posix, vm and what lies below them.
package process

import (
	"os"
	"strings"
	"sync/atomic"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/vm"
)

// Library is the natives of this package.
type Library struct {
	booted atomic.Int64 // what bootTime returns, once it is known
}

// New returns the natives for one VM.
func New() *Library { return &Library{} }

// Natives implements vm.Library.
func (l *Library) Natives(class string) []vm.Native {
	switch class {
	case "java/lang/ProcessImpl":
		return []vm.Native{{Method: "init", Func: vm.Nothing()}, {Method: "forkAndExec", Func: vm.Func11(forkAndExec)}}
	case "java/lang/ProcessHandleImpl":
		return l.handleNatives()
	case "java/lang/ProcessHandleImpl$Info":
		return []vm.Native{{Method: "initIDs", Func: vm.Nothing()}, {Method: "info0", Func: vm.Void2(l.describe)}}
	case "java/lang/ProcessEnvironment":
		return []vm.Native{{Method: "environ", Func: vm.Func0(environment)}}
	case "com/sun/security/auth/module/UnixSystem":
		return []vm.Native{{Method: "getUnixInfo", Func: vm.Void1(describeUser)}}
	}
	return nil
}

// environment returns each name followed by its value.
func environment(t *vm.Thread) (heap.Ref, error) {
	var words [][]byte
	for _, variable := range os.Environ() {
		if name, value, ok := strings.Cut(variable, "="); ok {
			words = append(words, []byte(name), []byte(value))
		}
	}
	return vm.NewArrayFrom(t, "[B", words, t.NewBytes)
}
