// Package java runs Java programs in a Go process, on the class library of an installed JDK.
//
// It assembles a VM from the internal packages, and is the only one that imports both engines.
package java

// VM is a Java virtual machine.
type VM struct{}

// Info describes the VM that some options give.
type Info struct {
	JDK         string   // its folder
	Feature     int      // its feature release, such as 25
	Version     string   // such as 25.0.3+9-LTS
	Engine      Engine   // Zero or Template
	CPUFeatures []string // those that the engine's code uses
}

// Describe finds the JDK and chooses the engine as New does, and starts nothing.
func Describe(options Options) (Info, error) { panic("not written") }

// ExitError says that the VM has ended, and has printed whatever there is to say about why.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { panic("not written") }

// New makes a VM and runs the JDK's start-up. If that fails, it prints the cause as java does and returns an *ExitError.
func New(options Options) (*VM, error) { panic("not written") }

// Kind says how a Program is named.
type Kind int32

// The kinds of program.
const (
	Class Kind = iota + 1
	Jar
	Module
	Source
)

// Program is something with a main method.
type Program struct {
	Kind Kind
	Name string
	Args []string
}

// Run calls the main method, waits for the other threads, runs the shutdown hooks, and returns java's exit status.
func (v *VM) Run(p Program) int { panic("not written") }

// Load is Run without the call of main: java's --dry-run.
func (v *VM) Load(p Program) int { panic("not written") }

// Shutdown ends a VM that runs no program, and returns the exit status.
func (v *VM) Shutdown() int { panic("not written") }

// Stream is one of the standard streams.
type Stream uint8

// The streams.
const (
	Stdout Stream = iota + 1
	Stderr
)

// PrintVersion prints what java's -version does on Stderr, or its --version on Stdout.
func (v *VM) PrintVersion(to Stream) error { panic("not written") }

// PrintSettings prints what java does for an option such as -XshowSettings:properties.
func (v *VM) PrintSettings(option string) error { panic("not written") }

// ListModules prints the observable modules.
func (v *VM) ListModules() error { panic("not written") }

// DescribeModule prints a module's descriptor.
func (v *VM) DescribeModule(name string) error { panic("not written") }
