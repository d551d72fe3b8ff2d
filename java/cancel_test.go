package java_test

import (
	"context"
	"errors"
	"io"
	"testing"
	"time"

	"jvm.example/jvm/java"
)

var endless = []string{"spin", "stubborn", "sleep", "await", "take", "library", "accept", "select", "read"}

// withSilentInput gives options a standard input on which nothing comes.
func withSilentInput(t testing.TB, o java.Options) java.Options {
	r, w := io.Pipe()
	t.Cleanup(func() { _ = w.Close() })
	o.Stdin = r
	return o
}

// begin calls a method that never returns on a new goroutine, and waits until it has begun.
func begin(ctx context.Context, t testing.TB, vm *java.VM, method string) <-chan error {
	t.Helper()
	begun, ended := make(chan struct{}), make(chan error, 1)
	signal := implement(t, vm.Class("java.lang.Runnable"), func() { close(begun) })
	go func() { ended <- java.Do(ctx, vm.Class("Subject"), method, signal) }()
	select {
	case <-begun:
	case err := <-ended:
		t.Fatalf("%s has ended with %v", method, err)
	}
	time.Sleep(5 * time.Millisecond) // which lets it get into its wait, though the outcome is the same if it does not
	return ended
}

func cancel(t *testing.T, vm *java.VM, method string) {
	t.Helper()
	ctx, cancel := context.WithCancel(t.Context())
	ended := begin(ctx, t, vm, method)
	cancel()
	if err := <-ended; err != context.Canceled {
		t.Errorf("%s has ended with %v", method, err)
	}
}

func TestAContextStopsAnyCall(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		vm := start(t, withSilentInput(t, options))
		for _, method := range endless {
			cancel(t, vm, method)
			equal(t, call[bool](t, vm.Class("java.lang.Thread"), "interrupted"), false)
		}
	})
}

func TestACancelledCallCleansUp(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		vm := start(t, options)
		subject := vm.Class("Subject")
		cancel(t, vm, "holding")
		equal(t, get[bool](t, subject, "cleanedUp"), true)
		equal(t, call[bool](t, subject, "isFree"), true)

		check(t, java.Set(t.Context(), subject, "cleanedUp", false))
		begin(t.Context(), t, vm, "hog")
		cancel(t, vm, "contend")
		equal(t, get[bool](t, subject, "cleanedUp"), true)
		equal(t, get[bool](t, subject, "ranUnlocked"), false)
	})
}

func TestCancellingSpoilsNoClass(t *testing.T) {
	vm := start(t, options(t))
	ctx, cancel := context.WithCancel(t.Context())
	check(t, java.Set(ctx, vm.Class("Subject"), "duringInit", implement(t, vm.Class("java.lang.Runnable"), func(ctx context.Context) {
		cancel()
		<-ctx.Done()
		time.Sleep(20 * time.Millisecond)
	})))
	equal(t, java.Do(ctx, vm.Class("Subject"), "initialize"), context.Canceled)
	equal(t, get[int](t, vm.Class("Subject$Slow"), "value"), 30_000)
}

func TestAnInnerDeadlineLeavesTheOuterCall(t *testing.T) {
	vm := start(t, options(t))
	nothing := implement(t, vm.Class("java.lang.Runnable"), func() {})
	task := implement(t, vm.Class("java.util.concurrent.Callable"), func(ctx context.Context) bool {
		ctx, cancel := context.WithTimeout(ctx, 5*time.Millisecond)
		defer cancel()
		return errors.Is(java.Do(ctx, vm.Class("Subject"), "stubborn", nothing), context.DeadlineExceeded)
	})
	equal(t, call[string](t, vm.Class("Subject"), "catching", task), "got true")
}
