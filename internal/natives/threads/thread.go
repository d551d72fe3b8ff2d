package threads

import (
	"time"
	"unsafe"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/lang"
	"jvm.example/jvm/internal/vm"
)

func threadNatives() []vm.Native {
	return []vm.Native{
		{Method: "registerNatives", Func: vm.Nothing()},
		{Method: "currentThread", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return t.Current, nil })},
		{Method: "currentCarrierThread", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return t.Carrier, nil })},
		{Method: "setCurrentThread", Func: vm.Void2(setCurrentThread)},
		{Method: "getNextThreadIdOffset", Func: vm.Func0(newIDCounter)},
		{Method: "start0", Func: vm.Void1((*vm.Thread).StartThread)},
		{Method: "interrupt0", Func: vm.Void1(interrupt)},
		{Method: "holdsLock", Func: vm.Func1(holdsLock)},

		{Method: "yield", Func: vm.Void0(yield)}, // JDK 17
		{Method: "yield0", Func: vm.Void0(yield)},
		{Method: "sleep", Func: vm.Void1(sleepMillis)},      // JDK 17
		{Method: "sleep0", Func: vm.Void1(sleepNanos)},      // JDK 21
		{Method: "sleepNanos0", Func: vm.Void1(sleepNanos)}, // JDK 25

		{Method: "getThreads", Func: vm.Func0(getThreads)},
		{Method: "dumpThreads", Func: vm.Func1(dumpThreads)},
		{Method: "getStackTrace0", Func: vm.Func1(getStackTrace)},

		{Method: "scopedValueCache", Func: vm.Func0(func(t *vm.Thread) (heap.Ref, error) { return t.ScopedValueCache, nil })},
		{Method: "setScopedValueCache", Func: vm.Void1(setScopedValueCache)},
		{Method: "findScopedValueBindings", Func: vm.Func0(findScopedValueBindings)},
		{Method: "ensureMaterializedForStackWalk", Func: vm.Nothing()}, // no object is ever optimised away

		// JDK 17
		{Method: "stop0", Func: vm.Void2((*vm.Thread).Stop)},
		{Method: "suspend0", Func: vm.Void1(func(t *vm.Thread, thread heap.Ref) error { return t.Suspend(thread, true) })},
		{Method: "resume0", Func: vm.Void1(func(t *vm.Thread, thread heap.Ref) error { return t.Suspend(thread, false) })},

		// A goroutine has no priority and no name, and only Windows has an event for interrupts.
		{Method: "setPriority0", Func: vm.Void2(setPriority)},
		{Method: "setNativeName", Func: vm.Nothing()},
		{Method: "clearInterruptEvent", Func: vm.Nothing()},
	}
}

func setCurrentThread(t *vm.Thread, _, current heap.Ref) error {
	t.Current = current
	return nil
}

// setPriority has to set the field, which the library leaves to the VM for a thread that is a platform one.
func setPriority(t *vm.Thread, thread heap.Ref, priority int32) error {
	t.SetPriority(thread, priority)
	return nil
}

var primordialID = &vm.Field[int64]{Class: "java/lang/Thread", Name: "PRIMORDIAL_TID"}

// newIDCounter returns the address of a counter that starts after the ID of the first thread.
func newIDCounter(t *vm.Thread) (int64, error) {
	addr, err := t.Space.Allocate(nil, unsafe.Sizeof(int64(0)))
	if err != nil {
		return 0, err
	}
	counter := heap.At[int64](t.Memory, addr)
	if *counter = 2; primordialID.Exists(t) {
		*counter = primordialID.Get(t, heap.Null) + 1
	}
	return int64(uintptr(t.Base())) + int64(addr), nil
}

// interrupt finds the thread's flag set already.
func interrupt(t *vm.Thread, thread heap.Ref) error { return unpark(t, heap.Null, thread) }

func yield(t *vm.Thread) error {
	t.Yield()
	return t.Requested()
}

func sleepMillis(t *vm.Thread, millis int64) error {
	if millis < 0 {
		return errNegativeTimeout
	}
	return sleep(t, duration(millis))
}

func sleepNanos(t *vm.Thread, nanos int64) error {
	if nanos < 0 {
		return meta.Throw(meta.IllegalArgumentException, "nanosecond timeout value out of range")
	}
	return sleep(t, time.Duration(nanos))
}

func sleep(t *vm.Thread, d time.Duration) error {
	if d == 0 {
		t.Yield()
	} else {
		t.Sleep(d)
	}
	return interruption(t, "sleep interrupted")
}

// interruption returns the error with which a wait ends, if any.
func interruption(t *vm.Thread, message string) error {
	interrupted := t.TakeInterrupt()
	if err := t.Requested(); err != nil || !interrupted {
		return err
	}
	return meta.Throw(meta.InterruptedException, message)
}

func getThreads(t *vm.Thread) (heap.Ref, error) {
	return vm.NewArrayFrom(t, "java/lang/Thread", t.PlatformThreads(), func(r heap.Ref) (heap.Ref, error) { return r, nil })
}

// describe returns what java.lang.Threads are doing at one moment.
func describe(t *vm.Thread, threads ...heap.Ref) []vm.ThreadInfo {
	infos := make([]vm.ThreadInfo, len(threads))
	t.StopWorld(func() {
		for i, thread := range threads {
			if thread == heap.Null {
				continue
			}
			if runner := t.ThreadOf(thread); runner != nil {
				infos[i] = t.Describe(runner)
			}
		}
	})
	return infos
}

// stackTrace returns a StackTraceElement[], or null for a thread that is not alive.
func stackTrace(t *vm.Thread, info vm.ThreadInfo) (heap.Ref, error) {
	if info.Object == heap.Null {
		return heap.Null, nil
	}
	return lang.StackTrace(t, info.Frames[:min(len(info.Frames), t.MaxTraceDepth())])
}

func getStackTrace(t *vm.Thread, thread heap.Ref) (heap.Ref, error) {
	return stackTrace(t, describe(t, thread)[0])
}

func dumpThreads(t *vm.Thread, threads heap.Ref) (heap.Ref, error) {
	return vm.NewArrayFrom(t, "[Ljava/lang/StackTraceElement;", describe(t, heap.Elements[heap.Ref](t.Memory, threads)...),
		func(info vm.ThreadInfo) (heap.Ref, error) { return stackTrace(t, info) })
}

func setScopedValueCache(t *vm.Thread, cache heap.Ref) error {
	t.ScopedValueCache = cache
	return nil
}

// findScopedValueBindings returns the first argument of the innermost runWith, which keeps it alive to its end.
func findScopedValueBindings(t *vm.Thread) (heap.Ref, error) {
	for a := range t.Walk(t.Space) {
		class := a.Method.Class.Name
		if a.Method.Name == "runWith" && (class == "java/lang/Thread" || class == "java/lang/ScopedValue$Carrier") {
			if bindings := a.Frame.Locals(t.Memory).Next(1).Ref(); bindings != heap.Null {
				return bindings, nil
			}
		}
	}
	return heap.Null, nil
}
