package vm

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// A Throwable's backtrace is a long[] with the method and the bytecode index of each frame. Where any of the
// methods could be unloaded, it is an Object[] instead, of that long[] and of the mirrors that keep them alive.

var (
	throwableBacktrace = &RefField{"java/lang/Throwable", "backtrace"}
	throwableDepth     = &Field[int32]{"java/lang/Throwable", "depth"}
	throwableMessage   = &RefField{"java/lang/Throwable", "detailMessage"}
	throwableCause     = &RefField{"java/lang/Throwable", "cause"}
	throwableTrace     = &RefField{"java/lang/Throwable", "stackTrace"}
)

// Position is a place in a method. In a native method its BCI is zerostack.NativeBCI.
type Position struct {
	Method *meta.Method
	BCI    int
}

// Hides reports whether stack traces leave out the frames of a method.
func (vm *VM) Hides(m *meta.Method) bool { return m.IsHidden() && !vm.ShowHiddenFrames }

// hiddenTop marks the first entry of a backtrace whose true top frame was left out.
const hiddenTop = 1 << 31

// FillInStackTrace records the thread's frames in a Throwable, but for hidden ones and those that are making it.
func (t *Thread) FillInStackTrace(throwable heap.Ref) error {
	class := t.ClassOf(throwable)
	entries := make([]int64, 0, 64)
	var mirrors []heap.Ref
	var mark int64
	making := true
	for a := range t.Walk(t.Space) {
		m := a.Method
		if making = making && (m.Name == "<init>" || m.Name == "fillInStackTrace") && class.IsSubtypeOf(m.Class); making {
			continue
		}
		if t.Hides(m) {
			if len(entries) == 0 {
				mark = hiddenTop
			}
			continue
		}
		entries, mark = append(entries, int64(m.Addr)<<32|mark|int64(a.BCI+1)), 0
		if m.Class.Unloadable && (len(mirrors) == 0 || mirrors[len(mirrors)-1] != m.Class.Mirror) {
			mirrors = append(mirrors, m.Class.Mirror)
		}
		if len(entries) == t.MaxTraceDepth() {
			break
		}
	}
	backtrace, err := NewPrimitives(t, bytecode.TLong, entries)
	if err == nil && mirrors != nil {
		backtrace, err = NewArrayFrom(t, "java/lang/Object", append(mirrors, backtrace),
			func(r heap.Ref) (heap.Ref, error) { return r, nil })
	}
	if err != nil {
		return err
	}
	throwableBacktrace.Set(t, throwable, backtrace)
	throwableDepth.Set(t, throwable, int32(len(entries)))
	return nil
}

// Backtrace decodes what FillInStackTrace put in a Throwable's backtrace field.
// It also reports whether the first position is that of the true top frame, and not below a hidden one.
func (t *Thread) Backtrace(backtrace heap.Ref) (positions []Position, exact bool) {
	if backtrace == heap.Null {
		return nil, false
	}
	if t.ClassOf(backtrace).Layout == meta.ReferenceArray {
		backtrace = t.Element(backtrace, int(t.Length(backtrace))-1)
	}
	entries := heap.Elements[int64](t.Memory, backtrace)
	for _, entry := range entries {
		positions = append(positions, Position{t.MethodAt(heap.Addr(entry >> 32)), int(entry&(hiddenTop-1)) - 1})
	}
	return positions, len(entries) > 0 && entries[0]&hiddenTop == 0
}

// throwables holds the errors that are made while there is still memory to make them.
type throwables struct{ outOfMemory heap.Ref }

// makeWithoutJava makes a StackOverflowError or an OutOfMemoryError, for which no constructor can be run.
// An OutOfMemoryError takes what memory is left; with none, it has no stack trace, or is the VM's spare one.
func (t *Thread) makeWithoutJava(class *meta.Class, message string) (heap.Ref, error) {
	t.ForgetScopedValues()
	object, err := t.allocate(class, uintptr(class.InstanceSize), 0)
	if err == nil && message != "" {
		var text heap.Ref
		text, err = t.NewString(message)
		throwableMessage.Set(t, object, text)
	}
	if err != nil {
		if t.throwables.outOfMemory == heap.Null {
			return heap.Null, &fatalError{err}
		}
		return t.throwables.outOfMemory, nil
	}
	// These are the values that the constructor gives: no cause yet, and a trace to be made from the backtrace.
	throwableCause.Set(t, object, object)
	throwableTrace.Set(t, object, unassignedStack.Get(t, heap.Null))
	throwableSuppressed.Set(t, object, suppressedSentinel.Get(t, heap.Null))
	_ = t.FillInStackTrace(object) // without memory for a trace, the error has none
	return object, nil
}

var (
	unassignedStack     = &RefField{"java/lang/Throwable", "UNASSIGNED_STACK"}
	suppressedSentinel  = &RefField{"java/lang/Throwable", "SUPPRESSED_SENTINEL"}
	throwableSuppressed = &RefField{"java/lang/Throwable", "suppressedExceptions"}
)

// PrepareErrors initialises the classes of the errors that are thrown when memory or stack has run out,
// and makes the spare OutOfMemoryError. Start-up calls it as soon as Java code can run.
func (t *Thread) PrepareErrors() error {
	var class *meta.Class
	for _, name := range []string{meta.StackOverflowError, meta.OutOfMemoryError} {
		var err error
		if class, err = t.BootClass(name); err == nil {
			err = t.Initialize(class)
		}
		if err != nil {
			return err
		}
	}
	spare, err := t.NewObject(class)
	if err != nil {
		return err
	}
	message, err := t.NewString("Java heap space")
	// Its other fields stay null, which makes it immutable: all threads share it.
	throwableMessage.Set(t, spare, message)
	class.Keep(t.Memory, spare)
	t.throwables.outOfMemory = spare
	return err
}
