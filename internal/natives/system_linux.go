package natives

import (
	"jvm.example/jvm/internal/natives/io"
	"jvm.example/jvm/internal/natives/net"
	"jvm.example/jvm/internal/natives/nio"
	"jvm.example/jvm/internal/natives/process"
	"jvm.example/jvm/internal/vm"
)

// system returns the libraries for the classes that differ between the JDKs of different operating systems.
func system() []vm.Library { return []vm.Library{io.New(), nio.New(), net.New(), process.New()} }
