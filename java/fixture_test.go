package java_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"jvm.example/jvm/internal/jdk/jdktest"
	"jvm.example/jvm/java"
)

// classes is the folder for the compiled testdata.
var classes string

func TestMain(m *testing.M) {
	var err error
	if classes, err = os.MkdirTemp("", "classes"); err != nil {
		fmt.Println(err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(classes) }()
	m.Run()
}

var compiling sync.Once

// options returns those for a VM that has the testdata on its class path.
func options(t testing.TB) java.Options {
	t.Helper()
	compiling.Do(func() {
		javac := exec.Command(filepath.Join(jdktest.All(t)[0].Home, "bin", "javac"),
			"--release", "17", "-encoding", "UTF-8", "-d", classes, filepath.Join("testdata", "Subject.java"))
		if output, err := javac.CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
	})
	return java.Options{JDK: jdktest.Newest(t).Home, ClassPath: []string{classes}, MaxHeap: 64 << 20}
}

// start returns a VM that is closed when the test ends.
func start(t testing.TB, options java.Options) *java.VM {
	t.Helper()
	vm, err := java.New(options)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { check(t, vm.Close()) })
	return vm
}

// onEach runs a test with each JDK on the best engine, and with the newest on the zero engine.
func onEach(t *testing.T, test func(t *testing.T, options java.Options)) {
	o := options(t)
	for _, jdk := range jdktest.All(t) {
		o.JDK = jdk.Home
		t.Run(fmt.Sprint("jdk", jdk.Feature), func(t *testing.T) { test(t, o) })
	}
	o.Engine = java.Zero
	t.Run("zero", func(t *testing.T) { test(t, o) })
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v, want an error with %q", err, text)
	}
}

// call is java.Call for a call that has to succeed.
func call[R any](t testing.TB, target java.Target, method string, args ...any) R {
	t.Helper()
	result, err := java.Call[R](context.Background(), target, method, args...)
	check(t, err)
	return result
}

func get[T any](t testing.TB, target java.Target, field string) T {
	t.Helper()
	value, err := java.Get[T](context.Background(), target, field)
	check(t, err)
	return value
}

func construct(t testing.TB, class *java.Class, args ...any) *java.Object {
	t.Helper()
	object, err := class.New(context.Background(), args...)
	check(t, err)
	return object
}

func implement(t testing.TB, class *java.Class, implementation any) *java.Object {
	t.Helper()
	object, err := class.Implement(context.Background(), implementation)
	check(t, err)
	return object
}

func equal[T comparable](t *testing.T, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("got %v, want %v", got, want)
	}
}
