package boot

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/launch"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

const helperClass = "sun/launcher/LauncherHelper"

var (
	checkAndLoadMain   = &vm.MethodName{Class: helperClass, Name: "checkAndLoadMain", Descriptor: "(ZILjava/lang/String;)Ljava/lang/Class;"}
	makePlatformString = &vm.MethodName{Class: helperClass, Name: "makePlatformString", Descriptor: "(Z[B)Ljava/lang/String;"}
	showSettings       = &vm.MethodName{Class: helperClass, Name: "showSettings", Descriptor: "(ZLjava/lang/String;JJJ)V"}
	listModules        = &vm.MethodName{Class: helperClass, Name: "listModules", Descriptor: "()V"}
	describeModule     = &vm.MethodName{Class: helperClass, Name: "describeModule", Descriptor: "(Ljava/lang/String;)V"}
	printVersion       = &vm.MethodName{Class: "java/lang/VersionProps", Name: "print", Descriptor: "(Z)V"}
	shutdown           = &vm.MethodName{Class: "java/lang/Shutdown", Name: "shutdown", Descriptor: "()V"}

	mainType     = &vm.Field[int32]{Class: helperClass, Name: "mainType"}    // JDK 21
	isStaticMain = &vm.Field[bool]{Class: helperClass, Name: "isStaticMain"} // JDK 25
	noArgMain    = &vm.Field[bool]{Class: helperClass, Name: "noArgMain"}    // JDK 25
)

// LoadMain returns the main class of a class, jar or module. The library reports most faults itself, and exits.
func LoadMain(t *vm.Thread, mode launch.Mode, what string) (*meta.Class, error) {
	name, err := platformString(t, what)
	if err != nil {
		return nil, err
	}
	mirror, err := checkAndLoadMain.Call(t, vm.Bool(true), vm.Int(int32(mode)), vm.Object(name))
	if err != nil {
		if t.Exited() == nil {
			_, _ = fmt.Fprintln(t.Stderr, "Error: A JNI error has occurred, please check your installation and try again")
		}
		return nil, err
	}
	return t.ClassOfMirror(mirror.Ref()), nil
}

// mainForm returns which kind of main method LoadMain has found (JLS §12.1.4).
func mainForm(t *vm.Thread) (static, takesArguments bool) {
	switch {
	case isStaticMain.Exists(t):
		return isStaticMain.Get(t, heap.Null), !noArgMain.Get(t, heap.Null)
	case mainType.Exists(t):
		bits := mainType.Get(t, heap.Null)
		return bits&2 == 0, bits&1 == 0
	}
	return true, true
}

// CallMain calls the main method of the class that LoadMain has returned.
func CallMain(t *vm.Thread, class *meta.Class, arguments []string) error {
	if err := t.Initialize(class); err != nil {
		return err
	}
	static, takesArguments := mainForm(t)
	descriptor := "()V"
	var args []vm.Value
	if !static {
		instance, err := t.Construct(class.DeclaredMethod("<init>", "()V"))
		if err != nil {
			return err
		}
		args = append(args, vm.Object(instance))
	}
	if takesArguments {
		array, err := vm.NewArrayFrom(t, "java/lang/String", arguments, func(s string) (heap.Ref, error) { return platformString(t, s) })
		if err != nil {
			return err
		}
		descriptor, args = "([Ljava/lang/String;)V", append(args, vm.Object(array))
	}
	main := t.FindMethod(class, "main", descriptor)
	if main == nil || main.Flags.IsStatic() != static {
		return meta.Throw(meta.NoSuchMethodError, "main")
	}
	_, err := t.Invoke(main, args...)
	return err
}

// platformString decodes a word of the command line in the encoding of the locale.
func platformString(t *vm.Thread, word string) (heap.Ref, error) {
	if !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return t.NewString(word)
	}
	data, err := t.NewBytes([]byte(word))
	if err != nil {
		return heap.Null, err
	}
	s, err := makePlatformString.Call(t, vm.Bool(true), vm.Object(data))
	return s.Ref(), err
}

// Finish ends the main thread, which has thrown failure unless that is nil. It then waits for the threads
// that are not daemons, runs the shutdown hooks and halts the VM.
func Finish(t *vm.Thread, failure error) error {
	if err := t.Exited(); err != nil {
		return err
	}
	status := 0
	if failure != nil {
		status = failureStatus
		t.Uncaught(failure)
	}
	t.End()
	// With no memory left for the thread or for its hooks, the VM ends without them.
	adopted := t.Adopt("DestroyJavaVM", false) == nil
	if t.AwaitNonDaemons() == nil && adopted {
		_, _ = shutdown.Call(t)
	}
	return t.Halt(status)
}

// PrintVersion prints the versions of the library and of the VM.
func PrintVersion(t *vm.Thread, toStderr bool) error {
	return call(printVersion, vm.Bool(toStderr))(t)
}

// PrintSettings prints what an -XshowSettings option asks for. Of the sizes, it shows those that the command has set.
func PrintSettings(t *vm.Thread, c *launch.Command) error {
	text, err := t.NewString(c.ShowSettings)
	if err != nil {
		return err
	}
	return call(showSettings, vm.Bool(true), vm.Object(text), vm.Long(c.InitialHeap), vm.Long(c.MaxHeap), vm.Long(c.StackSize))(t)
}

// ListModules prints the observable modules.
func ListModules(t *vm.Thread) error { return call(listModules)(t) }

// DescribeModule prints a module's descriptor.
func DescribeModule(t *vm.Thread, module string) error {
	name, err := platformString(t, module)
	if err != nil {
		return err
	}
	return call(describeModule, vm.Object(name))(t)
}
