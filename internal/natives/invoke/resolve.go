package invoke

import (
	"strings"

	"jvm.example/jvm/classload"
	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
	"jvm.example/jvm/internal/vm"
)

var (
	typeResult     = &vm.RefField{Class: "java/lang/invoke/MethodType", Name: "rtype"}
	typeParameters = &vm.RefField{Class: "java/lang/invoke/MethodType", Name: "ptypes"}

	errNoField  = meta.Throw(meta.NoSuchFieldError, "field resolution failed")
	errNoMethod = meta.Throw(meta.NoSuchMethodError, "method resolution failed")
)

// unconditional is the lookup mode of MethodHandles.publicLookup.
const unconditional = 0x20

// query is what an unresolved MemberName asks for, and on whose behalf.
type query struct {
	class            *meta.Class
	name, descriptor string
	kind             int32
	caller           *meta.Class // nil for a trusted lookup
	public           bool        // the caller only stands for any class, so it takes on no loader constraints
	speculative      bool        // the member may well be missing, and nobody will read why
}

// resolve links a MemberName as the instruction for its reference kind would be linked (JVMS §5.4.3.5).
func resolve(t *vm.Thread, member, caller heap.Ref, lookupMode int32, speculative bool) (heap.Ref, error) {
	if TargetOf(t, member) != nil {
		return member, nil
	}
	class, name, typ := memberClazz.Get(t, member), memberName.Get(t, member), memberType.Get(t, member)
	if class == heap.Null || name == heap.Null || typ == heap.Null {
		return heap.Null, meta.Throw(meta.IllegalArgumentException, "nothing to resolve")
	}
	flags := memberFlags.Get(t, member)
	q := &query{
		class: t.ClassOfMirror(class), name: t.Symbol(name), descriptor: descriptorOf(t, typ),
		kind: flags >> kindShift & kindMask, speculative: speculative,
	}
	if caller != heap.Null {
		q.caller, q.public = t.ClassOfMirror(caller), lookupMode&unconditional != 0
	}
	if q.class.IsArray() {
		q.class = q.class.Super
	}
	var err error
	switch {
	case q.class.IsPrimitive() || q.name == "<clinit>":
		if err = errNoMethod; flags&isField != 0 {
			err = errNoField
		}
	case flags&isField != 0:
		err = q.resolveField(t, member)
	default:
		err = q.resolveMethod(t, member)
	}
	if err == nil {
		return member, nil
	}
	if speculative && t.IsA(err, meta.LinkageError) {
		return heap.Null, nil
	}
	return heap.Null, err
}

// resolveField leaves it to the library to check access, and that the field is static or not as asked.
func (q *query) resolveField(t *vm.Thread, member heap.Ref) error {
	if err := t.Link(q.class); err != nil {
		return err
	}
	f := q.class.FindField(q.name, q.descriptor)
	if f == nil {
		_, err := t.LinkField(nil, q.class, q.name, q.descriptor, false) // words the error
		return err
	}
	setField(t, member, f, q.kind == classfile.RefPutField || q.kind == classfile.RefPutStatic)
	return nil
}

func (q *query) resolveMethod(t *vm.Thread, member heap.Ref) error {
	if err := t.Link(q.class); err != nil {
		return err
	}
	if q.speculative && t.FindMethod(q.class, q.name, q.descriptor) == nil {
		return errNoMethod
	}
	call, err := q.link(t)
	if err != nil {
		return err
	}
	if call.Method.IsSignaturePolymorphic() {
		return errNoMethod // it has no body of its own: the library makes an invoker for it
	}
	if q.class.IsInterface() && !call.Method.Class.IsInterface() && call.Kind == meta.CallInterface {
		return InitMemberName(t, member, call.Method) // a method of Object; the handle checks the receiver
	}
	setMethod(t, member, q.class, call)
	return nil
}

func (q *query) link(t *vm.Thread) (meta.Call, error) {
	op := bytecode.Invokespecial
	switch q.kind {
	case classfile.RefInvokeStatic:
		op = bytecode.Invokestatic
	case classfile.RefInvokeVirtual:
		op = bytecode.Invokevirtual
	case classfile.RefInvokeInterface:
		op = bytecode.Invokeinterface
	}
	if q.public {
		if call, err := t.LinkMethod(nil, q.class, op, q.name, q.descriptor); err != nil || call.Method.Flags.IsPublic() {
			return call, err
		}
	}
	return t.LinkMethod(q.caller, q.class, op, q.name, q.descriptor)
}

// descriptorOf returns the descriptor for the type of a MemberName: a Class, a MethodType or a String.
func descriptorOf(t *vm.Thread, typ heap.Ref) string {
	switch t.ClassOf(typ).Name {
	case "java/lang/String":
		return t.Symbol(typ)
	case "java/lang/Class":
		return classload.Descriptor(t.ClassOfMirror(typ))
	}
	var b strings.Builder
	b.WriteByte('(')
	for _, parameter := range heap.Elements[heap.Ref](t.Memory, typeParameters.Get(t, typ)) {
		b.WriteString(classload.Descriptor(t.ClassOfMirror(parameter)))
	}
	return b.String() + ")" + classload.Descriptor(t.ClassOfMirror(typeResult.Get(t, typ)))
}
