// Package java runs Java programs in a Go process, on the class library of an installed JDK.
package java

import (
	"strconv"

	"jvm.example/jvm/internal/assembly"
)

// ExitError says that Java code has ended the VM.
type ExitError struct{ Status int }

func (e *ExitError) Error() string { return "the VM has exited with status " + strconv.Itoa(e.Status) }

// Main does what the java command does with args, of which the first is the command's name, and returns its exit status.
func Main(args []string) int { return assembly.Main(args) }

// Options say what kind of VM to make.
type Options struct {
	JDK    string
	Engine Engine
}

// Engine names a way to run bytecodes.
type Engine string

// The engines. The empty name is Auto.
const (
	Auto     Engine = assembly.Auto     // Template where the machine can run it, else Zero
	Zero     Engine = assembly.Zero     // the portable interpreter, written in Go
	Template Engine = assembly.Template // generated amd64 code
)

// Info describes the VM that some options give.
type Info struct {
	JDK         string   // its folder
	Feature     int      // its feature release, such as 25
	Version     string   // such as 25.0.3+9-LTS
	Engine      Engine   // Zero or Template
	CPUFeatures []string // those that the engine's code uses
}

// Describe finds the JDK and chooses the engine as New does, and starts nothing.
func Describe(options Options) (Info, error) {
	library, engine, err := assembly.Choose(options.JDK, string(options.Engine))
	if err != nil {
		return Info{}, err
	}
	return Info{library.Home, library.Feature, library.RuntimeVersion, Engine(engine), assembly.CPUFeatures(engine)}, nil
}
