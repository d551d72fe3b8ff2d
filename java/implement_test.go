package java_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"testing"
	"weak"

	"jvm.example/jvm/java"
)

func TestGoImplementsInterfaces(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		vm := start(t, options)
		list := construct(t, vm.Class("java.util.ArrayList"))
		n := 0
		iterator := implement(t, vm.Class("java.util.Iterator"), java.Methods{
			"hasNext":  func() bool { return n < 3 },
			"next":     func() string { n++; return "abc"[:n] },
			"toString": func() string { return "from Go" },
		})
		add := implement(t, vm.Class("java.util.function.Consumer"), func(ctx context.Context, s string) error {
			return java.Do(ctx, list, "add", s)
		})
		check(t, java.Do(t.Context(), iterator, "forEachRemaining", add))
		longest := implement(t, vm.Class("java.util.Comparator"), func(a, b string) int { return len(b) - len(a) })
		check(t, java.Do(t.Context(), list, "sort", longest))
		equal(t, call[string](t, list, "toString"), "[abc, ab, a]")
		equal(t, call[string](t, vm.Class("java.lang.String"), "valueOf", iterator), "from Go")

		names := make(chan string, 1)
		thread := construct(t, vm.Class("java.lang.Thread"), implement(t, vm.Class("java.lang.Runnable"), func(ctx context.Context) error {
			current, _ := java.Call[*java.Object](ctx, vm.Class("java.lang.Thread"), "currentThread")
			name, err := java.Call[string](ctx, current, "getName")
			names <- name
			return err
		}), "Java's own")
		check(t, java.Do(t.Context(), thread, "start"))
		equal(t, <-names, "Java's own")
	})
}

func TestGoImplementsNativeMethods(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		vm, ctx := start(t, options), t.Context()
		subject := vm.Class("Subject")
		check(t, subject.Native(ctx, "twice", func(n int64) int64 { return 2 * n }))
		equal(t, call[int](t, subject, "callTwice", 1000), 999000)
		check(t, subject.Native(ctx, "twice", func(int) int { return 1 << 32 }))
		equal(t, call[int](t, subject, "callTwice", 1000), 1000<<32)

		check(t, subject.Native(ctx, "label", func(ctx context.Context, this *java.Object, prefix string, d float64, b bool) (string, error) {
			text, err := java.Get[string](ctx, this, "text")
			return fmt.Sprintln(prefix, text, d, b), err
		}))
		equal(t, call[string](t, construct(t, subject), "label", "at", 2.5, true), "at start 2.5 true\n")

		locked := implement(t, vm.Class("java.util.function.IntSupplier"), func(ctx context.Context) (int, error) {
			return java.Call[int](ctx, subject, "locked", implement(t, vm.Class("java.util.function.IntSupplier"), func() int { return 4 }))
		})
		equal(t, call[int](t, subject, "locked", locked), 4)
	})
}

func TestEndlessRecursionThroughGoOverflowsTheStack(t *testing.T) {
	o := options(t)
	o.Flags = []string{"-Xss136k"}
	subject := start(t, o).Class("Subject")
	check(t, subject.Native(t.Context(), "again", func(ctx context.Context, depth int) (int, error) {
		return java.Call[int](ctx, subject, "again", depth+1)
	}))
	wantError(t, java.Do(t.Context(), subject, "again", 0), "java.lang.StackOverflowError")
}

func TestErrorsCrossJavaFrames(t *testing.T) {
	vm, ctx := start(t, options(t)), t.Context()
	subject, callable := vm.Class("Subject"), vm.Class("java.util.concurrent.Callable")
	for want, task := range map[string]func(context.Context) (any, error){
		"java.lang.RuntimeException: EOF": func(context.Context) (any, error) { return nil, io.EOF },
		"java.io.IOException: made in Go": func(context.Context) (any, error) {
			return nil, &java.Exception{Class: "java.io.IOException", Message: "made in Go"}
		},
		"java.lang.IllegalStateException: passed on": func(ctx context.Context) (any, error) { return nil, java.Do(ctx, subject, "fail", "passed on") },
		"java.lang.String is not a Throwable":        func(context.Context) (any, error) { return nil, &java.Exception{Class: "java.lang.String"} },
		"Callable.call(): broken":                    func(context.Context) (any, error) { panic("broken") },
		"nil pointer dereference":                    func(context.Context) (any, error) { return nil, (*java.Exception)(nil) },
		"Callable.call(): runtime error":             func(context.Context) (any, error) { return nil, (*os.PathError)(nil) },
		"chan int has no counterpart":                func(context.Context) (any, error) { return make(chan int), nil },
	} {
		wantError(t, errors.New(call[string](t, subject, "catching", implement(t, callable, task))), want)
	}

	future := construct(t, vm.Class("java.util.concurrent.FutureTask"), implement(t, callable, func() (int, error) { return 0, io.EOF }))
	check(t, java.Do(ctx, future, "run"))
	if err := java.Do(ctx, future, "get"); !errors.Is(err, io.EOF) {
		t.Errorf("got %v, want Go's error among its causes", err)
	}
}

func TestFunctionsThatDoNotFitAreRefused(t *testing.T) {
	vm, ctx := start(t, options(t)), t.Context()
	iterator, supplier := vm.Class("java.util.Iterator"), vm.Class("java.util.function.IntSupplier")
	for want, err := range map[string]error{
		"Subject is not an interface":      failure(vm.Class("Subject").Implement(ctx, func() {})),
		"is not a functional interface":    failure(iterator.Implement(ctx, func() {})),
		"needs a function for: next()":     failure(iterator.Implement(ctx, java.Methods{"hasNext": func() bool { return false }})),
		"has no method nxt":                failure(iterator.Implement(ctx, java.Methods{"nxt": func() {}})),
		"func() string cannot implement":   failure(supplier.Implement(ctx, func() string { return "" })),
		"func(int) int cannot implement":   failure(supplier.Implement(ctx, func(int) int { return 0 })),
		"needs a function, and has been":   failure(supplier.Implement(ctx, nil)),
		"Subject has no native method add": vm.Class("Subject").Native(ctx, "add", func(int, int) int { return 0 }),
		"java.lang.System is the JDK's":    vm.Class("java.lang.System").Native(ctx, "nanoTime", func() int { return 0 }),
	} {
		wantError(t, err, want)
	}
}

func TestAFunctionLivesAsLongAsItsObject(t *testing.T) {
	vm := start(t, options(t))
	state := new([64]int)
	captured, holder := weak.Make(state), construct(t, vm.Class("java.util.ArrayList"))
	task := implement(t, vm.Class("java.lang.Runnable"), func() { state[0]++ })
	check(t, java.Do(t.Context(), holder, "add", task))
	task.Release()
	isGone := func() bool {
		check(t, java.Do(t.Context(), vm.Class("java.lang.System"), "gc"))
		runtime.GC()
		return captured.Value() == nil
	}
	equal(t, isGone(), false)
	check(t, java.Do(t.Context(), holder, "clear"))
	equal(t, isGone(), true)
}

func TestGoexitEndsOnlyTheVM(t *testing.T) {
	vm := start(t, options(t))
	task, done := implement(t, vm.Class("java.lang.Runnable"), runtime.Goexit), make(chan struct{})
	go func() {
		defer close(done)
		_ = java.Do(t.Context(), task, "run")
	}()
	<-done
	wantError(t, java.Do(t.Context(), task, "run"), "exited with status 1")
}
