package java

import (
	"errors"
	"fmt"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/bytecodeinterp"
	"jvm.example/jvm/internal/vm"
)

// resolve returns the engine that e stands for on this machine.
func (e Engine) resolve() (Engine, error) {
	switch e {
	case "", Auto:
		if amd64.Supported() == nil {
			return Template, nil
		}
		return Zero, nil
	case Zero:
		return Zero, nil
	case Template:
		return Template, amd64.Supported()
	}
	return "", fmt.Errorf("unknown engine %q: choose auto, zero or template", string(e))
}

func (e Engine) cpuFeatures() []string {
	if e == Template {
		return amd64.Features()
	}
	return nil
}

// title returns the properties java.vm.name and java.vm.info.
func (e Engine) title(mode Mode) (name, info string) {
	if e == Zero {
		return "Go 64-Bit Zero VM", "interpreted mode"
	}
	return "Go 64-Bit Template VM", map[Mode]string{Mixed: "mixed", Interpreted: "interpreted", Compiled: "compiled"}[mode] + " mode"
}

// install gives a new VM the engine, and returns which it got: where the system
// refuses executable memory, that is Zero unless Template was asked for by name.
func (e Engine) install(machine *vm.VM, o *Options) (Engine, error) {
	if e == Template {
		engine, err := amd64.New(machine, amd64.Options{Stitch: o.Mode != Interpreted})
		if err == nil {
			if machine.Engine = engine; o.Mode != Compiled {
				machine.StitchThreshold = amd64.DefaultThreshold
			}
			if o.EngineSwitch > 0 {
				machine.Alternate = vm.Alternation{Engine: bytecodeinterp.New(machine), Period: o.EngineSwitch}
			}
			return Template, nil
		}
		if o.Engine == Template {
			return "", err
		}
	}
	if o.EngineSwitch > 0 {
		return "", errors.New("switching between the engines needs the template engine")
	}
	machine.Engine = bytecodeinterp.New(machine)
	return Zero, nil
}
