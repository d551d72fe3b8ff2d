package conform

import (
	"fmt"
	"slices"
	"strings"

	"jvm.example/jvm/internal/jdk"
)

// Mode is one way to run Java.
type Mode struct {
	Name    string
	Program []string // jvm and its option --jdk, or another JVM
	Options []string
}

// The names of the modes that have a part of their own.
const (
	zero        = "zero"
	interpreter = "interpreter"
	reference   = "reference"
)

// modeOptions lists this VM's modes. The first three are the ones for a case, and all are for random programs.
var modeOptions = [...]struct{ name, options string }{
	{zero, "--engine=zero"},
	{interpreter, "--engine=template -Xint"},
	{"stitched", "--engine=template -Xcomp"},
	{"mixed", "--engine=template --stitch-after=12"},
	{"baseline", "--engine=template --stitch-after=5 --cpu=baseline"},
	{"stress", "--engine=template --stitch-after=3 --engine-switch=37 --gc-stress=2000"},
}

// CaseModes is how many of ModeNames a case runs in by default.
const CaseModes = 3

// ModeNames returns the names of this VM's modes. The first runs on any processor.
func ModeNames() (names []string) {
	for _, m := range modeOptions {
		names = append(names, m.name)
	}
	return names
}

// Modes returns the named modes of a jvm binary, on the JDK in a folder.
func Modes(names []string, jvm, home string) (modes []Mode, err error) {
	for _, name := range names {
		i := slices.Index(ModeNames(), name)
		if i < 0 {
			return nil, fmt.Errorf("unknown mode %q: choose among %s", name, strings.Join(ModeNames(), ", "))
		}
		modes = append(modes, Mode{name, []string{jvm, "--jdk=" + home}, strings.Fields(modeOptions[i].options)})
	}
	return modes, nil
}

// Reference returns the mode of another JVM.
func Reference(java string) Mode { return Mode{Name: reference, Program: []string{java}} }

// java returns the command that stands for java.
func (m Mode) java() []string {
	if m.Name == reference {
		return slices.Concat(m.Program, m.Options)
	}
	return m.tool("run")
}

// tool returns a command of this VM that takes java's arguments.
func (m Mode) tool(command ...string) []string {
	return slices.Concat(m.Program[:1], command, m.Program[1:], m.Options)
}

// OwnCompiler returns the javac of a JDK, on the engine that the others are checked against.
func OwnCompiler(jvm string, j *jdk.JDK) Compiler {
	javac := []string{jvm, "run", "--engine=zero", "--jdk=" + j.Home, "-m", "jdk.compiler/com.sun.tools.javac.Main"}
	return Compiler{javac, "jvm on " + j.RuntimeVersion}
}
