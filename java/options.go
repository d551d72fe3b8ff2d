package java

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"

	"jvm.example/jvm/internal/assembly"
	"jvm.example/jvm/internal/launch"
)

// Options say what kind of VM to make. The zero value of each field asks for the default.
type Options struct {
	// JDK is the folder of the JDK whose class library runs. By default it is JAVA_HOME,
	// else that of the java on the PATH, else the newest in the usual folders.
	JDK    string
	Engine Engine

	// ClassPath lists folders and jars, which must exist. "lib/*" stands for the jars in lib.
	// By default there are only the JDK's classes.
	ClassPath []string
	// Properties are system properties.
	Properties map[string]string
	// MaxHeap limits the Java heap, in bytes. By default it may grow to a quarter of the memory.
	MaxHeap int64
	// Flags are further options of the java command, such as "-ea", "-Xss4m" or "--add-opens=…".
	// They beat the fields above.
	Flags []string

	// The standard streams are by default those of the process, which Java code cannot close.
	// Output is in UTF-8, and only one goroutine at a time calls Write.
	Stdin          io.Reader
	Stdout, Stderr io.Writer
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

// Describe finds the JDK and chooses the engine as [New] does, and starts nothing.
func Describe(options Options) (Info, error) {
	c, err := options.command()
	if err != nil {
		return Info{}, err
	}
	library, engine, err := assembly.Choose(c.JDK, c.Engine)
	if err != nil {
		return Info{}, err
	}
	return Info{library.Home, library.Feature, library.RuntimeVersion, Engine(engine), assembly.CPUFeatures(engine)}, nil
}

// command spells the options as a command line, so that one parser checks them all.
func (o *Options) command() (*launch.Command, error) {
	const separator = string(os.PathListSeparator)
	for _, entry := range o.ClassPath {
		if strings.Contains(entry, separator) {
			return nil, fmt.Errorf("the class path entry %q has a %q: give each folder or jar as an entry of its own", entry, separator)
		}
		if _, err := os.Stat(strings.TrimSuffix(entry, "*")); err != nil && entry != "*" {
			return nil, fmt.Errorf("bad class path: %w", err)
		}
	}
	// To the JDK an empty class path is the working directory.
	words := []string{"-Xrs", "--class-path=" + cmp.Or(strings.Join(o.ClassPath, separator), os.DevNull)}
	if o.MaxHeap != 0 {
		words = append(words, "-Xmx"+strconv.FormatInt(o.MaxHeap, 10))
	}
	for stream, w := range map[string]io.Writer{"stdout": o.Stdout, "stderr": o.Stderr} {
		if w != nil {
			words = append(words, "-D"+stream+".encoding=UTF-8", "-Dsun."+stream+".encoding=UTF-8")
		}
	}
	for _, key := range slices.Sorted(maps.Keys(o.Properties)) {
		if key == "" || strings.Contains(key, "=") {
			return nil, fmt.Errorf("%q cannot be the name of a property", key)
		}
		words = append(words, "-D"+key+"="+o.Properties[key])
	}
	if o.Engine != "" {
		words = append(words, "--engine="+string(o.Engine))
	}
	c, err := launch.ParseOptions(append(words, o.Flags...))
	if err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\nError: ") // the rest is about a process that is to exit
		return nil, errors.New(strings.ReplaceAll(strings.TrimPrefix(cause, "Error: "), "\n", ": "))
	}
	c.JDK = cmp.Or(c.JDK, o.JDK)
	return c, nil
}

// redirected returns the bits of vm.Host.Redirected.
func (o *Options) redirected() (bits uint8) {
	for fd, given := range []bool{o.Stdin != nil, o.Stdout != nil, o.Stderr != nil} {
		if given {
			bits |= 1 << fd
		}
	}
	return bits
}

// serial returns w guarded by a lock, or nil for nil.
func serial(turn *sync.Mutex, w io.Writer) io.Writer {
	if w == nil {
		return nil
	}
	return &serialWriter{turn, w}
}

type serialWriter struct {
	turn *sync.Mutex
	w    io.Writer
}

func (s *serialWriter) Write(data []byte) (int, error) {
	s.turn.Lock()
	defer s.turn.Unlock()
	return s.w.Write(data)
}
