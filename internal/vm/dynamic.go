package vm

import (
	"slices"
	"strings"

	"jvm.example/jvm/internal/bytecode"
	"jvm.example/jvm/internal/classfile"
	"jvm.example/jvm/internal/heap"
	"jvm.example/jvm/internal/meta"
)

// Method types, method handles, dynamic constants and call sites are resolved by calls up into the library
// (JVMS §5.4.3.5, §5.4.3.6). For a call it answers with an adapter, a static method, and an appendix to pass to that.

const (
	methodHandleNatives = "java/lang/invoke/MethodHandleNatives"
	anObject            = "Ljava/lang/Object;"
	aClass              = "Ljava/lang/Class;"
	aMemberName         = "Ljava/lang/invoke/MemberName;"
	memberParameters    = "(" + aClass + "I" + aClass + "Ljava/lang/String;" + anObject
	bootstrapParameters = anObject + anObject + anObject + anObject
)

var (
	findMethodHandleType = &MethodName{methodHandleNatives, "findMethodHandleType", "(" + aClass + "[" + aClass + ")Ljava/lang/invoke/MethodType;"}
	linkHandleConstant   = &MethodName{methodHandleNatives, "linkMethodHandleConstant", memberParameters + ")Ljava/lang/invoke/MethodHandle;"}
	linkHandleCall       = &MethodName{methodHandleNatives, "linkMethod", memberParameters + "[" + anObject + ")" + aMemberName}

	linkDynamicCall = bootstrapLinker{
		&MethodName{methodHandleNatives, "linkCallSite", "(" + anObject + bootstrapParameters + "[" + anObject + ")" + aMemberName},
		&MethodName{methodHandleNatives, "linkCallSite", "(" + anObject + "I" + bootstrapParameters + "[" + anObject + ")" + aMemberName},
	}
	linkDynamicConstant = bootstrapLinker{
		&MethodName{methodHandleNatives, "linkDynamicConstant", "(" + anObject + bootstrapParameters + ")" + anObject},
		&MethodName{methodHandleNatives, "linkDynamicConstant", "(" + anObject + "I" + bootstrapParameters + ")" + anObject},
	}
)

// bootstrapLinker is a method of the library that runs a bootstrap method. JDK 17's also takes the entry's index.
type bootstrapLinker struct{ plain, indexed *MethodName }

// MethodType returns the java.lang.invoke.MethodType for a descriptor as code in from sees it, kept as a handle.
// A nil from stands for the boot loader, with no access checks.
func (t *Thread) MethodType(from *meta.Class, descriptor string) (heap.Ref, error) {
	mirrorOf := func(descriptor string) (heap.Ref, error) { return t.typeMirror(from, descriptor) }
	parameters, err := NewArrayFrom(t, "java/lang/Class", slices.Collect(classfile.Parameters(descriptor)), mirrorOf)
	if err != nil {
		return heap.Null, err
	}
	result, err := mirrorOf(classfile.ReturnType(descriptor))
	if err != nil {
		return heap.Null, err
	}
	methodType, err := findMethodHandleType.Call(t, Object(result), Object(parameters))
	return methodType.Ref(), err
}

// typeMirror resolves a field descriptor for code in from, or for the boot loader if from is nil.
func (t *Thread) typeMirror(from *meta.Class, descriptor string) (heap.Ref, error) {
	loader := t.BootLoader()
	if from != nil {
		loader = from.Loader
	}
	c, err := t.LoadType(loader, descriptor)
	if err == nil && from != nil {
		err = t.CheckClassAccess(from, c)
	}
	if err != nil {
		return heap.Null, err
	}
	return c.Mirror, nil
}

// nameAndType returns a name as a String, and a descriptor as a MethodType or a Class.
func (t *Thread) nameAndType(from *meta.Class, name, descriptor string) (nameValue, typeValue Value, err error) {
	var object heap.Ref
	if descriptor[0] == '(' {
		object, err = t.MethodType(from, descriptor)
	} else {
		object, err = t.typeMirror(from, descriptor)
	}
	if err != nil {
		return 0, 0, err
	}
	text, err := t.Intern(name)
	return Object(text), Object(object), err
}

func (t *Thread) methodHandleConstant(from *meta.Class, index uint16) (Value, error) {
	pool := &from.File.Pool
	kind, member := pool.MethodHandle(index)
	ref := pool.Member(member)
	c, err := t.ResolveClass(from, ref.ClassIndex)
	if err != nil {
		return 0, err
	}
	if tag := pool.Tag(member); tag != classfile.TagFieldref && c.IsInterface() != (tag == classfile.TagInterfaceMethodref) {
		return 0, meta.Errorf(meta.IncompatibleClassChangeError, "Inconsistent constant pool data in classfile for class %s. "+
			"Method '%s' at index %d is CONSTANT_%sMethodRef and should be CONSTANT_%sMethodRef",
			c.Name, unqualified(ref.Name, ref.Descriptor), index, interfacePrefix(!c.IsInterface()), interfacePrefix(c.IsInterface()))
	}
	name, memberType, err := t.nameAndType(from, ref.Name, ref.Descriptor)
	if err != nil {
		// The member is resolved before its type, so that it is missing counts first (JVMS §5.4.3.5).
		if isField := ref.Descriptor[0] != '('; isField && c.FindField(ref.Name, ref.Descriptor) == nil {
			_, err = t.LinkField(from, c, ref.Name, ref.Descriptor, false)
		} else if !isField && c.FindMethod(ref.Name, ref.Descriptor) == nil {
			_, err = t.resolveMethod(from, c, ref.Name, ref.Descriptor)
		}
		return 0, err
	}
	return linkHandleConstant.Call(t, Object(from.Mirror), Int(int32(kind)), Object(c.Mirror), name, memberType)
}

// Intrinsic returns the instance of invokeBasic or a linkTo method, as declared, for a descriptor, which it erases.
func (t *Thread) Intrinsic(declared *meta.Method, descriptor string) (*meta.Method, error) {
	var erased strings.Builder
	erased.WriteByte('(')
	for parameter := range classfile.Parameters(descriptor) {
		erased.WriteString(erase(parameter))
	}
	return t.Instance(declared, erased.String()+")"+erase(classfile.ReturnType(descriptor)))
}

// erase returns the basic type that stands for a type in LambdaForms.
func erase(descriptor string) string {
	switch descriptor[0] {
	case 'L', '[':
		return anObject
	case 'Z', 'B', 'C', 'S':
		return "I"
	}
	return descriptor
}

// linkPolymorphic links a call of a public signature-polymorphic method of MethodHandle or VarHandle.
func (t *Thread) linkPolymorphic(from, c *meta.Class, name, descriptor string) (*meta.Resolved, error) {
	nameValue, methodType, err := t.nameAndType(from, name, descriptor)
	if err != nil {
		return nil, err
	}
	r, err := t.linkAdapter(from, func(appendix Value) (Value, error) {
		return linkHandleCall.Call(t, Object(from.Mirror), Int(classfile.RefInvokeVirtual), Object(c.Mirror), nameValue, methodType, appendix)
	})
	if err == nil {
		r.Class = c
	}
	return r, err
}

// linkAdapter calls link with an array for the appendix, and makes from keep the adapter that it returns.
func (t *Thread) linkAdapter(from *meta.Class, link func(appendix Value) (Value, error)) (*meta.Resolved, error) {
	box, err := t.NewArrayOf(t.mirrors.class.Super, 1)
	if err != nil {
		return nil, err
	}
	member, err := link(Object(box))
	if err != nil {
		return nil, err
	}
	adapter := t.MethodAt(*heap.Field[heap.Addr](t.Memory, member.Ref(), uintptr(t.Offsets.VMTarget)))
	if err := t.Initialize(adapter.Class); err != nil {
		return nil, err
	}
	r := &meta.Resolved{Method: adapter, Adapter: true, Appendix: t.Element(box, 0)}
	if adapter.Class.Unloadable {
		from.Keep(t.Memory, adapter.Class.Mirror)
	}
	if r.Appendix != heap.Null {
		from.Keep(t.Memory, r.Appendix)
	}
	return r, nil
}

func adapterCall(r *meta.Resolved) meta.Call {
	return meta.Call{Kind: meta.CallAdapter, Method: r.Method, Appendix: r.Appendix}
}

func (t *Thread) linkCallSite(site meta.Site, index uint16) (meta.Call, error) {
	from, r := site.Method.Class, site.Resolved()
	if r == nil {
		var err error
		r, err = t.linkAdapter(from, func(appendix Value) (Value, error) { return t.bootstrap(from, index, linkDynamicCall, appendix) })
		if err != nil {
			r, err = t.settle(from, err, func(r *meta.Resolved) *meta.Resolved {
				r.Err = failure{error: r.Err.(failure).error} // HotSpot forgets the cause of this one kind
				return site.SetResolved(r)
			})
			return adapterCall(r), err
		}
		r = site.SetResolved(r)
	}
	return adapterCall(r), t.outcome(r)
}

func (t *Thread) dynamicConstant(from *meta.Class, index uint16) (Value, error) {
	// Constants can be arguments of each other in a circle, and then no Java frame is pushed to overflow the stack.
	if t.nesting >= maxNesting {
		return 0, errStackOverflow
	}
	t.nesting++
	value, err := t.bootstrap(from, index, linkDynamicConstant)
	t.nesting--
	descriptor := from.File.Pool.Descriptor(index)
	if err != nil || isReferenceType(descriptor) {
		return value, err
	}
	// The library has converted the result to the constant's type, and boxed it.
	field := t.ClassOf(value.Ref()).DeclaredField("value", descriptor)
	return t.Load(value.Ref(), uintptr(field.Offset), field.Type), nil
}

// bootstrap resolves the parts of a Dynamic or InvokeDynamic entry, and has the library run its bootstrap method.
func (t *Thread) bootstrap(from *meta.Class, index uint16, linker bootstrapLinker, more ...Value) (Value, error) {
	number, name, descriptor := from.File.Pool.Dynamic(index)
	specifier := from.BootstrapMethod(number)
	method, err := t.ResolveConstant(from, specifier.Method)
	if err != nil {
		return 0, err
	}
	nameValue, typeValue, err := t.nameAndType(from, name, descriptor)
	if err != nil {
		return 0, err
	}
	arguments, err := t.staticArguments(from, specifier.Arguments)
	if err != nil {
		return 0, err
	}
	args := append([]Value{Object(from.Mirror), method, nameValue, typeValue, Object(arguments)}, more...)
	if t.JDK.Feature < unindexedBootstrapSince {
		return linker.indexed.Call(t, slices.Insert(args, 1, Int(int32(index)))...)
	}
	return linker.plain.Call(t, args...)
}

// staticArguments returns null for none, a lone argument as it is unless it could be mistaken, and otherwise an Object[].
func (t *Thread) staticArguments(from *meta.Class, indexes []uint16) (heap.Ref, error) {
	if len(indexes) == 0 {
		return heap.Null, nil
	}
	array, err := NewArrayFrom(t, "java/lang/Object", indexes, func(index uint16) (heap.Ref, error) { return t.BoxedConstant(from, index) })
	if err != nil {
		return heap.Null, err
	}
	if lone := t.Element(array, 0); len(indexes) == 1 && lone != heap.Null && !t.ClassOf(lone).IsArray() {
		return lone, nil
	}
	return array, nil
}

// BoxedConstant is ResolveConstant with a primitive value boxed.
func (t *Thread) BoxedConstant(from *meta.Class, index uint16) (heap.Ref, error) {
	value, err := t.ResolveConstant(from, index)
	if err != nil {
		return heap.Null, err
	}
	of := bytecode.TReference
	switch pool := &from.File.Pool; pool.Tag(index) {
	case classfile.TagInteger:
		of = bytecode.TInt
	case classfile.TagFloat:
		of = bytecode.TFloat
	case classfile.TagLong:
		of = bytecode.TLong
	case classfile.TagDouble:
		of = bytecode.TDouble
	case classfile.TagDynamic:
		of = bytecode.TypeOf(pool.Descriptor(index))
	}
	return t.Box(value, of)
}
