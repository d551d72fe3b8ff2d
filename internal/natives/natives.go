package natives

import (
	"jvm.example/jvm/internal/natives/intrinsics"
	"jvm.example/jvm/internal/natives/invoke"
	"jvm.example/jvm/internal/natives/lang"
	"jvm.example/jvm/internal/natives/loading"
	"jvm.example/jvm/internal/natives/management"
	"jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/natives/strictmath"
	"jvm.example/jvm/internal/natives/threads"
	"jvm.example/jvm/internal/natives/unsafe"
	"jvm.example/jvm/internal/natives/zip"
	"jvm.example/jvm/internal/vm"
)

// Config is what the natives are told about the VM's options.
type Config struct {
	lang.Config
	Signals bool // Java code may handle the process's signals
}

// All returns the libraries for one VM.
func All(config Config) []vm.Library {
	return append(system(),
		lang.New(config.Config),
		unsafe.New(),
		threads.New(config.Signals),
		loading.New(),
		reflect.New(),
		invoke.New(),
		zip.New(),
		strictmath.New(),
		intrinsics.New(),
		management.New(management.Config{Arguments: config.Arguments, Processors: config.Processors}),
	)
}
