package lang

import (
	"runtime"
	"slices"

	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// scopedNatives close a session of memory that threads share. The library has marked it closed, so that no new access
// begins, and frees its memory next. In between, the VM waits for the accesses that are under way.
func scopedNatives() []vm.Native {
	return []vm.Native{
		{Method: "registerNatives", Func: vm.Nothing()},
		{Method: "closeScope0", Func: vm.Func3(func(t *vm.Thread, _, session, _ heap.Ref) (bool, error) { // JDK 17
			return true, awaitAccesses(t, session)
		})},
		{Method: "closeScope0", Func: vm.Func2(func(t *vm.Thread, _, session heap.Ref) (bool, error) { // JDK 21
			return true, awaitAccesses(t, session)
		})},
		{Method: "closeScope0", Func: vm.Void3(func(t *vm.Thread, _, session, _ heap.Ref) error { // JDK 25
			return awaitAccesses(t, session)
		})},
	}
}

// awaitAccesses waits until each thread has been seen outside every access to the session.
func awaitAccesses(t *vm.Thread, session heap.Ref) error {
	var busy []*vm.Thread
	for first := true; first || len(busy) > 0; first = false {
		if err := t.Exited(); err != nil {
			return err
		}
		t.Blocking(runtime.Gosched)
		t.AtSafepoint(func(threads []*vm.Thread) {
			busy = slices.DeleteFunc(slices.Clone(threads), func(other *vm.Thread) bool {
				return !first && !slices.Contains(busy, other) || !isAccessing(t, other, session)
			})
		})
	}
	return nil
}

// isAccessing reports whether a thread is in a method marked @Scoped that has the session among its arguments.
func isAccessing(t, other *vm.Thread, session heap.Ref) bool {
	const maxDepth = 10 // HotSpot's bound on how deep the calls from such a method go
	depth := 0
	for a := range other.Walk(t.Space) {
		if a.Method.Has(meta.Scoped) && hasArgument(t, a, session) {
			return true
		}
		if depth++; depth == maxDepth {
			break
		}
	}
	return false
}

func hasArgument(t *vm.Thread, a zerostack.Activation, object heap.Ref) bool {
	for i := range a.Method.ArgumentSlots() {
		if a.Frame.Locals(t.Memory).Next(i).Ref() == object {
			return true
		}
	}
	return false
}
