package vm

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/zerostack"
)

const (
	// crashStatus is what a shell reports for a process that aborted, as HotSpot does after a crash.
	crashStatus = 134
	crashFrames = 24
)

var errFault = meta.Throw(meta.InternalError, "a fault occurred in an unsafe memory access operation")

// CatchFault, when deferred, turns a fault into an error. Memory outside the heap can fault at any
// time, as a mapped file does once it has been truncated. Its argument is the result of debug.SetPanicOnFault(true).
func CatchFault(previous bool, err *error) {
	debug.SetPanicOnFault(previous)
	switch cause := recover().(type) {
	case nil:
	case runtime.Error:
		*err = errFault
	default:
		panic(cause)
	}
}

// codeFault is the cause of a crash in generated code: where in the code cache that was.
type codeFault uint32

func (f codeFault) String() string {
	return fmt.Sprintf("a fault in generated code, at offset %#x", uint32(f))
}

// ReportCrash, when deferred on a thread's goroutine, turns a Go panic into a report, and halts the VM.
func (t *Thread) ReportCrash() {
	cause := recover()
	if cause == nil {
		return
	}
	var report strings.Builder
	fmt.Fprintf(&report, "#\n# The VM has crashed: %v\n# Unless the program has misused Unsafe, that is a bug in the VM.\n#\n\n", cause)
	fmt.Fprintf(&report, "Engine: %v\nJava frames, each at the last bytecode that it has stored:\n", t.engine())
	t.reportFrames(&report)
	if _, generated := cause.(codeFault); !generated {
		const linesPerGoFrame = 2
		lines := strings.SplitAfter(string(debug.Stack()), "\n")
		fmt.Fprintf(&report, "\nGo frames of %s", strings.Join(lines[:min(len(lines), 1+linesPerGoFrame*crashFrames)], ""))
	}
	_, _ = fmt.Fprint(t.Stderr, report.String())
	// The thread is left attached, so that no memory is freed under whatever it has broken.
	t.BeginBlocking()
	_ = t.Halt(crashStatus)
}

func (t *Thread) reportFrames(report *strings.Builder) {
	defer func() {
		if recover() != nil {
			report.WriteString("\t(the rest cannot be read)\n")
		}
	}()
	frames := 0
	for a := range t.Walk(t.Space) {
		if frames++; frames > crashFrames {
			report.WriteString("\t...\n")
			return
		}
		if a.BCI < 0 || a.BCI >= len(a.Method.Body().Bytecode) { // a new frame has stored none
			a.BCI = zerostack.NativeBCI
		}
		fmt.Fprintf(report, "\tat %v", Position{a.Method, a.BCI})
		if a.BCI != zerostack.NativeBCI {
			fmt.Fprintf(report, " bci %d: %v", a.BCI, bytecode.Decode(a.Method.Body().Bytecode, a.BCI).Op)
		}
		report.WriteByte('\n')
	}
}
