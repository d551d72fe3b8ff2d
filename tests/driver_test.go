package tests

import (
	"path/filepath"
	"testing"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/classfile/classasm"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// These do what the Driver of random programs does, for tests that look into the VM meanwhile.

func compileSupport(t *testing.T) string {
	pattern := must(filepath.Abs("../internal/tools/conform/random/support/*.java"))(t)
	return compile(t, 17, nil, must(filepath.Glob(pattern))(t))
}

var systemLoader = &vm.MethodName{Class: "java/lang/ClassLoader", Name: "getSystemClassLoader", Descriptor: "()Ljava/lang/ClassLoader;"}

// applicationClass returns a class of the class path, initialised.
func applicationClass(t *vm.Thread, name string) (*meta.Class, error) {
	loader, err := systemLoader.Call(t)
	if err != nil {
		return nil, err
	}
	class, err := t.LoadClass(t.LoaderOf(loader.Ref()), name)
	if err != nil {
		return nil, err
	}
	return class, t.Initialize(class)
}

func assemble(classes []classasm.Class) (files [][]byte) {
	for _, class := range classes {
		files = append(files, class.Bytes())
	}
	return files
}

// defineAll defines classes in a new loader.
func defineAll(t *vm.Thread, files [][]byte) ([]*meta.Class, error) {
	driver, err := applicationClass(t, "Driver")
	if err != nil {
		return nil, err
	}
	loader, err := t.Construct(driver.DeclaredMethod("<init>", "()V"))
	classes := make([]*meta.Class, len(files))
	for i := 0; i < len(files) && err == nil; i++ {
		classes[i], err = t.DefineClass(&classload.Definition{Loader: t.LoaderOf(loader), Data: files[i]})
	}
	return classes, err
}

func static(t *vm.Thread, class *meta.Class, name string) vm.Value {
	field := class.DeclaredField(name, "")
	return t.Load(class.Mirror, uintptr(field.Offset), field.Type)
}

func setRound(t *vm.Thread, inputs *meta.Class, round int32) {
	field := inputs.DeclaredField("round", "")
	t.Store(inputs.Mirror, uintptr(field.Offset), field.Type, vm.Int(round))
}

// runRound calls a program once, and gives what it throws to the sink.
func runRound(t *vm.Thread, program, sink *meta.Class) error {
	_, err := t.Invoke(program.DeclaredMethod("run", "()V"), static(t, program, "self"))
	if thrown, ok := err.(*vm.Exception); ok {
		_, err = t.Invoke(sink.DeclaredMethod("caught", "(Ljava/lang/Throwable;)V"), vm.Object(thrown.Object))
	}
	return err
}
