// Package assembly puts a VM together from its parts, as a parsed command line says, and carries the command out.
// It is the only package that imports both engines and the natives. Its clients are package java and the tools.
package assembly

import (
	"cmp"
	"errors"
	"io"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"sync"

	"jvm.example/jvm/amd64"
	"jvm.example/jvm/internal/boot"
	"jvm.example/jvm/internal/gc"
	"jvm.example/jvm/internal/jdk"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/natives"
	"jvm.example/jvm/internal/natives/lang"
	"jvm.example/jvm/internal/platform"
	"jvm.example/jvm/internal/vm"
)

// Options are a command line, and what a client can ask for beyond that.
type Options struct {
	*launch.Command
	Hooks

	Libraries []vm.Library // natives that come before the JDK's

	Stdout, Stderr io.Writer // for what the VM itself prints; by default the process's
}

// Hooks are a tool's ways into one VM. Each may be nil.
type Hooks struct {
	vm.Watch
	// Assembled is called once the VM has its engine and its natives, before it has run anything.
	Assembled func(*vm.VM)
}

// Machine is a VM with its engine, its natives and its first thread.
type Machine struct {
	*vm.VM
	Command  *launch.Command
	Template *amd64.Engine // nil where the zero engine was chosen
	Main     *boot.Main    // nil until Boot
}

const defaultStackSize = 1 << 20

// Choose finds a JDK, given its folder or nothing, and says which engine a name stands for on this machine.
func Choose(home, engine string) (*jdk.JDK, string, error) {
	if err := platform.Supported(); err != nil {
		return nil, "", err
	}
	engine, err := resolve(engine)
	if err != nil {
		return nil, "", err
	}
	library, err := jdk.Find(home)
	return library, engine, err
}

// plan is options with what they come to on this machine.
type plan struct {
	Options
	library    *jdk.JDK
	engine     string
	maxHeap    int64
	properties map[string]string
}

// New makes a VM that has run nothing.
func New(o Options) (*Machine, error) {
	library, engine, err := Choose(o.JDK, o.Engine)
	if err != nil {
		return nil, err
	}
	// Each Java thread that waits in a system call has a system thread, and Go would end the process at 10,000.
	debug.SetMaxThreads(math.MaxInt32)
	p := &plan{o, library, engine, o.heapLimit(), map[string]string{}}
	for _, property := range o.Properties(library.Feature) {
		p.properties[property.Key] = property.Value
	}
	m := p.fromImage()
	if m == nil {
		if m, err = p.assemble(); err != nil {
			return nil, err
		}
	}
	if o.Assembled != nil {
		o.Assembled(m.VM)
	}
	return m, nil
}

func (p *plan) assemble() (*Machine, error) {
	machine, err := vm.New(p.config())
	if err != nil {
		return nil, err
	}
	m := &Machine{VM: machine, Command: p.Command}
	if err := m.install(p.engine, &p.Options); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	m.Libraries = slices.Concat(p.Libraries, natives.All(p.nativesConfig(m)))
	return m, nil
}

// Boot attaches the first thread and runs the JDK's start-up. If that fails, it prints the cause and returns a *vm.Exit.
func (m *Machine) Boot() (err error) {
	if m.Main, err = boot.NewMain(m.VM); err != nil {
		return err
	}
	return m.Main.Do(boot.StartUp)
}

func (p *plan) config() vm.Config {
	o := &p.Options
	stdout := cmp.Or[io.Writer](o.Stdout, os.Stdout)
	logIf := func(wanted bool) io.Writer {
		if wanted {
			return stdout
		}
		return nil
	}
	return vm.Config{
		JDK:            p.library,
		MaxHeap:        p.maxHeap,
		StackSize:      cmp.Or(o.StackSize, defaultStackSize),
		Room:           sync.OnceValue(func() vm.Room { return vm.Room{Memory: lang.Memory(), Tasks: lang.Tasks()} }),
		Tuning:         o.Tuning,
		GCStress:       o.GCStress,
		BootClassPath:  o.BootClassPath,
		PatchModules:   patches(p.properties),
		EnablePreview:  o.EnablePreview,
		NoVerify:       o.Verify == launch.VerifyNone,
		NoIntrinsics:   o.NoIntrinsics,
		NoExplicitGC:   o.DisableExplicitGC,
		NoFinalization: o.NoFinalization,
		ClassLog:       logIf(o.VerboseClass),
		GCLog:          logIf(o.VerboseGC),
		Stdout:         stdout,
		Stderr:         cmp.Or[io.Writer](o.Stderr, os.Stderr),
		Watch:          o.Watch,
	}
}

// patches reads the properties in which the module system finds --patch-module, since the boot loader must follow them too.
func patches(properties map[string]string) map[string][]string {
	patches := map[string][]string{}
	for key, value := range properties {
		if module, paths, ok := strings.Cut(value, "="); ok && strings.HasPrefix(key, "jdk.module.patch.") {
			patches[module] = filepath.SplitList(paths)
		}
	}
	return patches
}

func (o *Options) heapLimit() int64 {
	if o.MaxHeap != 0 {
		return o.MaxHeap
	}
	return min(o.HeapShare(lang.Memory()), gc.MaxReservation()*3/4&^(1<<20-1))
}

// processors follows the container's CPU quota, as GOMAXPROCS does.
func (o *Options) processors() int {
	return cmp.Or(o.Processors, min(runtime.NumCPU(), runtime.GOMAXPROCS(0)))
}

func (p *plan) nativesConfig(m *Machine) natives.Config {
	c := p.Command
	name, info := m.title()
	return natives.Config{
		Config: lang.Config{
			Name:          name,
			Info:          info,
			Compiler:      m.compiler(),
			Properties:    p.properties,
			Arguments:     c.VMArgs,
			Assertions:    c.Assertions,
			Processors:    p.processors(),
			NoNullDetails: c.NoCodeDetails,
		},
		Signals: !c.ReduceSignals,
	}
}

// compiler names the CompilationMXBean. Programs take it that there is one unless they have asked for -Xint.
func (m *Machine) compiler() string {
	switch {
	case m.Command.Execution == launch.Interpreted:
		return ""
	case m.Template == nil:
		return "No Compiler"
	}
	return "Template Stitcher"
}
