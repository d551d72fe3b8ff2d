package invoke

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
	"jvm.example/jvm/zerostack"
)

// An engine carries out a call site of invokeBasic or of a linkTo method by itself, with no frame.
// These natives run only when one of those methods is in turn the target of a handle.

const handleClass = "java/lang/invoke/MethodHandle"

var errNotErased = meta.Throw(meta.UnsupportedOperationException, "a method handle's intrinsics cannot be invoked reflectively")

// arguments returns the running native method, and what was passed to it.
func arguments(t *vm.Thread, slot zerostack.Slot) (*meta.Method, []vm.Value, error) {
	m := t.MethodAt(t.FP.Fixed().Method)
	if m.IsSignaturePolymorphic() {
		return nil, nil, errNotErased
	}
	var values []vm.Value
	if !m.Flags.IsStatic() {
		values, slot = append(values, vm.Object(slot.Ref())), slot.Next(1)
	}
	for parameter := range classfile.Parameters(m.Descriptor) {
		slots := bytecode.TypeOf(parameter).Slots()
		values, slot = append(values, vm.Value(*slot.Next(slots - 1).Word())), slot.Next(slots)
	}
	return m, values, nil
}

// invokeBasic calls the entry of the receiver's LambdaForm.
func invokeBasic(t *vm.Thread, slot zerostack.Slot) (vm.Value, error) {
	_, args, err := arguments(t, slot)
	if err != nil {
		return 0, err
	}
	form := t.LoadRef(args[0].Ref(), uintptr(t.Offsets.Form))
	return t.Call(TargetOf(t, t.Keep(t.LoadRef(form, uintptr(t.Offsets.VMEntry)))), args...)
}

// linkTo calls what the MemberName after the other arguments stands for.
func linkTo(t *vm.Thread, slot zerostack.Slot) (vm.Value, error) {
	linker, args, err := arguments(t, slot)
	if err != nil {
		return 0, err
	}
	args, member := args[:len(args)-1], args[len(args)-1].Ref()
	target := TargetOf(t, member)
	kind, _ := linker.IntrinsicKind()
	if kind != meta.CallLinkToStatic && args[0].Ref() == heap.Null {
		return 0, vm.ErrNull
	}
	if kind == meta.CallLinkToVirtual || kind == meta.CallLinkToInterface {
		return t.Invoke(target, args...)
	}
	return t.Call(target, args...)
}
