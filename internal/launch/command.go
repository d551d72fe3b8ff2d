// Package launch parses a java command line, with the environment variables and
// argument files that extend it, into a description of what to run and how. It
// starts nothing, prints nothing, and imports no other package of the VM.
//
// As in the JDK, there are two stages. The launcher (launcher.go) finds what to
// run and rewrites its own options into VM options; those (options.go, flags.go)
// then become settings and system properties.
package launch

import (
	"cmp"
	"slices"
	"strings"
)

// A Command is a parsed command line.
type Command struct {
	Action Action
	Mode   Mode
	Target string   // the class, jar, module[/class] or source file; the module to describe
	Args   []string // the program's arguments

	Version      Stream // where to print the version first, if anywhere
	ShowSettings string // the -XshowSettings option as typed, if any

	VMArgs []string // the VM options, as RuntimeMXBean.getInputArguments lists them
	Notes  []string // lines for standard error, before anything else

	Settings
	properties []Property
}

// An Action is what a command asks for.
type Action uint8

// The actions.
const (
	Run             Action = iota // call the main method
	DryRun                        // load the main class and stop
	PrintVersion                  // boot, print the version and stop
	FullVersion                   // print the version in one line, without booting
	Help                          // print the usage
	ListModules                   // list the observable modules
	DescribeModule                // describe the module Target
	ValidateModules               // boot, which checks the module path, and stop
)

// A Mode says what kind of thing is launched. The values are those that
// sun.launcher.LauncherHelper.checkAndLoadMain takes.
type Mode int32

// The modes.
const (
	ModeNone Mode = iota
	ModeClass
	ModeJar
	ModeModule
	ModeSource
)

// A Stream is a place to print to. The zero value is nowhere.
type Stream uint8

// The streams.
const (
	Stdout Stream = iota + 1
	Stderr
)

// Settings are the options that configure the VM itself. A zero number asks for
// the VM's default.
type Settings struct {
	Engine     string // --engine: "auto", "zero" or "template"
	JDK        string // --jdk
	GCStress   int    // --gc-stress: collect at every n-th allocation
	CPUProfile string // --cpuprofile: a file for a profile of the Java code

	EngineSwitch int  // --engine-switch: change engine at every n-th message
	StitchAfter  int  // --stitch-after: how many calls and backward branches make a method hot
	Baseline     bool // --cpu=baseline: the template engine uses no instruction beyond SSE2

	MaxHeap          int64   // -Xmx, in bytes
	InitialHeap      int64   // -Xms, in bytes
	StackSize        int64   // -Xss, in bytes
	MaxRAMPercentage float64 // the default of MaxHeap, as a share of physical memory
	Processors       int     // -XX:ActiveProcessorCount

	Tuning
	Execution     Execution
	Verify        Verification
	Assertions    Assertions
	BootClassPath []string // -Xbootclasspath/a

	NoSharing         bool // -Xshare:off
	EnablePreview     bool // --enable-preview
	VerboseClass      bool // -verbose:class
	VerboseGC         bool // -verbose:gc
	NoFinalization    bool // --finalization=disabled
	ReduceSignals     bool // -Xrs
	DisableExplicitGC bool // -XX:+DisableExplicitGC
	NoCodeDetails     bool // -XX:-ShowCodeDetailsInExceptionMessages
	NoIntrinsics      bool // -XX:-UseIntrinsics
}

// Tuning is the settings that the runtime reads for itself.
type Tuning struct {
	ShowHiddenFrames   bool  // -XX:+ShowHiddenFrames: stack traces show the machinery of lambdas and method handles
	RelaxAccess        bool  // -XX:+RelaxAccessControlCheck: the classes of one loader may use each other's private members
	PadAllClasses      bool  // -XX:-RestrictContended: @Contended counts outside the JDK too
	ExitOnOutOfMemory  bool  // -XX:+ExitOnOutOfMemoryError
	CrashOnOutOfMemory bool  // -XX:+CrashOnOutOfMemoryError
	PerfMap            bool  // -XX:+DumpPerfMapAtExit: name the generated code for Linux perf
	TraceDepth         int   // -XX:MaxJavaStackTraceDepth
	MallocLimit        int64 // -XX:MallocMaxTestWords, in bytes: how much Unsafe may allocate
}

// MaxTraceDepth returns how many frames a stack trace may have.
func (t *Tuning) MaxTraceDepth() int { return cmp.Or(t.TraceDepth, 1024) }

// Execution says when methods are turned into machine code.
type Execution uint8

// The choices of -Xmixed, -Xint and -Xcomp.
const (
	Mixed       Execution = iota // when they are hot
	Interpreted                  // never
	Compiled                     // at their first call
)

// Verification says which classes are verified.
type Verification uint8

// The choices of -Xverify.
const (
	VerifyRemote Verification = iota // all but the boot loader's
	VerifyNone
	VerifyAll
)

// A Property is a system property.
type Property struct{ Key, Value string }

// Entry returns what to pass to LauncherHelper.checkAndLoadMain beside the mode,
// and the arguments of the main method that it finds, on a JDK of the given
// feature release. A source file is an argument of the JDK's source launcher.
func (c *Command) Entry(feature int) (what string, args []string) {
	if c.Mode != ModeSource {
		return c.Target, c.Args
	}
	launcher := "jdk.compiler/com.sun.tools.javac.launcher.SourceLauncher"
	if feature < 22 {
		launcher = "jdk.compiler/com.sun.tools.javac.launcher.Main"
	}
	return launcher, slices.Concat([]string{c.Target}, c.Args)
}

// Properties returns the system properties that the command sets on a JDK of the
// given feature release. Each key occurs once.
func (c *Command) Properties(feature int) []Property {
	properties := slices.Clone(c.properties)
	if c.Mode == ModeNone {
		return properties
	}
	what, args := c.Entry(feature)
	return withProperty(properties, "sun.java.command", strings.Join(slices.Concat([]string{what}, args), " "))
}

func withProperty(properties []Property, key, value string) []Property {
	if i := slices.IndexFunc(properties, func(p Property) bool { return p.Key == key }); i >= 0 {
		properties[i].Value = value
		return properties
	}
	return append(properties, Property{key, value})
}
