package assembly

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/bytecodeinterp"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

// The names of the engines. The empty name is Auto.
const (
	Auto     = "auto"
	Zero     = "zero"
	Template = "template"
)

// resolve returns the engine that a name stands for on this machine.
func resolve(engine string) (string, error) {
	switch engine {
	case "", Auto:
		if amd64.Supported() == nil && platform.AllowsCode() {
			return Template, nil
		}
		return Zero, nil
	case Zero:
		return Zero, nil
	case Template:
		return Template, amd64.Supported()
	}
	return "", fmt.Errorf("unknown engine %q: choose auto, zero or template", engine)
}

// CPUFeatures returns the names of those that an engine's code uses on this machine.
func CPUFeatures(engine string) []string {
	if engine == Template {
		return amd64.Features()
	}
	return nil
}

// install gives a new VM its engine. Where the system refuses executable memory,
// that is the zero engine, unless the template engine was asked for by name.
func (m *Machine) install(engine string, o *Options) (err error) {
	if engine == Template {
		options := amd64.Options{Stitch: o.Execution != launch.Interpreted, Baseline: o.Baseline}
		// Where the options say when to stitch, it happens just then.
		options.Background = o.Execution == launch.Mixed && o.StitchAfter == 0 && o.processors() > 1
		if o.PerfMap {
			if options.PerfMap, err = createPerfMap(); err != nil {
				return err
			}
		}
		m.Template, err = amd64.New(m.VM, options)
		if err == nil {
			if m.Engine = m.Template; o.Execution != launch.Compiled {
				m.StitchThreshold = cmp.Or(int32(o.StitchAfter), amd64.DefaultThreshold)
			}
			if o.EngineSwitch > 0 {
				m.Alternate = vm.Alternation{Engine: bytecodeinterp.New(m.VM), Period: o.EngineSwitch}
			}
			return nil
		}
		if o.Engine == Template {
			return err
		}
	}
	if o.EngineSwitch > 0 {
		return errors.New("switching between the engines needs the template engine")
	}
	m.Engine = bytecodeinterp.New(m.VM)
	return nil
}

// createPerfMap makes the file in which perf looks for the symbols of this process. The folder is open to all users.
func createPerfMap() (*os.File, error) {
	path := fmt.Sprintf("/tmp/perf-%d.map", os.Getpid())
	_ = os.Remove(path) // of an earlier process; if it stays, creating this one fails
	return os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
}

// title returns the properties java.vm.name and java.vm.info.
func (m *Machine) title() (name, info string) {
	if m.Template == nil {
		return "Go 64-Bit Zero VM", "interpreted mode"
	}
	modes := [...]string{launch.Mixed: "mixed", launch.Interpreted: "interpreted", launch.Compiled: "compiled"}
	return "Go 64-Bit Template VM", modes[m.Command.Execution] + " mode"
}
