package invoke

import (
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/natives/reflect"
	"jvm.example/jvm/internal/vm"
)

// A resolved MemberName says in two injected fields how to reach its member:
//
//	reference kind    vmtarget      vmindex
//	a field's         0             the field's offset
//	static, special   the method    noDispatch
//	virtual           the method    the offset of a vtable entry in a class's block, or a selector
//	interface         the method    a selector
//
// Its clazz is the member's class or a subtype, and so keeps the member alive.

const memberClass = "java/lang/invoke/MemberName"

var (
	memberClazz  = &vm.RefField{Class: memberClass, Name: "clazz"}
	memberName   = &vm.RefField{Class: memberClass, Name: "name"}
	memberType   = &vm.RefField{Class: memberClass, Name: "type"}
	memberFlags  = &vm.Field[int32]{Class: memberClass, Name: "flags"}
	memberTarget = &vm.Field[int32]{Class: memberClass, Name: "vmtarget"}
	memberIndex  = &vm.Field[int32]{Class: memberClass, Name: "vmindex"}
)

// The bits of MemberName.flags above the modifiers.
const (
	isMethod        = 1 << 16
	isConstructor   = 1 << 17
	isField         = 1 << 18
	callerSensitive = 1 << 20
	trustedFinal    = 1 << 21
	kindShift       = 24
	kindMask        = 0xf
)

const noDispatch = -2

// TargetOf returns the method that a MemberName is resolved to, or nil.
func TargetOf(t *vm.Thread, member heap.Ref) *meta.Method {
	if target := memberTarget.Get(t, member); target != 0 {
		return t.MethodAt(heap.Addr(target))
	}
	return nil
}

// InitMemberName resolves a MemberName to m, to be called as through a reference of m's own class.
func InitMemberName(t *vm.Thread, member heap.Ref, m *meta.Method) error {
	if err := t.Link(m.Class); err != nil {
		return err
	}
	call := meta.Call{Kind: meta.CallDirect, Method: m}
	if !m.Flags.IsStatic() && m.Name != "<init>" {
		var err error
		if call, err = t.VirtualCall(m.Class, m); err != nil {
			return err
		}
	}
	setMethod(t, member, m.Class, call)
	return nil
}

// setMethod resolves a MemberName to a call through the class via. The reference kind becomes the one that
// suits the dispatch, for by it the library picks a linkTo method.
func setMethod(t *vm.Thread, member heap.Ref, via *meta.Class, call meta.Call) {
	m := call.Method
	holder, flags, kind, index := m.Class, int32(isMethod), int32(classfile.RefInvokeSpecial), int32(noDispatch)
	switch {
	case m.Flags.IsStatic():
		kind = classfile.RefInvokeStatic
	case m.Name == "<init>":
		flags = isConstructor
	case m.Flags.IsPrivate(): // of an interface too: the handle checks the receiver
	case call.Kind == meta.CallVirtual:
		kind, index = classfile.RefInvokeVirtual, int32(meta.ClassBlockSize)+m.VtableIndex*int32(meta.VtableEntrySize)
	case call.Kind == meta.CallInterface && via.IsInterface():
		kind, index = classfile.RefInvokeInterface, int32(call.Selector.Addr)
	case call.Kind == meta.CallInterface:
		// The library takes a method that a class inherits from an interface to be a virtual one of that class.
		holder, kind, index = via, classfile.RefInvokeVirtual, int32(call.Selector.Addr)
	}
	if reflect.IsCallerSensitive(m) {
		flags |= callerSensitive
	}
	memberClazz.Set(t, member, holder.Mirror)
	memberFlags.Set(t, member, flags|kind<<kindShift|int32(m.Flags&reflect.MethodModifiers))
	memberTarget.Set(t, member, int32(m.Addr))
	memberIndex.Set(t, member, index)
}

func setField(t *vm.Thread, member heap.Ref, f *meta.Field, setter bool) {
	flags, kind := int32(isField), int32(classfile.RefGetField)
	if f.Flags.IsStatic() {
		kind = classfile.RefGetStatic
	}
	if setter {
		kind += classfile.RefPutField - classfile.RefGetField
	}
	if reflect.IsTrustedFinal(f) {
		flags |= trustedFinal
	}
	memberClazz.Set(t, member, f.Class.Mirror)
	memberFlags.Set(t, member, flags|kind<<kindShift|int32(f.Flags&reflect.FieldModifiers))
	memberIndex.Set(t, member, int32(f.Offset))
}

// initFromReflection resolves a MemberName to a Field, a Method or a Constructor.
// It leaves a signature-polymorphic method unresolved, which the library expects.
func initFromReflection(t *vm.Thread, member, reflected heap.Ref) error {
	if member == heap.Null || reflected == heap.Null {
		return vm.ErrNull
	}
	if reflect.IsField(t, reflected) {
		setField(t, member, reflect.FieldOf(t, reflected), false)
		return nil
	}
	if m := reflect.MethodOf(t, reflected); !m.IsSignaturePolymorphic() {
		return InitMemberName(t, member, m)
	}
	return nil
}

// expand fills in the name and type of a resolved method. The library gives every field both from the start.
func expand(t *vm.Thread, member heap.Ref) error {
	m := TargetOf(t, member)
	if m == nil {
		return meta.Throw(meta.InternalError, "nothing to expand")
	}
	if memberName.Get(t, member) == heap.Null {
		name, err := t.Intern(m.Name)
		if err != nil {
			return err
		}
		memberName.Set(t, member, name)
	}
	if memberType.Get(t, member) == heap.Null {
		descriptor, err := t.NewSymbol(m.Descriptor)
		if err != nil {
			return err
		}
		memberType.Set(t, member, descriptor)
	}
	return nil
}

func checkField(t *vm.Thread, member heap.Ref, static bool) error {
	flags := memberFlags.Get(t, member)
	switch {
	case flags&isField != 0 && classfile.Flags(flags).IsStatic() == static:
		return nil
	case static:
		return meta.Throw(meta.InternalError, "static field required")
	}
	return meta.Throw(meta.InternalError, "non-static field required")
}

func fieldOffset(static bool) vm.Func {
	return vm.Func1(func(t *vm.Thread, member heap.Ref) (int64, error) {
		return int64(memberIndex.Get(t, member)), checkField(t, member, static)
	})
}

func staticFieldBase(t *vm.Thread, member heap.Ref) (heap.Ref, error) {
	return memberClazz.Get(t, member), checkField(t, member, true)
}

// getMemberVMInfo serves the library's assertions: it gives vmindex, and a field's class or a method's MemberName.
func getMemberVMInfo(t *vm.Thread, member heap.Ref) (heap.Ref, error) {
	index, err := t.Box(vm.Long(int64(memberIndex.Get(t, member))), bytecode.TLong)
	if err != nil {
		return heap.Null, err
	}
	if memberFlags.Get(t, member)&isField != 0 {
		return reflect.NewObjects(t, index, memberClazz.Get(t, member))
	}
	return reflect.NewObjects(t, index, member)
}
