package lang

import (
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/invoke"
	"jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// A StackWalker reads frames in batches. callStackWalk fills the first and calls back into Java, which asks
// fetchStackFrames for more. The frames being walked stay in place meanwhile, below that of callStackWalk.
//
// JDK 17 and 21 give the size of a batch, want the index of its end, and keep a frame's method in a MemberName.
// JDK 25 gives the size of the buffer, wants the number of frames, and keeps a ResolvedMethodName.

const (
	walkerClass    = "java/lang/StackStreamFactory$AbstractStackWalker"
	frameInfoClass = "java/lang/StackFrameInfo"
	resolvedClass  = "java/lang/invoke/ResolvedMethodName"
)

// The bits of a walk's mode.
const (
	classesOnly = 0x2
	callerClass = 0x4
	showHidden  = 0x20
	liveFrames  = 0x100
)

// The bits that a ClassFrameInfo has beside its method's modifiers.
const (
	flagCallerSensitive = 0x100000
	flagHidden          = 0x400000
)

var (
	doStackWalk = &vm.MethodName{Class: walkerClass, Name: "doStackWalk", Descriptor: "(JIIII)Ljava/lang/Object;"}

	frameBCI        = &vm.Field[int32]{Class: frameInfoClass, Name: "bci"}
	frameMemberName = &vm.RefField{Class: frameInfoClass, Name: "memberName"}
	frameName       = &vm.RefField{Class: frameInfoClass, Name: "name"}
	frameType       = &vm.RefField{Class: frameInfoClass, Name: "type"}
	frameTarget     = &vm.RefField{Class: "java/lang/ClassFrameInfo", Name: "classOrMemberName"}
	frameFlags      = &vm.Field[int32]{Class: "java/lang/ClassFrameInfo", Name: "flags"}
	resolvedHolder  = &vm.RefField{Class: resolvedClass, Name: "vmholder"}
	resolvedMethod  = &vm.Field[int32]{Class: resolvedClass, Name: "vmtarget"}
)

func (l *Library) walkerNatives() []vm.Native {
	return []vm.Native{
		{Method: "callStackWalk", Func: vm.Func6( // JDK 17
			func(t *vm.Thread, walker heap.Ref, mode int64, skip, size, start int32, frames heap.Ref) (heap.Ref, error) {
				return l.callStackWalk(t, walker, &walk{mode: mode, describe: describeByMemberName}, skip, start, start+size, frames)
			})},
		{Method: "callStackWalk", Func: vm.Func8( // JDK 21
			func(t *vm.Thread, walker heap.Ref, mode int64, skip int32, _, _ heap.Ref, size, start int32, frames heap.Ref) (heap.Ref, error) {
				return l.callStackWalk(t, walker, &walk{mode: mode, describe: describeByMemberName}, skip, start, start+size, frames)
			})},
		{Method: "callStackWalk", Func: vm.Func8( // JDK 25
			func(t *vm.Thread, walker heap.Ref, mode, skip int32, _, _ heap.Ref, size, start int32, frames heap.Ref) (heap.Ref, error) {
				return l.callStackWalk(t, walker, &walk{mode: int64(mode), describe: describeByResolvedName}, skip, start, size, frames)
			})},
		{Method: "fetchStackFrames", Func: vm.Func6( // JDK 17 and 21
			func(t *vm.Thread, _ heap.Ref, _, anchor int64, size, start int32, frames heap.Ref) (int32, error) {
				return l.fetch(t, anchor, start, start+size, frames)
			})},
		{Method: "fetchStackFrames", Func: vm.Func7( // JDK 25
			func(t *vm.Thread, _ heap.Ref, _ int32, anchor int64, _, size, start int32, frames heap.Ref) (int32, error) {
				end, err := l.fetch(t, anchor, start, size, frames)
				return end - start, err
			})},
	}
}

// walk is a stack walk in progress.
type walk struct {
	mode     int64
	rest     zerostack.ZeroStack // the frames not yet read
	describe func(t *vm.Thread, mode int64, frames heap.Ref, index int, a zerostack.Activation) error
}

func (l *Library) callStackWalk(t *vm.Thread, walker heap.Ref, w *walk, skip, start, limit int32, frames heap.Ref) (heap.Ref, error) {
	if w.mode&liveFrames != 0 {
		return heap.Null, meta.Throw(meta.UnsupportedOperationException, "this VM does not support LiveStackFrame")
	}
	skipped := int32(0)
	for a := range t.Walk(t.Space) {
		if c := a.Method.Class; c.Name == "java/lang/StackWalker" || c.Name == walkerClass || c.Super != nil && c.Super.Name == walkerClass {
			continue
		}
		if skipped++; skipped > skip {
			w.rest.FP, w.rest.SP = a.Frame, a.SP
			break
		}
	}
	end, err := w.fill(t, frames, start, limit)
	if err != nil {
		return heap.Null, err
	}
	anchor := int64(t.FP)
	l.walks.Store(anchor, w)
	defer l.walks.Delete(anchor)
	result, err := doStackWalk.Call(t, vm.Object(walker), vm.Long(anchor), vm.Int(skip), vm.Int(end-start), vm.Int(start), vm.Int(end))
	return result.Ref(), err
}

func (l *Library) fetch(t *vm.Thread, anchor int64, start, limit int32, frames heap.Ref) (int32, error) {
	w, open := l.walks.Load(anchor)
	if !open {
		return 0, meta.Throw(meta.InternalError, "doStackWalk: corrupted buffers")
	}
	return w.(*walk).fill(t, frames, start, limit)
}

// fill describes the next frames in the elements of a buffer from index up to limit, and returns where it stopped.
func (w *walk) fill(t *vm.Thread, frames heap.Ref, index, limit int32) (int32, error) {
	if limit > t.Length(frames) {
		return 0, meta.Throw(meta.IllegalArgumentException, "not enough space in buffers")
	}
	rest, first := w.rest, index
	w.rest.FP = 0
	for a := range rest.Walk(t.Space) {
		if index >= limit {
			w.rest.FP, w.rest.SP = a.Frame, a.SP
			break
		}
		if t.Hides(a.Method) && w.mode&showHidden == 0 || a.Method.IsHidden() && w.mode&callerClass != 0 {
			continue
		}
		if w.mode&callerClass != 0 && index == first && reflect.IsCallerSensitive(a.Method) {
			return 0, meta.Errorf(meta.UnsupportedOperationException,
				"StackWalker::getCallerClass called from @CallerSensitive '%s' method", vm.Signature(a.Method))
		}
		if err := w.describe(t, w.mode, frames, int(index), a); err != nil {
			return 0, err
		}
		index++
	}
	return index, nil
}

func describeByMemberName(t *vm.Thread, mode int64, frames heap.Ref, index int, a zerostack.Activation) error {
	if mode&classesOnly != 0 {
		t.StoreElement(frames, index, a.Method.Class.Mirror)
		return nil
	}
	frame := t.Element(frames, index)
	frameBCI.Set(t, frame, int32(a.BCI))
	return invoke.InitMemberName(t, frameMemberName.Get(t, frame), a.Method)
}

func describeByResolvedName(t *vm.Thread, mode int64, frames heap.Ref, index int, a zerostack.Activation) error {
	frame, m := t.Element(frames, index), a.Method
	flags := frameFlags.Get(t, frame)&^(1<<24-1) | int32(m.Flags)
	if m.IsHidden() {
		flags |= flagHidden
	}
	if reflect.IsCallerSensitive(m) {
		flags |= flagCallerSensitive
	}
	frameFlags.Set(t, frame, flags)
	if mode&classesOnly != 0 {
		frameTarget.Set(t, frame, m.Class.Mirror)
		return nil
	}
	class, err := t.BootClass(resolvedClass)
	if err != nil {
		return err
	}
	resolved, err := t.NewObject(class)
	if err != nil {
		return err
	}
	resolvedHolder.Set(t, resolved, m.Class.Mirror)
	resolvedMethod.Set(t, resolved, int32(m.Addr))
	frameTarget.Set(t, frame, resolved)
	frameBCI.Set(t, frame, int32(a.BCI))
	return nil
}

func methodOfFrame(t *vm.Thread, frame heap.Ref) *meta.Method {
	if frameMemberName.Exists(t) {
		return invoke.TargetOf(t, frameMemberName.Get(t, frame))
	}
	return t.MethodAt(heap.Addr(resolvedMethod.Get(t, frameTarget.Get(t, frame))))
}

func initElementOfFrame(t *vm.Thread, element, frame heap.Ref) error {
	return initElement(t, element, vm.Position{Method: methodOfFrame(t, frame), BCI: int(frameBCI.Get(t, frame))})
}

func expandFrameInfo(t *vm.Thread, frame heap.Ref) error {
	m := methodOfFrame(t, frame)
	name, err := t.Intern(m.Name)
	if err != nil {
		return err
	}
	frameName.Set(t, frame, name)
	descriptor, err := t.Intern(m.Descriptor)
	if err == nil && frameType.Get(t, frame) == heap.Null {
		frameType.Set(t, frame, descriptor)
	}
	return err
}
