package natives

import (
	goio "io"

	"jvm.example/jvm/internal/natives/io"
	"jvm.example/jvm/internal/natives/net"
	"jvm.example/jvm/internal/natives/nio"
	"jvm.example/jvm/internal/natives/process"
	"jvm.example/jvm/internal/vm"
)

// system returns the libraries for the classes that differ between the JDKs of different operating systems.
func system() []vm.Library { return []vm.Library{io.New(), nio.New(), net.New(), process.New()} }

// RedirectInput makes r the standard input of a VM that has booted, and has a Host.
func RedirectInput(t *vm.Thread, r goio.Reader) error { return io.RedirectInput(t, r) }
