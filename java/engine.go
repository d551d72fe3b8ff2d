package java

import (
	"errors"
	"fmt"

	"jvm.example/jvm/bytecodeinterp"
	"jvm.example/jvm/internal/vm"
)

// resolve returns the engine that e stands for on this machine.
func (e Engine) resolve() (Engine, error) {
	switch e {
	case "", Auto, Zero:
		return Zero, nil
	case Template:
		return "", errors.New("this build has no template engine")
	}
	return "", fmt.Errorf("unknown engine %q: choose auto, zero or template", string(e))
}

func (e Engine) cpuFeatures() []string { return nil }

// title returns the properties java.vm.name and java.vm.info.
func (e Engine) title(mode Mode) (name, info string) {
	if e == Zero {
		return "Go 64-Bit Zero VM", "interpreted mode"
	}
	return "Go 64-Bit Template VM", map[Mode]string{Mixed: "mixed", Interpreted: "interpreted", Compiled: "compiled"}[mode] + " mode"
}

func (e Engine) newVM(config vm.Config, _ Mode) (*vm.VM, error) {
	machine, err := vm.New(config)
	if err == nil {
		machine.Engine = bytecodeinterp.New(machine)
	}
	return machine, err
}
