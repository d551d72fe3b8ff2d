package assembly

import (
	"errors"
	"os"

	"jvm.example/jvm/internal/profile"
	"jvm.example/jvm/internal/vm"
)

// profiled runs a VM, and writes a CPU profile of it if the options ask for one.
func profiled(options Options, run func(Options) error) error {
	if options.CPUProfile == "" {
		return run(options)
	}
	file, err := os.Create(options.CPUProfile)
	if err != nil {
		return err
	}
	var p profile.Profile
	assembled := options.Assembled
	options.Assembled = func(machine *vm.VM) {
		if p.Start(machine); assembled != nil {
			assembled(machine)
		}
	}
	outcome := run(options)
	if err := errors.Join(p.Finish(file), file.Close()); err != nil {
		return err // an exit status would hide it
	}
	return outcome
}
