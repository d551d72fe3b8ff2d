package java

import "jvm.example/jvm/internal/tools/hook"

// Options say what kind of VM to make. The zero value of each field asks for the default.
type Options struct {
	// JDK is the folder of the JDK whose class library runs. By default it is JAVA_HOME,
	// else that of the java on the PATH, else the newest in the usual folders.
	JDK    string
	Engine Engine
	Mode   Mode

	// ClassPath sets the property java.class.path, unless Properties has it.
	ClassPath []string
	// BootClassPath is searched by the boot loader after the JDK's own classes.
	BootClassPath []string
	// Properties are system properties. The module system takes its options from them too, as jdk.module.*.
	Properties map[string]string
	Assertions Assertions

	MaxHeap        int64   // in bytes; by default HeapPercentage of the memory
	HeapPercentage float64 // of the machine's memory, or of the container's limit; by default 25
	StackSize      int64   // of each thread, in bytes
	Processors     int     // what Runtime.availableProcessors reports

	EnablePreview  bool
	VerboseClass   bool // print each class as it is loaded
	VerboseGC      bool // print a line for each collection
	NoVerify       bool // trust the bytecode of every class
	NoIntrinsics   bool // run the library's own code wherever it has any
	NoExplicitGC   bool // System.gc does nothing
	NoFinalization bool // never call finalize methods
	NoNullDetails  bool // a NullPointerException does not say what was null
	NoSignals      bool // leave the process's signals alone
	GCStress       int  // collect at every n-th allocation, to expose missing roots
	EngineSwitch   int  // move each thread to the other engine at every n-th call of the runtime; needs Template

	// Arguments are the options as they were typed, which RuntimeMXBean.getInputArguments reports.
	Arguments []string

	hooks
}

// hooks is how this module's own tools get at the VM.
type hooks = hook.Carrier

// Engine names a way to run bytecodes.
type Engine string

// The engines. The empty name is Auto.
const (
	Auto     Engine = "auto"     // Template where the machine can run it, else Zero
	Zero     Engine = "zero"     // the portable interpreter, written in Go
	Template Engine = "template" // generated amd64 code
)

// Mode says when the Template engine stitches a method's templates into straight code.
type Mode uint8

// The modes of -Xmixed, -Xint and -Xcomp.
const (
	Mixed       Mode = iota // when the method is hot
	Interpreted             // never
	Compiled                // at its first call
)

// Assertions say where assert statements are checked, as -ea and its relatives do.
type Assertions struct {
	User, System bool // the defaults for classes that have a loader, and for boot classes

	// A later rule beats an earlier one. A rule for a package covers those below it, and "" is the unnamed package.
	Classes, Packages []AssertionRule
}

// AssertionRule turns assertions on or off in a class or a package, which is named with dots.
type AssertionRule struct {
	Name    string
	Enabled bool
}
