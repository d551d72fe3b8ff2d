package java_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"jvm.example/jvm/java"
)

func TestBadOptionsAreRefused(t *testing.T) {
	var output bytes.Buffer
	for want, o := range map[string]java.Options{
		`unknown engine "fast"`:            {Engine: "fast"},
		"JDK":                              {JDK: t.TempDir()},
		"Invalid maximum heap size":        {MaxHeap: -1},
		"Too small maximum heap":           {MaxHeap: 1024},
		"missing.jar":                      {ClassPath: []string{"missing.jar"}},
		"as an entry of its own":           {ClassPath: []string{"a.jar:b.jar"}},
		`"a=b" cannot be the name`:         {Properties: map[string]string{"a=b": "c"}},
		"Unrecognized option: -Xfast":      {Flags: []string{"-Xfast"}},
		"not a program or an action":       {Flags: []string{"-jar", "app.jar"}},
		"could not start, and has printed": {Flags: []string{"--add-modules=no.such"}, Stdout: &output},
	} {
		wantError(t, failure(java.New(o)), want)
	}
	wantError(t, errors.New(output.String()), "Module no.such not found")
}

func TestVMsHaveTheirOwnOptionsAndState(t *testing.T) {
	first, second := options(t), options(t)
	first.Properties, first.Flags = map[string]string{"who": "a=first"}, []string{"-ea"}
	second.ClassPath = nil
	a, b := start(t, first), start(t, second)
	equal(t, call[string](t, a.Class("java.lang.System"), "getProperty", "who"), "a=first")
	equal(t, call[*string](t, b.Class("java.lang.System"), "getProperty", "who"), nil)
	equal(t, call[bool](t, call[*java.Object](t, construct(t, a.Class("Subject")), "getClass"), "desiredAssertionStatus"), true)
	equal(t, call[int](t, call[*java.Object](t, a.Class("java.lang.Runtime"), "getRuntime"), "maxMemory"), 64<<20)

	t.Chdir(classes)
	wantError(t, failure(start(t, second).Class("Subject").New(t.Context())), "ClassNotFoundException")
}

func TestStreamsAreTheHostsToGive(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		var stdout, stderr bytes.Buffer
		options.Stdin, options.Stdout, options.Stderr = strings.NewReader("typed €\n"), &stdout, &stderr
		subject := start(t, options).Class("Subject")
		check(t, subject.Main(t.Context(), "a", "b"))
		check(t, java.Do(t.Context(), subject, "streams"))
		equal(t, stdout.String(), "main a+b\ntyped € é\nby channel")
		equal(t, stderr.String(), "to stderr")
	})
}

func TestJavaCannotCloseTheHostsStreams(t *testing.T) {
	system := start(t, options(t)).Class("java.lang.System")
	before, err := os.Stdout.Stat()
	check(t, err)
	check(t, java.Do(t.Context(), get[*java.Object](t, system, "out"), "close"))
	after, err := os.Stdout.Stat()
	check(t, err)
	equal(t, os.SameFile(before, after), true)
}

func TestTheHostKeepsItsSignals(t *testing.T) {
	vm, received := start(t, options(t)), make(chan os.Signal, 1)
	signal.Notify(received, os.Interrupt)
	defer signal.Stop(received)
	self, err := os.FindProcess(os.Getpid())
	check(t, err)
	check(t, self.Signal(os.Interrupt))
	<-received
	handler := implement(t, vm.Class("sun.misc.SignalHandler"), func(*java.Object) {})
	wantError(t, java.Do(t.Context(), vm.Class("sun.misc.Signal"), "handle", construct(t, vm.Class("sun.misc.Signal"), "INT"), handler), "already used")
}

func addHook(t *testing.T, vm *java.VM, hook func()) {
	thread := construct(t, vm.Class("java.lang.Thread"), implement(t, vm.Class("java.lang.Runnable"), hook))
	check(t, java.Do(t.Context(), call[*java.Object](t, vm.Class("java.lang.Runtime"), "getRuntime"), "addShutdownHook", thread))
}

func TestExitEndsOnlyItsVM(t *testing.T) {
	vm, other := start(t, withSilentInput(t, options(t))), start(t, options(t))
	hooks := make(chan struct{}, 2)
	addHook(t, vm, func() { hooks <- struct{}{} })
	reading := begin(t.Context(), t, vm, "read")
	exit := java.Do(t.Context(), vm.Class("java.lang.System"), "exit", 3)
	for _, err := range []error{exit, <-reading, java.Do(t.Context(), vm.Class("Subject"), "add", 1, 2)} {
		if exit, ok := errors.AsType[*java.ExitError](err); !ok || exit.Status != 3 {
			t.Errorf("got %v, want status 3", err)
		}
	}
	check(t, vm.Close())
	equal(t, len(hooks), 1)
	equal(t, call[int](t, other.Class("Subject"), "add", 1, 2), 3)
}

func TestCloseRunsHooksAndEndsCalls(t *testing.T) {
	vm := start(t, withSilentInput(t, options(t)))
	hooks, object := make(chan struct{}, 1), construct(t, vm.Class("Subject"))
	addHook(t, vm, func() { hooks <- struct{}{} })
	var calls []<-chan error
	for _, method := range endless {
		calls = append(calls, begin(context.Background(), t, vm, method))
	}
	waiting, inGo := make(chan struct{}), make(chan error, 1)
	task := implement(t, vm.Class("java.lang.Runnable"), func(ctx context.Context) { close(waiting); <-ctx.Done() })
	go func() { inGo <- java.Do(context.Background(), task, "run") }()
	<-waiting

	check(t, vm.Close())
	equal(t, len(hooks), 1)
	for _, ended := range append(calls, inGo) {
		equal(t, <-ended, java.ErrClosed)
	}
	equal(t, java.Do(t.Context(), object, "toString"), java.ErrClosed)
	equal(t, vm.OnThread(t.Context(), func(context.Context) error { return nil }), java.ErrClosed)
	equal(t, object.ClassName(), "Subject")
	object.Release()
}

// holdings is what the process has of the things that a VM could leak.
type holdings struct{ descriptors, goroutines, children, mappedFiles int }

func measure(t *testing.T) (h holdings, megabytes int) {
	descriptors, err := os.ReadDir("/proc/self/fd")
	check(t, err)
	h.descriptors, h.goroutines = len(descriptors), runtime.NumGoroutine()
	statuses, _ := filepath.Glob("/proc/[0-9]*/status")
	for _, path := range statuses {
		status, _ := os.ReadFile(path)
		h.children += bytes.Count(status, fmt.Appendf(nil, "\nPPid:\t%d\n", os.Getpid()))
	}
	maps, err := os.ReadFile("/proc/self/maps")
	check(t, err)
	h.mappedFiles = bytes.Count(maps, []byte(" /"))
	// Go's own heap lies within addresses that it has reserved, and counts only once they can be written.
	for line := range strings.Lines(string(maps)) {
		var from, to int
		var permissions string
		if _, err := fmt.Sscanf(line, "%x-%x %s", &from, &to, &permissions); err == nil && permissions[1] == 'w' {
			megabytes += to - from
		}
	}
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return h, (megabytes - int(stats.Sys)) >> 20
}

func TestCloseFreesAllThatJavaHolds(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		hoard := func() {
			options.Stdin = strings.NewReader("")
			vm := start(t, options)
			check(t, java.Do(t.Context(), vm.Class("Subject"), "hoard", t.TempDir()))
			check(t, vm.Close())
		}
		check(t, start(t, options).Close()) // whatever Go itself sets up once
		before, memory := measure(t)
		hoard()
		// A child process, and goroutines that have finished their work, may need a moment more.
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(10 * time.Millisecond) {
			after, grown := measure(t)
			after.goroutines = max(after.goroutines, before.goroutines)
			if grown -= memory; after == before && grown < 8 {
				return
			} else if time.Now().After(deadline) {
				t.Fatalf("the process had %+v, and has %+v and %d MB more", before, after, grown)
			}
		}
	})
}
