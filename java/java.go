// Package java runs Java programs in a Go process, on the class library of an installed JDK.
//
// It assembles a VM from the internal packages, and is the only one that imports both engines.
package java

import (
	"errors"
	"strconv"

	"jvm.example/jvm/internal/boot"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/vm"
)

// VM is a Java virtual machine. Its methods run on the Java thread named main, one at a time.
type VM struct{ main *boot.Main }

// ExitError says that the VM has ended, and has printed whatever there is to say about why.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return "the VM has exited with status " + strconv.Itoa(e.Status) }

// New makes a VM and runs the JDK's start-up. If that fails, it prints the cause as java does and returns an *ExitError.
func New(options Options) (*VM, error) {
	machine, err := assemble(options)
	if err != nil {
		return nil, err
	}
	main, err := boot.NewMain(machine)
	if err != nil {
		return nil, err
	}
	v := &VM{main}
	if err := v.do(boot.StartUp); err != nil {
		return nil, err
	}
	return v, nil
}

func (v *VM) do(job func(t *vm.Thread) error) error {
	if exit, ended := errors.AsType[*vm.Exit](v.main.Do(job)); ended {
		return &ExitError{exit.Status}
	}
	return nil
}

// finish runs a last job, ends the VM and returns its exit status.
func (v *VM) finish(job func(t *vm.Thread) error) int {
	exit, _ := errors.AsType[*ExitError](v.do(func(t *vm.Thread) error { return boot.Finish(t, job(t)) }))
	return exit.Status
}

// Kind says how a Program is named.
type Kind int32

// The kinds of program. The module system is set up before any program is named, so the last three
// also depend on properties, which are given here beside each.
const (
	Class  = Kind(launch.ModeClass)  // a class on the class path
	Jar    = Kind(launch.ModeJar)    // a jar with a Main-Class, which is also the class path
	Module = Kind(launch.ModeModule) // module or module/class; jdk.module.main names the module
	Source = Kind(launch.ModeSource) // a source file; jdk.module.addmods.0 is ALL-DEFAULT
)

// Program is something with a main method.
type Program struct {
	Kind Kind
	Name string
	Args []string
}

// Run calls the main method, waits for the other threads, runs the shutdown hooks, and returns java's exit status.
func (v *VM) Run(p Program) int { return v.launch(p, true) }

// Load is Run without the call of main: java's --dry-run.
func (v *VM) Load(p Program) int { return v.launch(p, false) }

func (v *VM) launch(p Program, run bool) int {
	return v.finish(func(t *vm.Thread) error {
		command := launch.Command{Mode: launch.Mode(p.Kind), Target: p.Name, Args: p.Args}
		what, args := command.Entry(t.JDK.Feature)
		class, err := boot.LoadMain(t, command.Mode, what)
		if err != nil || !run {
			return err
		}
		return boot.CallMain(t, class, args)
	})
}

// Shutdown ends a VM that runs no program, and returns the exit status.
func (v *VM) Shutdown() int { return v.finish(func(*vm.Thread) error { return nil }) }

// Stream is one of the standard streams.
type Stream uint8

// The streams.
const (
	Stdout Stream = iota + 1
	Stderr
)

// PrintVersion prints what java's -version does on Stderr, or its --version on Stdout.
func (v *VM) PrintVersion(to Stream) error {
	return v.do(func(t *vm.Thread) error { return boot.PrintVersion(t, to == Stderr) })
}

// PrintSettings prints what java does for an option such as -XshowSettings:properties.
func (v *VM) PrintSettings(option string) error {
	return v.do(func(t *vm.Thread) error { return boot.PrintSettings(t, option) })
}

// ListModules prints the observable modules.
func (v *VM) ListModules() error { return v.do(boot.ListModules) }

// DescribeModule prints a module's descriptor.
func (v *VM) DescribeModule(name string) error {
	return v.do(func(t *vm.Thread) error { return boot.DescribeModule(t, name) })
}
