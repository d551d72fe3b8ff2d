package reflect

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

// IsCallerSensitive reports whether what m does depends on who calls it.
func IsCallerSensitive(m *meta.Method) bool {
	return m.Has(meta.CallerSensitive)
}

// IsPlumbing reports whether m only carries a call made through reflection or a method handle,
// so that its frame never counts as the caller.
func IsPlumbing(m *meta.Method) bool {
	switch {
	case m.Class.Name == methodClass:
		return m.Name == "invoke"
	case m.Class.Name == "java/lang/invoke/MethodHandle" && m.Flags.IsNative():
		return true
	case m.IsHidden() && m.Has(meta.CompiledForm):
		return true
	}
	for c := m.Class.Super; c != nil; c = c.Super {
		if c.Name == "jdk/internal/reflect/MethodAccessorImpl" {
			return c.Loader.Privileged
		}
	}
	return false
}

// getCallerClass finds the class that called the method that asks. Frame 0 is its own.
func getCallerClass(t *vm.Thread) (heap.Ref, error) {
	depth := 0
	for a := range t.Walk(t.Space) {
		if depth == 1 && !IsCallerSensitive(a.Method) {
			return heap.Null, meta.Throw(meta.InternalError, "CallerSensitive annotation expected at frame 1")
		}
		if depth > 1 && !IsPlumbing(a.Method) {
			return a.Method.Class.Mirror, nil
		}
		depth++
	}
	if t.Host != nil {
		return t.Host.Caller, nil
	}
	return heap.Null, nil
}
