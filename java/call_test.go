package java_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"strings"
	"sync"
	"testing"

	"jvm.example/jvm/java"
)

type celsius float64

func TestArgumentsChooseAnOverloadAndAreConverted(t *testing.T) {
	vm := start(t, options(t))
	subject, builder := vm.Class("Subject"), construct(t, vm.Class("java.lang.StringBuilder"))
	five, err := vm.Convert(t.Context(), 5)
	check(t, err)
	for _, c := range []struct {
		method string
		args   []any
		want   any
	}{
		{"pick", []any{1}, "int"},
		{"pick", []any{int16(1)}, "int"},
		{"pick", []any{int64(1)}, "long"},
		{"pick", []any{uint32(1)}, "long"},
		{"pick", []any{float32(1)}, "double"},
		{"pick", []any{celsius(1)}, "double"},
		{"pick", []any{uint16('x')}, "char"},
		{"pick", []any{true}, "Object"},
		{"pick", []any{"x"}, "String"},
		{"pick", []any{builder}, "CharSequence"},
		{"pick", []any{five}, "Object"},
		{"pick", []any{[]int{1}}, "int[]"},
		{"pick", []any{[]int64{1}}, "Object"},
		{"pick", []any{"x", 1, nil, "y"}, "Object... 3"},
		{"pick", []any{"x", []string{"a", "b"}}, "Object... 2"},
		{"pick(Object)", []any{"x"}, "Object"},
		{"pick(java.lang.CharSequence)", []any{nil}, "CharSequence"},
		{"pick(String, Object...)", []any{"x"}, "Object... 0"},
		{"pick(boolean)", []any{true}, "private"},
		{"small", []any{byte(200), -3, 'é', 1.5}, "-56 -3 é 1.5"},
		{"widest", []any{math.MinInt64}, int64(math.MinInt64)},
		{"widest", []any{byte(200)}, int64(200)},
		{"widest", []any{five}, int64(5)},
		{"boxed", []any{1 << 40}, int64(1 << 40)},
		{"sum", []any{[]int{1 << 40, 1}}, int64(1<<40 + 1)},
		{"sum", []any{[]any{1, five}}, int64(6)},
		{"isTheFalse", []any{false}, true},
		{"show", []any{[][]string{{"a"}, nil}}, "String[][] [[[a], []]]"},
		{"show", []any{[]any{1, "b", nil, []bool{true}}}, "Object[] [[1, b, null, [true]]]"},
		{"show", []any{[]*int{new(1), nil}}, "Integer[] [[1, null]]"},
		{"show", []any{(*java.Object)(nil)}, "null"},
		{"show", []any{subject}, "Class [class Subject]"},
	} {
		if got, err := java.Call[any](t.Context(), subject, c.method, c.args...); got != c.want {
			t.Errorf("%s%v gave %v, %v; want %v", c.method, c.args, got, err, c.want)
		}
	}
}

func roundTrip[T any](t *testing.T, subject *java.Class, value T) {
	t.Helper()
	if got := call[T](t, subject, "same", value); !reflect.DeepEqual(got, value) {
		t.Errorf("%#v came back as %#v", value, got)
	}
}

func TestValuesComeBackAsTheyWent(t *testing.T) {
	subject := start(t, options(t)).Class("Subject")
	roundTrip(t, subject, "a\x00é€𝄞")
	roundTrip(t, subject, math.MinInt32)
	roundTrip(t, subject, byte(255))
	roundTrip(t, subject, uint32(math.MaxUint32))
	roundTrip(t, subject, math.SmallestNonzeroFloat64)
	roundTrip(t, subject, []byte{0, 128, 255})
	roundTrip(t, subject, []int{-1, 2})
	roundTrip(t, subject, []uint64{math.MaxInt64})
	roundTrip(t, subject, [][]float32{{1.5}, {}})
	roundTrip(t, subject, []*string{nil, new("x")})
	roundTrip[any](t, subject, []any{int8(-1), int32(2), int64(3), uint16(4), "five", nil, []byte{6}, true})

	class := call[*java.Class](t, construct(t, subject), "getClass")
	equal(t, call[int](t, class, "add", 1, 2), 3)
}

func TestMistakesAreNamed(t *testing.T) {
	vm, ctx := start(t, options(t)), t.Context()
	subject, released := vm.Class("Subject"), construct(t, vm.Class("Subject"))
	released.Release()
	released.Release()
	foreign := construct(t, start(t, options(t)).Class("Subject"))
	itself := []any{nil}
	itself[0] = itself
	for want, err := range map[string]error{
		"ClassNotFoundException: no.Such":                                             java.Do(ctx, vm.Class("no.Such"), "f"),
		"Subject has no static method missing":                                        java.Do(ctx, subject, "missing"),
		"Subject.add(string, int); there are: add(":                                   java.Do(ctx, subject, "add", "1", 2),
		"Subject.same(map[int]int)":                                                   java.Do(ctx, subject, "same", map[int]int{}),
		"pick(nil) is ambiguous":                                                      java.Do(ctx, subject, "pick", nil),
		"4294967296 overflows int":                                                    java.Do(ctx, subject, "add", 1, 1<<32),
		"18446744073709551615 overflows long":                                         java.Do(ctx, subject, "widest", uint64(math.MaxUint64)),
		"element 1: cannot use java.lang.String":                                      java.Do(ctx, subject, "sum", []any{1, "2"}),
		"argument 1 of java.lang.Object Subject.same(java.lang.Object): it is nested": java.Do(ctx, subject, "same", itself),
		"cycle(): it is nested":                                                       failure(java.Call[any](ctx, subject, "cycle")),
		"int Subject.add(int, int) as string":                                         failure(java.Call[string](ctx, subject, "add", 1, 2)),
		"300 overflows Go's int8":                                                     failure(java.Call[int8](ctx, subject, "add", 100, 200)),
		"-1 overflows Go's uint":                                                      failure(java.Call[uint](ctx, subject, "add", 0, -1)),
		"null, which a string cannot hold":                                            failure(java.Call[string](ctx, subject, "same", nil)),
		"cannot use size of null":                                                     java.Do(ctx, (*java.Object)(nil), "size"),
		"has been released":                                                           java.Do(ctx, released, "toString"),
		"argument 1 of same: the object has been":                                     java.Do(ctx, subject, "same", released),
		"another VM":                               java.Do(ctx, subject, "same", foreign),
		"java.util.List cannot be instantiated":    failure(vm.Class("java.util.List").New(ctx)),
		"java.lang.Math has no constructor":        failure(vm.Class("java.lang.Math").New(ctx)),
		"Subject.CONSTANT: it is final":            java.Set(ctx, subject, "CONSTANT", 1),
		"Subject.text is not static":               java.Set(ctx, subject, "text", ""),
		"Subject.counter: cannot use nil as long":  java.Set(ctx, subject, "counter", nil),
		"java.lang.String has no field COMPACT_ST": failure(java.Get[bool](ctx, vm.Class("java.lang.String"), "COMPACT_STRINGS")),
		"java.lang.Object has no main method":      vm.Class("java.lang.Object").Main(ctx),
	} {
		wantError(t, err, want)
	}
}

func failure[T any](_ T, err error) error { return err }

func TestObjectsHaveMethodsAndFields(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		vm, ctx := start(t, options), t.Context()
		subject := construct(t, vm.Class("Subject"), "made")
		equal(t, get[string](t, subject, "text"), "made")
		check(t, java.Set(ctx, subject, "text", "set"))
		equal(t, get[string](t, subject, "text"), "set")
		equal(t, get[int](t, subject, "secret"), -1)
		check(t, java.Set(ctx, vm.Class("Subject"), "counter", 1<<40))
		equal(t, get[int](t, subject, "counter"), 1<<40)
		equal(t, get[int](t, vm.Class("java.sql.Types"), "INTEGER"), 4)

		// The class of this list is not public, and some of its methods are an interface's.
		list := call[*java.Object](t, vm.Class("java.util.List"), "of", "a", "b")
		equal(t, call[int](t, call[*java.Object](t, list, "stream"), "count"), 2)
		equal(t, call[int](t, construct(t, vm.Class("java.lang.StringBuilder"), "abc"), "length"), 3)

		// These ask who is calling.
		equal(t, call[*java.Object](t, vm.Class("java.lang.Class"), "forName", "Subject").ClassName(), "java.lang.Class")
		equal(t, call[string](t, call[*java.Object](t, vm.Class("java.util.logging.Logger"), "getLogger", "x"), "getName"), "x")

		buffer, err := vm.Convert(ctx, make([]byte, 3))
		check(t, err)
		check(t, java.Do(ctx, construct(t, vm.Class("java.io.ByteArrayInputStream"), []byte("hi")), "read", buffer))
		filled, err := java.As[[]byte](ctx, buffer)
		check(t, err)
		equal(t, string(filled), "hi\x00")
	})
}

func TestExceptionsAreErrors(t *testing.T) {
	onEach(t, func(t *testing.T, options java.Options) {
		subject := start(t, options).Class("Subject")
		e, ok := errors.AsType[*java.Exception](java.Do(t.Context(), subject, "fail", "above"))
		if !ok {
			t.Fatal("fail has not thrown")
		}
		frame := "\tat Subject.fail(Subject.java:45)\n"
		equal(t, e.StackTrace(), "java.lang.IllegalStateException: above\n"+frame+"Caused by: java.io.IOException: below\n"+frame)
		equal(t, call[string](t, e.Object, "getLocalizedMessage"), "above")

		wantError(t, java.Do(t.Context(), subject, "recurse", 0), "java.lang.StackOverflowError")
		wantError(t, java.Do(t.Context(), subject, "length", make([]byte, 80<<20)), "java.lang.OutOfMemoryError")
		wantError(t, java.Do(t.Context(), subject, "unbound"), "java.lang.UnsatisfiedLinkError")
		equal(t, call[int](t, subject, "add", 1, 2), 3)
	})
}

func TestAnObjectLivesUntilItIsReleased(t *testing.T) {
	vm := start(t, options(t))
	object := construct(t, vm.Class("Subject"))
	reference := construct(t, vm.Class("java.lang.ref.WeakReference"), object)
	isGone := func() bool {
		runtime.GC()
		check(t, java.Do(t.Context(), vm.Class("java.lang.System"), "gc"))
		return call[bool](t, reference, "refersTo", nil)
	}
	equal(t, isGone(), false)
	object.Release()
	equal(t, isGone(), true)
}

func TestDroppedObjectsDoNotFillTheHeap(t *testing.T) {
	subject := start(t, options(t)).Class("Subject")
	for range 200 {
		equal(t, call[*java.Object](t, subject, "megabyte").ClassName(), "[B")
	}
}

func TestGoroutinesShareAVMThatKeepsCollecting(t *testing.T) {
	o := options(t)
	o.Flags = []string{"--gc-stress=97"}
	vm := start(t, o)
	shared := construct(t, vm.Class("java.util.concurrent.ConcurrentHashMap"))
	const goroutines, rounds = 100, 20
	var group sync.WaitGroup
	for g := range goroutines {
		group.Go(func() {
			for i := range rounds {
				key := fmt.Sprint(g, "-", i)
				words := []string{key, strings.Repeat("x", i)}
				err := java.Do(t.Context(), shared, "put", key, words)
				got, failed := java.Call[[]string](t.Context(), shared, "get", key)
				if err != nil || !reflect.DeepEqual(got, words) {
					t.Errorf("%s gave %v, %v, %v", key, got, err, failed)
				}
			}
		})
	}
	group.Wait()
	equal(t, call[int](t, shared, "size"), goroutines*rounds)
}

func TestOnThreadKeepsOneThread(t *testing.T) {
	vm := start(t, options(t))
	lock := construct(t, vm.Class("java.util.concurrent.locks.ReentrantLock"))
	check(t, vm.OnThread(t.Context(), func(ctx context.Context) error {
		check(t, java.Do(ctx, lock, "lock"))
		equal(t, call[bool](t, lock, "tryLock"), false)
		return java.Do(ctx, lock, "unlock")
	}))
	equal(t, call[bool](t, lock, "isLocked"), false)
}

func TestAnInterruptDoesNotOutliveItsCall(t *testing.T) {
	vm := start(t, options(t))
	check(t, java.Do(t.Context(), vm.Class("Subject"), "interruptSelf"))
	check(t, java.Do(t.Context(), vm.Class("java.lang.Thread"), "sleep", 1))
}

func TestACallOnIntsAllocatesNothing(t *testing.T) {
	subject, n := start(t, options(t)).Class("Subject"), 1000
	equal(t, testing.AllocsPerRun(100, func() { n, _ = java.Call[int](context.Background(), subject, "add", n, n/1000) }), 0)
	equal(t, n, 1101)
}
