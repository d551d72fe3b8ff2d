package java_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"time"

	"jvm.example/jvm/java"
)

func Example() {
	ctx := context.Background()
	vm, err := java.New(java.Options{})
	if err != nil {
		log.Fatal(err)
	}
	defer func() { _ = vm.Close() }()

	two, err := vm.Class("java.math.BigInteger").New(ctx, "2")
	if err != nil {
		log.Fatal(err)
	}
	power, err := java.Call[*java.Object](ctx, two, "pow", 100)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(java.Call[string](ctx, power, "toString"))
	// Output: 1267650600228229401496703205376 <nil>
}

// newVM is what the first example starts with.
func newVM() (context.Context, *java.VM, func()) {
	vm, err := java.New(java.Options{Stdout: os.Stdout})
	if err != nil {
		log.Fatal(err)
	}
	return context.Background(), vm, func() { _ = vm.Close() }
}

func ExampleCall() {
	ctx, vm, done := newVM()
	defer done()
	fmt.Println(java.Call[int](ctx, vm.Class("java.lang.Math"), "max", 3, 4))
	fmt.Println(java.Call[float64](ctx, vm.Class("java.lang.Math"), "max", 3, 4.5))
	fmt.Println(java.Call[string](ctx, vm.Class("java.lang.String"), "format", "%s is %x", "ten", 10))
	fmt.Println(java.Call[[]int](ctx, vm.Class("java.util.Arrays"), "copyOf", []int{1, 2}, 3))
	fmt.Println(java.Call[*string](ctx, vm.Class("java.lang.System"), "getProperty", "no.such"))
	// Output:
	// 4 <nil>
	// 4.5 <nil>
	// ten is a <nil>
	// [1 2 0] <nil>
	// <nil> <nil>
}

func ExampleGet() {
	ctx, vm, done := newVM()
	defer done()
	out, err := java.Get[*java.Object](ctx, vm.Class("java.lang.System"), "out")
	if err == nil {
		err = java.Do(ctx, out, "println", "Hello from Java")
	}
	if err != nil {
		log.Print(err)
	}
	// Output: Hello from Java
}

func ExampleVM_Convert() {
	ctx, vm, done := newVM()
	defer done()
	array, err := vm.Convert(ctx, []int{3, 1, 2})
	if err == nil {
		err = java.Do(ctx, vm.Class("java.util.Arrays"), "sort", array)
	}
	if err == nil {
		fmt.Println(java.As[[]int](ctx, array))
	}
	// Output: [1 2 3] <nil>
}

func ExampleClass_Implement() {
	ctx, vm, done := newVM()
	defer done()
	shortest, err := vm.Class("java.util.Comparator").Implement(ctx, func(a, b string) int { return len(a) - len(b) })
	if err != nil {
		log.Fatal(err)
	}
	words, err := java.Call[*java.Object](ctx, vm.Class("java.util.List"), "of", "gopher", "duke", "ferris")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(java.Call[string](ctx, vm.Class("java.util.Collections"), "min", words, shortest))
	// Output: duke <nil>
}

func ExampleException() {
	ctx, vm, done := newVM()
	defer done()
	_, err := java.Call[int](ctx, vm.Class("java.lang.Integer"), "parseInt", "x")
	if e, ok := errors.AsType[*java.Exception](err); ok {
		fmt.Println(e.Class)
		fmt.Println(e.Message)
		fmt.Println(e.Stack[len(e.Stack)-1].Method)
	}
	// Output:
	// java.lang.NumberFormatException
	// For input string: "x"
	// parseInt
}

func ExampleExitError() {
	ctx, vm, done := newVM()
	defer done()
	err := java.Do(ctx, vm.Class("java.lang.System"), "exit", 3)
	if exit, ok := errors.AsType[*java.ExitError](err); ok {
		fmt.Println("status", exit.Status)
	}
	// Output: status 3
}

func Example_timeout() {
	ctx, vm, done := newVM()
	defer done()
	ctx, cancel := context.WithTimeout(ctx, 10*time.Millisecond)
	defer cancel()
	fmt.Println(java.Do(ctx, vm.Class("java.lang.Thread"), "sleep", time.Hour.Milliseconds()))
	// Output: context deadline exceeded
}
